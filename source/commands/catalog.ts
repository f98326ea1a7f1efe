// Every command, in the order of `agboard help --all`. Dispatch, help, completion and the reference page follow from it.
import type { Catalog, Group } from '../cli/command.ts';

/** What `agboard --help` lists, in 32 lines at most. */
const everyday = {
  'A board': ['init', 'add', 'import', 'ls', 'show', 'edit', 'mv'],
  'With agents': ['demo', 'setup', 'plan', 'run', 'digest', 'diff', 'land'],
};

const groups: Group[] = [
  {
    title: 'Tasks',
    commands: {
      add: async () => (await import('./tasks/content.ts')).add,
      ls: async () => (await import('./tasks/lists.ts')).ls,
      search: async () => (await import('./tasks/lists.ts')).search,
      show: async () => (await import('./tasks/show.ts')).command,
      edit: async () => (await import('./tasks/content.ts')).edit,
      archive: async () => (await import('./tasks/archive.ts')).archive,
      restore: async () => (await import('./tasks/archive.ts')).restore,
      rm: async () => (await import('./tasks/archive.ts')).rm,
    },
  },
  {
    title: 'Working on a task',
    commands: {
      mv: async () => (await import('./work/lanes.ts')).mv,
      'send-back': async () => (await import('./work/lanes.ts')).sendBack,
      state: async () => (await import('./work/questions.ts')).state,
      answer: async () => (await import('./work/questions.ts')).answer,
      'ac add': async () => (await import('./work/ac.ts')).add,
      'ac check': async () => (await import('./work/ac.ts')).check,
      'ac uncheck': async () => (await import('./work/ac.ts')).uncheck,
      'ac rm': async () => (await import('./work/ac.ts')).remove,
      'history add': async () => (await import('./tasks/content.ts')).history,
      'attachment add': async () => (await import('./work/attachment.ts')).add,
      'attachment ls': async () => (await import('./work/attachment.ts')).list,
    },
  },
  {
    title: 'Epics and boards',
    commands: {
      init: async () => (await import('./boards/upkeep.ts')).init,
      'epic add': async () => (await import('./boards/epic.ts')).add,
      'epic ls': async () => (await import('./boards/epic.ts')).list,
      'epic show': async () => (await import('./boards/epic.ts')).show,
      'epic edit': async () => (await import('./boards/epic.ts')).edit,
      'epic rm': async () => (await import('./boards/epic.ts')).remove,
      'project ls': async () => (await import('./boards/project.ts')).list,
      'project rename': async () => (await import('./boards/project.ts')).rename,
      'project set': async () => (await import('./boards/project.ts')).set,
      'project unset': async () => (await import('./boards/project.ts')).unset,
      'project bind': async () => (await import('./boards/project.ts')).bind,
      path: async () => (await import('./boards/path.ts')).command,
      doctor: async () => (await import('./boards/upkeep.ts')).doctor,
    },
  },
  {
    title: 'Running agents',
    commands: {
      plan: async () => (await import('./running/plan.ts')).command,
      run: async () => (await import('./running/run.ts')).command,
      prompt: async () => (await import('./running/prompt.ts')).prompt,
      mcp: async () => (await import('./running/mcp.ts')).mcp,
    },
  },
  {
    title: 'A team of agents',
    commands: {
      start: async () => (await import('./team/work.ts')).start,
      diff: async () => (await import('./team/diff.ts')).command,
      check: async () => (await import('./team/work.ts')).check,
      land: async () => (await import('./team/work.ts')).land,
      discard: async () => (await import('./team/work.ts')).discard,
      revert: async () => (await import('./team/work.ts')).revert,
      agents: async () => (await import('./team/agents.ts')).agents,
      logs: async () => (await import('./team/logs.ts')).command,
      digest: async () => (await import('./team/digest.ts')).command,
      allow: async () => (await import('./team/agents.ts')).allow,
      deny: async () => (await import('./team/agents.ts')).deny,
      takeover: async () => (await import('./team/agents.ts')).takeover,
      stop: async () => (await import('./team/agents.ts')).stop,
      sandbox: async () => (await import('./team/approvals.ts')).sandbox,
      trust: async () => (await import('./team/approvals.ts')).trust,
    },
  },
  {
    title: 'Import and reports',
    commands: {
      import: async () => (await import('./exchange/import.ts')).command,
      export: async () => (await import('./exchange/reports.ts')).exportReport,
      stats: async () => (await import('./exchange/reports.ts')).stats,
    },
  },
  {
    title: 'Git',
    commands: {
      'sync init': async () => (await import('./versioning/sync.ts')).init,
      'sync off': async () => (await import('./versioning/sync.ts')).off,
      sync: async () => (await import('./versioning/sync.ts')).now,
      commit: async () => (await import('./versioning/working-tree.ts')).commit,
      resolve: async () => (await import('./versioning/working-tree.ts')).resolve,
      recover: async () => (await import('./versioning/working-tree.ts')).recover,
      'merge-driver': async () => (await import('./versioning/working-tree.ts')).mergeDriver,
    },
  },
  {
    title: 'For agents',
    commands: {
      progress: async () => (await import('./tasks/lists.ts')).progress,
      claim: async () => (await import('./protocol/claims.ts')).claim,
      release: async () => (await import('./protocol/claims.ts')).release,
      wait: async () => (await import('./protocol/wait.ts')).wait,
      snapshot: async () => (await import('./protocol/wait.ts')).snapshot,
      setup: async () => (await import('./protocol/setup.ts')).command,
      hook: async () => (await import('./protocol/hook.ts')).command,
    },
  },
  {
    title: 'Demo and preferences',
    commands: {
      demo: async () => (await import('./demo-and-config/demo.ts')).command,
      'config get': async () => (await import('./demo-and-config/config.ts')).get,
      'config set': async () => (await import('./demo-and-config/config.ts')).set,
      'config reset': async () => (await import('./demo-and-config/config.ts')).reset,
      config: async () => (await import('./demo-and-config/config.ts')).list,
    },
  },
  {
    title: 'For shells and scripts',
    commands: {
      completion: async () => (await import('./scripting/completion.ts')).command,
      schema: async () => (await import('./scripting/schema.ts')).command,
    },
  },
];

export const CATALOG: Catalog = {
  groups,
  everyday,
  withoutCommand: async (call) => (await import('./board.ts')).run(call),
};

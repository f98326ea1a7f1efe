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
      add: async () => (await import('./tasks/add.ts')).command,
      ls: async () => (await import('./tasks/ls.ts')).command,
      search: async () => (await import('./tasks/search.ts')).command,
      show: async () => (await import('./tasks/show.ts')).command,
      edit: async () => (await import('./tasks/edit.ts')).command,
      archive: async () => (await import('./tasks/archive.ts')).command,
      restore: async () => (await import('./tasks/restore.ts')).command,
      rm: async () => (await import('./tasks/rm.ts')).command,
    },
  },
  {
    title: 'Working on a task',
    commands: {
      mv: async () => (await import('./work/mv.ts')).command,
      'send-back': async () => (await import('./work/send-back.ts')).command,
      state: async () => (await import('./work/state.ts')).command,
      answer: async () => (await import('./work/answer.ts')).command,
      'ac add': async () => (await import('./work/ac.ts')).add,
      'ac check': async () => (await import('./work/ac.ts')).check,
      'ac uncheck': async () => (await import('./work/ac.ts')).uncheck,
      'ac rm': async () => (await import('./work/ac.ts')).remove,
      'history add': async () => (await import('./work/history.ts')).command,
      'attachment add': async () => (await import('./work/attachment.ts')).add,
      'attachment ls': async () => (await import('./work/attachment.ts')).list,
    },
  },
  {
    title: 'Epics and boards',
    commands: {
      init: async () => (await import('./boards/init.ts')).command,
      'epic add': async () => (await import('./boards/epic.ts')).add,
      'epic ls': async () => (await import('./boards/epic.ts')).list,
      'epic show': async () => (await import('./boards/epic.ts')).show,
      'epic edit': async () => (await import('./boards/epic.ts')).edit,
      'epic rm': async () => (await import('./boards/epic.ts')).remove,
      'project ls': async () => (await import('./boards/project.ts')).list,
      'project rename': async () => (await import('./boards/project.ts')).rename,
      'project set': async () => (await import('./boards/project-defaults.ts')).set,
      'project unset': async () => (await import('./boards/project-defaults.ts')).unset,
      'project bind': async () => (await import('./boards/project.ts')).bind,
      path: async () => (await import('./boards/path.ts')).command,
      doctor: async () => (await import('./boards/doctor.ts')).command,
    },
  },
  {
    title: 'Running agents',
    commands: {
      plan: async () => (await import('./running/plan.ts')).command,
      run: async () => (await import('./running/run.ts')).command,
      prompt: async () => (await import('./running/prompt.ts')).command,
      mcp: async () => (await import('./running/mcp.ts')).command,
    },
  },
  {
    title: 'A team of agents',
    commands: {
      start: async () => (await import('./team/start.ts')).command,
      diff: async () => (await import('./team/diff.ts')).command,
      check: async () => (await import('./team/check.ts')).command,
      land: async () => (await import('./team/land.ts')).command,
      discard: async () => (await import('./team/discard.ts')).command,
      revert: async () => (await import('./team/revert.ts')).command,
      agents: async () => (await import('./team/agents.ts')).command,
      logs: async () => (await import('./team/logs.ts')).command,
      digest: async () => (await import('./team/digest.ts')).command,
      allow: async () => (await import('./team/permissions.ts')).allow,
      deny: async () => (await import('./team/permissions.ts')).deny,
      takeover: async () => (await import('./team/takeover.ts')).command,
      stop: async () => (await import('./team/stop.ts')).command,
      sandbox: async () => (await import('./team/sandbox.ts')).command,
      trust: async () => (await import('./team/trust.ts')).command,
    },
  },
  {
    title: 'Import and reports',
    commands: {
      import: async () => (await import('./exchange/import.ts')).command,
      export: async () => (await import('./exchange/export.ts')).command,
      stats: async () => (await import('./exchange/stats.ts')).command,
    },
  },
  {
    title: 'Git',
    commands: {
      'sync init': async () => (await import('./versioning/sync.ts')).init,
      'sync off': async () => (await import('./versioning/sync.ts')).off,
      sync: async () => (await import('./versioning/sync.ts')).now,
      commit: async () => (await import('./versioning/commit.ts')).command,
      resolve: async () => (await import('./versioning/resolve.ts')).command,
      recover: async () => (await import('./versioning/recover.ts')).command,
      'merge-driver': async () => (await import('./versioning/merge-driver.ts')).command,
    },
  },
  {
    title: 'For agents',
    commands: {
      progress: async () => (await import('./protocol/progress.ts')).command,
      claim: async () => (await import('./protocol/claim.ts')).command,
      release: async () => (await import('./protocol/release.ts')).command,
      wait: async () => (await import('./protocol/wait.ts')).command,
      snapshot: async () => (await import('./protocol/snapshot.ts')).command,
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

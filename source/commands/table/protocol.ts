import type { Command, Flag } from '../../cli/command.ts';
import { REASON } from './work.ts';

const TABLE_FLAGS: Record<string, Flag> = {
  'include-pending': { help: 'Add the tasks that wait for a decision' },
  'include-done': { value: 'COUNT', help: 'Add that many recently finished tasks of unfinished epics' },
};

export const PROTOCOL_COMMANDS: Command[] = [
  {
    name: 'progress',
    summary: 'Show the open work, in the order to do it',
    flags: TABLE_FLAGS,
    examples: ['agboard progress --include-pending --json'],
    output: 'the progress table',
    load: () => import('../progress.ts'),
  },
  {
    name: 'claim',
    args: '[ID]',
    summary: 'Take a task, or the next ready one',
    details:
      'The task becomes Doing and Running under your name. Of agents that race for one task, exactly one gets it.',
    flags: {
      'stale-after': { value: 'SECONDS', help: 'Also take over a claimed task that has been silent this long' },
    },
    examples: ['agboard claim --as builder --json'],
    output: '{kind: "task", projectId, cursor, task, taskPath, documentPath?} or {kind: "none"}',
    load: () => import('../claim.ts'),
  },
  {
    name: 'release',
    args: 'ID',
    summary: 'End a claim, so that any agent can take the task',
    flags: { reason: REASON },
    examples: ['agboard release 1 --as builder'],
    output: '{task}',
    load: () => import('../release.ts'),
  },
  {
    name: 'wait',
    summary: 'Block until there is a task, an answer or a change',
    flags: {
      until: { value: 'WHAT', choices: ['task', 'answer'], help: 'What to wait for' },
      'idle-timeout': { value: 'SECONDS', help: 'With --until task, required: when to give up' },
      claim: { help: 'With --until task: also take the task' },
      task: { value: 'ID', help: 'With --until answer: whose question' },
      after: { value: 'CURSOR', help: 'Wait until the board differs from this cursor' },
      timeout: { value: 'SECONDS', help: 'With --after or --until answer: when to give up' },
    },
    examples: [
      'agboard wait --until task --idle-timeout 300 --claim --json',
      'agboard wait --until answer --task 1 --timeout 100 --json',
    ],
    output: 'what `claim` gives or {kind: "idle_timeout"}; {task, answer}; or the snapshot',
    load: () => import('../wait.ts'),
  },
  {
    name: 'snapshot',
    summary: 'Print every unarchived task in full',
    examples: ['agboard snapshot --json'],
    output: '{fetchedAt, project, version, cursor, epics, tasks, nextTaskId, problems}',
    load: () => import('../snapshot.ts'),
  },
  {
    name: 'setup',
    summary: 'Connect Claude Code and Codex to this project',
    details:
      'Installs the live hook and a skill, and adds a few marked lines to AGENTS.md. All else in those files stays as it is.',
    flags: {
      agent: { value: 'CLIENT', choices: ['claude', 'codex', 'all'], help: 'Only that client; by default all' },
      mcp: { help: 'Also register the MCP server' },
      'dry-run': { help: 'Say what would change, and change nothing' },
      check: { help: 'Change nothing; exit 1 if something is missing or outdated' },
      remove: { help: 'Take out all that setup put in' },
    },
    examples: ['agboard setup', 'agboard setup --agent claude --mcp --dry-run'],
    output: '{folder, isApplied, files: [{file, action}], steps}',
    load: () => import('../setup.ts'),
  },
  {
    name: 'hook',
    summary: "Give the board to an agent, from its client's hook",
    details: "Reads the client's event on stdin, and always exits 0. `agboard setup` installs it with --live.",
    flags: {
      agent: { value: 'CLIENT', choices: ['claude', 'codex'], help: 'The client; required' },
      live: { help: 'Say only what is news to this conversation, in at most 10,000 bytes' },
      ...TABLE_FLAGS,
    },
    examples: [`echo '{"hook_event_name":"SessionStart"}' | agboard hook --agent claude --live`],
    output:
      '{hookSpecificOutput: {hookEventName, additionalContext}}, with or without the flag; with --live, often nothing',
    load: () => import('../hook.ts'),
  },
];

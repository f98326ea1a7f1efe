import type { Command, Flag } from '../../cli/command.ts';

const TEMPLATE: Flag = {
  value: 'FILE',
  help: "A Jinja template, in place of the board's prompt.md or the built-in one",
};

export const RUNNING_COMMANDS: Command[] = [
  {
    name: 'run',
    args: '[COMMAND…]',
    summary: 'Work through the board with an agent, unattended',
    details:
      'Claims one task after another and starts the agent on each. The words after -- are the command of any agent, which gets the prompt on stdin; with --agent they are more arguments for that client, such as its permissions.',
    flags: {
      agent: { value: 'CLIENT', choices: ['claude', 'codex'], help: 'Start Claude Code or Codex' },
      once: { help: 'Stop after the agent has run once' },
      'idle-timeout': { value: 'SECONDS', help: 'Stop when no task has been ready for this long' },
      'task-timeout': { value: 'SECONDS', help: 'End an agent that runs longer, as a failed try' },
      template: TEMPLATE,
    },
    examples: [
      'agboard run --once --idle-timeout 1 -- cat',
      'agboard run --agent claude -- --permission-mode acceptEdits --allowedTools "Bash(agboard *)"',
      'agboard run --agent codex -- --sandbox workspace-write',
    ],
    output: "{agent, stoppedBy, tries} at the end. The agent's own output goes to stderr",
    load: () => import('../run.ts'),
  },
  {
    name: 'prompt',
    summary: "Print an agent's system prompt",
    details: "The template's variables are project, task, epic, progress, agent and files.",
    flags: {
      task: { value: 'ID', help: 'The task to work on' },
      template: TEMPLATE,
      session: { value: 'SESSION', help: "A conversation's ID; later calls with it repeat the first rendering" },
    },
    examples: ['agboard prompt --task 1'],
    output: '{prompt}',
    load: () => import('../prompt.ts'),
  },
  {
    name: 'mcp',
    summary: 'Serve the board to an MCP client, over stdio',
    details: 'For clients without hooks or a shell. The client starts it, and it ends when stdin does.',
    examples: [`echo '{"jsonrpc":"2.0","id":1,"method":"tools/list"}' | agboard mcp`],
    output: "the protocol's messages, with or without the flag",
    load: () => import('../mcp.ts'),
  },
];

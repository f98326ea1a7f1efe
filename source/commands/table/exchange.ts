import type { Command } from '../shell/command.ts';

export const EXCHANGE_COMMANDS: Command[] = [
  {
    name: 'import',
    args: 'PATH',
    summary: 'Bring in a board from Backlog.md, beads or Agent Board',
    details:
      'It creates a board here if there is none, and never changes the source. Run again, it adds only what is new.',
    flags: {
      from: {
        value: 'FORMAT',
        choices: ['backlog-md', 'beads', 'agent-board'],
        help: 'The format, if PATH does not tell it',
      },
      'dry-run': { help: 'Report what would happen, and write nothing' },
    },
    examples: ['agboard import backlog', 'agboard import .beads/issues.jsonl --dry-run'],
    output: '{imported, skipped, warnings}',
    load: () => import('../import.ts'),
  },
];

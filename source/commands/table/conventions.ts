import type { Command } from '../../cli/command.ts';

export const CONVENTION_COMMANDS: Command[] = [
  {
    name: 'completion',
    args: 'bash|zsh|fish [WORD…]',
    summary: 'Print the script for tab completion',
    details:
      'It completes commands, flags, tasks, epics, labels, conditions and choices. Put the example for your shell in its start-up file. The script passes the words typed so far, and gets the candidates for the last.',
    examples: [
      'source <(agboard completion bash)',
      'source <(agboard completion zsh)   # after compinit',
      'agboard completion fish | source',
    ],
    output: '{script}, or {candidates} for words',
    load: () => import('../completion.ts'),
  },
  {
    name: 'schema',
    args: '[NAME…]',
    summary: 'Print JSON Schemas for the files and the output',
    details:
      "NAME is task-file, epic-file, board-file, request, error, or a command, for that command's JSON. Without it, all are printed.",
    examples: ['agboard schema task-file', 'agboard schema epic ls'],
    output: 'that schema, or {schemas} by name, with or without the flag',
    load: () => import('../schema.ts'),
  },
];

import type { Command } from '../../cli/command.ts';

export const PERSONAL_COMMANDS: Command[] = [
  {
    name: 'demo',
    summary: 'Watch a scripted agent work on an example board',
    details:
      'The board is a temporary copy, removed at the end. Without a terminal, the same story is played once as text.',
    examples: ['agboard demo'],
    output: '{story, task}',
    load: () => import('../demo.ts'),
  },
  {
    name: 'config get',
    args: 'KEY',
    summary: 'Print one preference',
    examples: ['agboard config get mouse'],
    output: '{key, value}',
    load: async () => (await import('../config.ts')).get,
  },
  {
    name: 'config set',
    args: 'KEY true|false',
    summary: 'Change a preference',
    examples: ['agboard config set mouse false'],
    output: '{preferences}',
    load: async () => (await import('../config.ts')).set,
  },
  {
    name: 'config reset',
    args: '[KEY…]',
    summary: 'Put those preferences, or all, back to their defaults',
    examples: ['agboard config reset mouse'],
    output: '{preferences}',
    load: async () => (await import('../config.ts')).reset,
  },
  // Last, since the first row that fits is taken.
  {
    name: 'config',
    args: '[list]',
    summary: 'List your preferences',
    details: 'They hold for every board. Change them with `agboard config set` and `agboard config reset`.',
    examples: ['agboard config'],
    output: '{preferences}',
    load: async () => (await import('../config.ts')).list,
  },
];

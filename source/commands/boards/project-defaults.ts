import { type Call, readValue } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { parseBoolean } from '../../model/requests/spelling.ts';
import type { ProjectDefaults } from '../../operations/trust/approve.ts';
import { safeLine } from '../../text/escape.ts';

const KEYS = ['check', 'setup', 'review'] as const;

const keyOf = (call: Call): (typeof KEYS)[number] =>
  readValue(call.arg(0), (text) => KEYS.find((key) => key === text.toLowerCase()), 'key', 'check, setup or review');

async function change(call: Call, values: Partial<ProjectDefaults>): Promise<Reply> {
  const { setProjectDefaults } = await import('../../operations/trust/approve.ts');
  const { defaults, isApproved } = await setProjectDefaults(await call.typingSession(), values);
  const lines = KEYS.map((key) => `${key.padEnd(8)}${safeLine(String(defaults[key] ?? 'none'))}`);
  const note = isApproved ? [] : ['It takes effect once you approve it with `agboard trust`.'];
  return { json: { defaults, isApproved }, text: () => [...lines, ...note].join('\n') };
}

const shared: Pick<Command, 'output' | 'schema'> = {
  output: '{defaults: {check, setup, review}, isApproved}',
  schema: ({ z, text }) =>
    z.object({
      defaults: z.object({ check: z.nullable(text), setup: z.nullable(text), review: z.boolean() }),
      isApproved: z.boolean(),
    }),
};

export const set: Command = {
  args: 'check|setup|review VALUE',
  summary: "Set the project's check, setup or review (people only)",
  details:
    'check and setup are shell commands, for `run --jobs`, `start`, `check` and `land`. review, true or false, is whether new tasks require a sign-off. They are kept in BOARD.md.',
  examples: ['agboard project set check "npm test"'],
  ...shared,
  run(call) {
    const key = keyOf(call);
    const value = key === 'review' ? readValue(call.arg(1), parseBoolean, 'value', 'true or false') : call.arg(1);
    return change(call, { [key]: value });
  },
};

export const unset: Command = {
  args: 'check|setup|review',
  summary: 'Remove one of those defaults (people only)',
  examples: ['agboard project unset setup'],
  ...shared,
  run: (call) => change(call, keyOf(call) === 'review' ? { review: false } : { [keyOf(call)]: null }),
};

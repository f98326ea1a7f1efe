import type { Call } from '../../cli/call.ts';
import type { Flag } from '../../cli/flags.ts';
import { readLongText } from '../../cli/long-text.ts';
import type { Template } from '../../operations/briefing/prompts.ts';

export const TEMPLATE = {
  value: 'FILE',
  help: "A Jinja template, in place of the board's prompt.md or the built-in one",
} satisfies Flag;

export async function templateOf(call: Call<{ template: typeof TEMPLATE }>): Promise<Template | undefined> {
  const file = call.flags.template;
  return file === undefined ? undefined : { file, source: await readLongText(file, 'template') };
}

import type { Call } from '../../cli/call.ts';
import type { Flag } from '../../cli/command.ts';
import { readLongText } from '../../cli/long-text.ts';
import type { Template } from '../../operations/briefing/prompts.ts';

export const TEMPLATE: Flag = {
  value: 'FILE',
  help: "A Jinja template, in place of the board's prompt.md or the built-in one",
};

export async function templateOf(call: Call): Promise<Template | undefined> {
  const file = call.value('template');
  return file === undefined ? undefined : { file, source: await readLongText(file, 'template') };
}

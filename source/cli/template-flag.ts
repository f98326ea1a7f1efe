import type { Template } from '../operations/briefing/prompts.ts';
import type { Call } from './call.ts';
import { readLongText } from './long-text.ts';

export async function templateOf(call: Call): Promise<Template | undefined> {
  const file = call.value('template');
  return file === undefined ? undefined : { file, source: await readLongText(file, 'template') };
}

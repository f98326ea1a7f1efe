// Typed words to the model's values.

import { parseAgentState, parseConditionId, parseLane, parseParty } from '../model/requests/spelling.ts';
import type { AgentState, Lane, Party } from '../model/task.ts';
import { shorten } from '../text/length.ts';
import { type Call, hasTypedLineBreak, itemsOf, readValue } from './call.ts';
import type { Flag } from './flags.ts';

export const laneOf = (text: string): Lane => readValue(text, parseLane, 'lane', 'todo, doing or done');
export const stateOf = (text: string): AgentState =>
  readValue(text, parseAgentState, 'state', 'idle, running or pending');
export const assigneeOf = (text: string): Party => readValue(text, parseParty, 'assignee', 'ai or human');

export function conditionIdsOf(args: string[]): string[] {
  return itemsOf(args).map((text) => readValue(text, parseConditionId, 'condition ID', 'AC-2, or just 2'));
}

/** A label may hold a comma, so `a,b` stays one. */
export function labelsOf(call: Call<{ label: Flag & { isRepeatable: true } }>): string[] {
  const labels = call.flags.label;
  const joined = labels.find((label) => label.includes(','));
  if (joined) call.hint(`"${shorten(joined, 40)}" is one label. For several, repeat the flag: --label a --label b`);
  return labels;
}

export function conditionTextsOf(call: Call, texts: string[]): string[] {
  const joined = texts.find(hasTypedLineBreak);
  if (joined)
    call.hint(`"${shorten(joined, 40)}" is one condition, with \\n as typed. Give each of several by itself.`);
  return texts;
}

export function ifGiven<T>(text: string | undefined, read: (text: string) => T): T | undefined {
  return text === undefined ? undefined : read(text);
}

// Typed words to the model's values.

import { LIMITS } from '../model/limits.ts';
import type { ProgressOptions } from '../model/progress.ts';
import { parseAgentState, parseConditionId, parseLane, parseParty } from '../model/spelling.ts';
import type { AgentState, Lane, Party } from '../model/task.ts';
import { type Call, itemsOf, readValue } from './call.ts';

export const laneOf = (text: string): Lane => readValue(text, parseLane, 'lane', 'todo, doing or done');
export const stateOf = (text: string): AgentState =>
  readValue(text, parseAgentState, 'state', 'idle, running or pending');
export const assigneeOf = (text: string): Party => readValue(text, parseParty, 'assignee', 'ai or human');

export function conditionIdsOf(args: string[]): string[] {
  return itemsOf(args).map((text) => readValue(text, parseConditionId, 'condition ID', 'AC-2, or just 2'));
}

export function ifGiven<T>(text: string | undefined, read: (text: string) => T): T | undefined {
  return text === undefined ? undefined : read(text);
}

export function progressOptionsOf(call: Call): ProgressOptions {
  return {
    includePending: call.has('include-pending'),
    includeDone: call.wholeNumber('include-done', 0, LIMITS.tasks),
  };
}

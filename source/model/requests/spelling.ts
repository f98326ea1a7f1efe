// Values as people type them, in files and in flags. Each function gives undefined for what it can't read.
import { LIMITS } from '../limits.ts';
import type { AgentState, Lane, Party } from '../task.ts';

function vocabulary<T>(words: Record<string, T>): (text: string) => T | undefined {
  const meanings = new Map(Object.entries(words));
  return (text) => meanings.get(text) ?? meanings.get(text.toLowerCase().replace(/[\s_-]/g, ''));
}

export const parseLane = vocabulary<Lane>({ todo: 'todo', doing: 'doing', inprogress: 'doing', done: 'done' });
export const parseAgentState = vocabulary<AgentState>({ idle: 'idle', running: 'running', pending: 'pending' });
export const parseParty = vocabulary<Party>({ ai: 'ai', human: 'human' });
export const parseBoolean = vocabulary({ true: true, yes: true, on: true, false: false, no: false, off: false });

/** `12` or `#12`. */
export function parseTaskId(text: string): number | undefined {
  const id = Number(/^#?(\d{1,15})$/.exec(text.trim())?.[1]);
  return id > 0 ? id : undefined;
}

export const EPIC_ID = /^[A-Z][A-Z0-9]*(-[A-Z0-9]+)*$/;
export const COLOR = /^#[0-9A-Fa-f]{6}$/;

export function parseEpicId(text: string): string | undefined {
  // Only ASCII is raised, since `ß` would turn into a valid `SS`.
  const id = text.trim().replace(/[a-z]+/g, (letters) => letters.toUpperCase());
  return id.length <= LIMITS.epicId && EPIC_ID.test(id) ? id : undefined;
}

/** `AC-2` or `2`. */
export function parseConditionId(text: string): string | undefined {
  const number = parseTaskId(text.trim().replace(/^AC-?/i, ''));
  return number ? `AC-${number}` : undefined;
}

export function parseColor(text: string): string | undefined {
  return COLOR.test(text) ? text : undefined;
}

/** The IDs among texts of new conditions, such as `2` or `AC-1,3`. Whoever typed one probably meant to tick it. */
export function conditionIdsAmong(texts: string[]): string[] {
  return texts.flatMap((text) => {
    const ids = text
      .trim()
      .split(/[\s,]+/)
      .map(parseConditionId);
    return ids.every((id) => id !== undefined) ? ids : [];
  });
}

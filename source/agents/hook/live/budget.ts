// All that the hook says stays in the conversation, and clients cut a reply that is too long.
import type { HookEvent } from '../event.ts';

export const CONTEXT_BYTES = 10_000;

export const tagged = (tag: string, value: unknown): string => `${tag}\n${JSON.stringify(value)}`;

/** Hands out a number of bytes to the items of JSON lists. */
export class Budget {
  constructor(private bytes: number) {}

  /** The items from the first on, as far as they fit. */
  take<T>(items: T[]): T[] {
    const taken: T[] = [];
    for (const item of items) {
      const size = Buffer.byteLength(JSON.stringify(item)) + 1;
      if (size > this.bytes) break;
      this.bytes -= size;
      taken.push(item);
    }
    return taken;
  }
}

/** If the hook can't save what it has told, it speaks only at the start of a turn, so as not to repeat itself after every tool call. */
export function isWorthSaying({ name }: HookEvent, saving: 'saved' | 'raced' | 'failed'): boolean {
  return saving === 'failed' ? !name.includes('ToolUse') : saving === 'saved';
}

// Telling one person on a board from another. `me` is the reader's own name, if git knows one.
import { foldForSearch } from '../text/fold.ts';
import type { HistoryEntry, TaskFields } from './task.ts';

/** Owners are typed by hand, so letter case doesn't count. */
export function isSamePerson(name: string | null | undefined, other: string | undefined): boolean {
  return Boolean(name && other) && foldForSearch(name ?? '').trim() === foldForSearch(other ?? '').trim();
}

/** Its questions and reviews are for this person: it is theirs or nobody's. */
export function concerns({ owner }: Pick<TaskFields, 'owner'>, me: string | undefined): boolean {
  return owner === null || isSamePerson(owner, me);
}

/** A person who has a name signs their entries, so an unsigned one is known to be the reader's only if they have none. */
export function isOwnEntry({ actor, by }: HistoryEntry, me: string | undefined): boolean {
  return actor === 'human' && (by === undefined ? me === undefined : isSamePerson(by, me));
}

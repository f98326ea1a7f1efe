import type { HistoryEntry } from '../../model/task.ts';
import { formatTime } from '../../model/time.ts';
import type { Fields } from './fields.ts';
import { detailList, paragraphs } from './markdown.ts';

export type UndatedEntry = Omit<HistoryEntry, 'at'> & { at: string | null };

/** The first time that is given, or else now. For the few keys that must have one. */
export function firstKnownTime(...times: Array<string | null | undefined>): string {
  return times.find(Boolean) ?? formatTime();
}

/** A note for the history. Whatever else the comment has, an unreadable time too, follows its text. */
export function commentEntry(comment: Fields, timeKey: string, text: string, authorKey = 'author'): UndatedEntry {
  const at = comment.time(timeKey);
  const by = comment.text(authorKey);
  return { at, ...(by && { by }), reason: paragraphs(text, detailList(comment.rest())) };
}

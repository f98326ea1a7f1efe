// Comparing and joining versions of a file when git has put an older one in place of a newer.
import { MarkdownFile } from '../../format/frontmatter/document.ts';
import { ifReadable } from '../../format/frontmatter/fault.ts';
import { readTask } from '../../format/task-format.ts';
import type { HistoryEntry } from '../../model/task.ts';
import { isTaskFile } from './kinds.ts';
import { mergeVersions } from './merge-file.ts';

/** A version of a file. A task's `history` shows which versions it descends from; for other files it is empty. */
export type Dated = { text: string; history: HistoryEntry[] };

export function dated(file: string, text: string): Dated {
  const history = isTaskFile(file) ? ifReadable(() => readTask(0, new MarkdownFile(text)).task.history) : undefined;
  return { text, history: history ?? [] };
}

function includesAll(outer: Dated, inner: Dated, identify: (entry: HistoryEntry) => string): boolean {
  const counts = new Map<string, number>();
  for (const key of outer.history.map(identify)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return inner.history.map(identify).every((key) => {
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    return left > 0;
  });
}

export const descendsFrom = (later: Dated, earlier: Dated): boolean =>
  includesAll(later, earlier, (entry) => JSON.stringify(entry));

/** Like `descendsFrom`, but allows for a person who corrected an entry's words in an editor. */
export const hasEventsOf = (later: Dated, earlier: Dated): boolean =>
  includesAll(later, earlier, ({ at, kind }) => `${at} ${kind}`);

/**
 * Merges `lost` into `current`. The base is the candidate with the longest history that both descend from. Where both
 * changed the same lines, both versions stay. Undefined if one of the two can't be read.
 */
export function withLostChanges(file: string, current: Dated, lost: Dated, candidates: Dated[]): string | undefined {
  const [base] = candidates
    .filter((each) => descendsFrom(current, each) && descendsFrom(lost, each))
    .sort((left, right) => right.history.length - left.history.length);
  const merged = mergeVersions({ file, base: base?.text, ours: current.text, theirs: lost.text, clashes: 'keep-both' });
  return merged.conflict === 'unreadable' ? undefined : merged.text;
}

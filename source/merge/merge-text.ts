import { diff3Merge } from 'node-diff3';

/** Joins two edits of one text by lines. Where both changed the same lines, both versions stay: theirs, then mine. */
export function mergeText(base: string, theirs: string, mine: string): string {
  const lines = (text: string): string[] => text.split('\n');
  return diff3Merge(lines(theirs), lines(base), lines(mine))
    .flatMap(({ ok, conflict }) => ok ?? [...(conflict?.a ?? []), ...(conflict?.b ?? [])])
    .join('\n');
}

import type { Style } from './format.ts';
import type { Layout, LayoutEntry, LayoutNode, Span } from './layout.ts';

export type Edit = Span & { text: string };

export type Patching = Layout &
  Style & {
    eol: string;
    /** Writes down the IDs that list items had only by their place. */
    pinsIds?: boolean | undefined;
    /** Empties a key instead of removing it, as when YAML's `<<` would then supply the old value. */
    keepsKeys?: boolean | undefined;
  };

/** The text of `span` with the edits made. Edits at one place keep their order. */
export function splice(source: string, edits: Edit[], span: Span = { start: 0, end: source.length }): string {
  let result = '';
  let at = span.start;
  for (const edit of edits.toSorted((left, right) => left.start - right.start || left.end - right.end)) {
    result += source.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return result + source.slice(at, span.end);
}

export const insertion = (at: number, text: string): Edit => ({ start: at, end: at, text });
export const withEol = ({ eol }: Patching, lines: string): string => lines.replaceAll('\n', eol);
export const lineStart = (source: string, offset: number): number =>
  offset ? source.lastIndexOf('\n', offset - 1) + 1 : 0;
export const lineEnd = (source: string, offset: number): number => source.indexOf('\n', offset) + 1 || source.length;
export const indentAt = (source: string, offset: number): string => ' '.repeat(offset - lineStart(source, offset));

/** The end of an entry's last line, or of the comments that are indented under it. */
export function endOfLines(source: string, entry: Span): number {
  const depth = entry.start - lineStart(source, entry.start);
  const comment = / +#/y;
  for (let end = lineEnd(source, entry.end); ; end = lineEnd(source, end)) {
    comment.lastIndex = end;
    if ((comment.exec(source)?.[0].length ?? 0) <= depth + 1) return end;
  }
}

export function quoteOf(source: string, node: LayoutNode | undefined): string {
  return node?.kind === 'scalar' ? (/["']/.exec(source.charAt(node.start))?.[0] ?? '') : '';
}

export function hasValue(source: string, { value }: LayoutEntry): boolean {
  return value !== undefined && !/^(""|''|~|null|Null|NULL|[|>][-+\d]*)$/.test(source.slice(value.start, value.end));
}

/** How many of the sorted spans start before the offset. */
function countBefore(spans: Span[], offset: number): number {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((spans[middle]?.start ?? 0) < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The comments in text that is about to go, as lines of their own: a write never drops one. */
export function rescueComments({ comments, source, eol }: Patching, { start, end }: Span, indent: string): string {
  return comments
    .slice(countBefore(comments, start), countBefore(comments, end))
    .map((comment) => indent + source.slice(comment.start, comment.end).trimEnd() + eol)
    .join('');
}

// Rebuilds a list from the items it already has, so that those keep their bytes.
import { formatInline, formatItem } from './format.ts';
import type { LayoutEntry, LayoutNode, Span } from './layout.ts';
import {
  type Edit,
  endOfLines,
  indentAt,
  lineStart,
  type Patching,
  quoteOf,
  rescueComments,
  splice,
  withEol,
} from './splice.ts';

/** An item of the new list: entry number `from` of the old one with some edits, or a new value. */
export type ListItem = { from: number; edits: Edit[] } | { from?: undefined; value: unknown };

const blankAtEnd = (text: string): string => text.slice(text.trimEnd().length);

/** Gives each dropped entry's comments once, when the rebuilding passes the place where it stood. */
function rescuer(
  entries: LayoutEntry[],
  items: ListItem[],
  commentsOf: (index: number) => string,
): (upTo?: number) => string {
  const kept = new Set(items.map((item) => item.from));
  let next = 0;
  return (upTo = entries.length) => {
    let text = '';
    for (; next < upTo; next++) if (!kept.has(next)) text += commentsOf(next);
    return text;
  };
}

export function patchBlockList(patching: Patching, list: LayoutNode, entries: LayoutEntry[], items: ListItem[]): Edit {
  const { source } = patching;
  const indent = indentAt(source, list.start);
  // An item owns the comment lines above it and the indented ones right below it, so they move with it.
  const bounds = [list.start, ...entries.map((entry) => endOfLines(source, entry))];
  const spanOf = (index: number): Span => ({ start: bounds[index] ?? 0, end: bounds[index + 1] ?? 0 });
  const rescue = rescuer(entries, items, (index) => rescueComments(patching, spanOf(index), indent));
  const pieces = items.map(
    (item) =>
      rescue(item.from) +
      (item.from === undefined
        ? withEol(patching, formatItem(item.value, indent, patching))
        : (item.from === 0 ? indent : '') + splice(source, item.edits, spanOf(item.from))),
  );
  const start = lineStart(source, list.start);
  const lines = pieces.join('') + rescue() + (entries.length === 0 ? indent : '');
  // After an explicit key, the first item may share the line of the colon.
  const colon = source.slice(start, list.start).trimEnd();
  const isShared = lines.startsWith(`${indent}-`);
  const text = colon ? colon + (isShared ? lines.slice(colon.length) : patching.eol + lines) : lines;
  return { start, end: bounds.at(-1) ?? 0, text };
}

export function patchFlowList(patching: Patching, list: LayoutNode, entries: LayoutEntry[], items: ListItem[]): Edit {
  const { source, eol } = patching;
  const close = list.end - 1;
  const first = entries[0]?.start ?? close;
  const head = source.slice(list.start + 1, first);
  const gapAfter = (index: number): Span => ({
    start: entries[index]?.end ?? close,
    end: entries[index + 1]?.start ?? close,
  });
  const textAfter = (index: number): string => source.slice(gapAfter(index).start, gapAfter(index).end);
  const margin = /^ */.exec(source.slice(lineStart(source, first), first))?.[0] ?? '';
  const indent = head.includes('\n') ? margin : `${margin}  `;
  const space = blankAtEnd(entries.length > 1 ? textAfter(0) : head.includes('\n') ? head : ' ');
  const rescue = rescuer(entries, items, (index) =>
    rescueComments(patching, { ...gapAfter(index), start: entries[index]?.start ?? 0 }, indent),
  );
  const last = entries.length - 1;
  const tail = textAfter(last);

  const separator = (from: number | undefined, next: ListItem | undefined): string => {
    if (from !== undefined && (next ? next.from === from + 1 : from === last)) return textAfter(from);
    const own = from === undefined ? '' : rescueComments(patching, gapAfter(from), ' ');
    const rescued = rescue(next?.from);
    const comments = own || !rescued ? own + rescued : eol + rescued;
    const comma = next || /^\s*,/.test(tail) ? ',' : '';
    const blank = next ? space : blankAtEnd(tail);
    return (
      comma + (comments ? comments + (blank.includes('\n') ? blank.slice(blank.lastIndexOf('\n') + 1) : indent) : blank)
    );
  };
  const quote = quoteOf(source, entries[0]?.value);
  const leading = rescue(items[0]?.from);
  const pieces = items.map((item, index) => {
    const text =
      item.from === undefined ? formatInline(item.value, true, quote) : splice(source, item.edits, entries[item.from]);
    return text + separator(item.from, items[index + 1]);
  });
  return { start: first, end: close, text: (leading && ` ${leading.trimStart()}${indent}`) + pieces.join('') };
}

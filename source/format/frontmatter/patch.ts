// Changes a YAML source by splicing, so that every byte that isn't part of the change stays.

import { isDeepStrictEqual } from 'node:util';
import { append } from '../../model/records.ts';
import { isMap, type Values } from './document.ts';
import { formatBlock, formatEntry, formatInline, formatItem, isBlock } from './format.ts';
import type { LayoutEntry, LayoutNode, Span } from './layout.ts';
import {
  type Edit,
  endOfLines,
  hasValue,
  indentAt,
  insertion,
  lineEnd,
  lineStart,
  type Patching,
  quoteOf,
  rescueComments,
  splice,
  withEol,
} from './splice.ts';

// Rebuilds a list from the items it already has, so that those keep their bytes.

/** An item of the new list: entry number `from` of the old one with some edits, or a new value. */
type ListItem = { from: number; edits: Edit[] } | { from?: undefined; value: unknown };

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

function patchBlockList(patching: Patching, list: LayoutNode, entries: LayoutEntry[], items: ListItem[]): Edit {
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

function patchFlowList(patching: Patching, list: LayoutNode, entries: LayoutEntry[], items: ListItem[]): Edit {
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

export function changedKeys(before: Values, after: Values): string[] {
  return Object.keys(after).filter((key) => !isDeepStrictEqual(before[key], after[key]));
}

/** Inside brackets, the comments of the replaced text follow the new one. */
function replaceInFlow(patching: Patching, { start, end }: Span, text: string): Edit[] {
  const comments = rescueComments(patching, { start, end }, ' ');
  return [{ start, end, text: text + (comments && comments + indentAt(patching.source, start)) }];
}

function replaceValue(patching: Patching, entry: LayoutEntry, value: unknown, inFlow: boolean): Edit[] {
  const { source } = patching;
  const old = entry.value;
  const span = { start: entry.valueFrom, end: entry.end };
  const inline = formatInline(value, inFlow, quoteOf(source, old));
  // An anchor before the value stays. A tag goes, since it may not suit the new one.
  const isTagged = /(^|\s)!/.test(source.slice(span.start, old?.start ?? span.end));
  const bare = old?.isFlow && !isTagged ? old : undefined;
  if (inFlow) return replaceInFlow(patching, bare ?? span, bare ? inline : ` ${inline}`);
  const takesLines = isBlock(value);
  if (bare && !takesLines && !rescueComments(patching, bare, '')) return [{ ...bare, text: inline }];
  const indent = `${indentAt(source, entry.start)}  `;
  const comments = rescueComments(patching, span, indent);
  const below = lineEnd(source, entry.end);
  if (!takesLines) return [{ ...span, text: ` ${inline}` }, insertion(below, comments)];
  const lines = withEol(patching, formatBlock(value, indent, patching));
  if (entry.key !== undefined) return [{ ...span, text: '' }, insertion(below, comments + lines)];
  // A list item's first key stands on the line of its dash.
  const cut = lines.indexOf('\n') + 1;
  return [{ ...span, text: ` ${lines.slice(0, cut).trim()}` }, insertion(below, comments + lines.slice(cut))];
}

function patchItem(patching: Patching, entry: LayoutEntry, before: unknown, after: unknown, inFlow: boolean): Edit[] {
  const map = entry.key === undefined && entry.value?.kind === 'map' ? entry.value : undefined;
  // An ID that was only implied by the item's place must be written down before the places shift.
  const hasId = map?.entries.some((each) => each.key === 'id' && hasValue(patching.source, each));
  const needsId = patching.pinsIds && isMap(after) && 'id' in after && !hasId;
  if (!needsId && isDeepStrictEqual(before, after)) return [];
  if (map && isMap(before) && isMap(after)) {
    const removed = Object.keys(before).flatMap((key) => (key in after ? [] : [[key, undefined]]));
    const withRemovals = { ...after, ...Object.fromEntries(removed) };
    return patchMap(patching, map, needsId ? { ...before, id: null } : before, withRemovals);
  }
  return inFlow
    ? replaceInFlow(patching, entry, formatInline(after, true))
    : replaceValue(patching, entry, after, false);
}

function identity(item: unknown): string {
  return JSON.stringify(isMap(item) && 'id' in item ? item.id : item);
}

/** Undefined where the list is better written afresh. */
function patchList(patching: Patching, list: LayoutNode, before: unknown[], after: unknown[]): Edit | undefined {
  // Reading skips empty items.
  const filled = list.entries.flatMap((entry, index) => (hasValue(patching.source, entry) ? [index] : []));
  if (filled.length !== before.length || (list.isFlow ? before.length === 0 && isBlock(after) : after.length === 0)) {
    return undefined;
  }
  const places = new Map<string, number[]>();
  for (let index = before.length - 1; index >= 0; index--) append(places, identity(before[index]), index);
  const items = after.map((value): ListItem => {
    const place = places.get(identity(value))?.pop() ?? -1;
    const from = filled[place] ?? -1;
    const entry = list.entries[from];
    if (!entry) return { value };
    return { from: list.isFlow ? from : place, edits: patchItem(patching, entry, before[place], value, list.isFlow) };
  });
  if (list.isFlow) return patchFlowList(patching, list, list.entries, items);
  const entries = filled.flatMap((index) => list.entries[index] ?? []);
  return patchBlockList(patching, list, entries, items);
}

function patchEntry(patching: Patching, map: LayoutNode, entry: LayoutEntry, before: unknown, after: unknown): Edit[] {
  const { source } = patching;
  const lines = { start: lineStart(source, entry.start), end: lineEnd(source, entry.end) };
  // A list item's first key shares its line with the dash, so it is emptied instead.
  const isRemoved = map === patching.root ? after === null : after === undefined && entry !== map.entries[0];
  if (isRemoved && !map.isFlow && !patching.keepsKeys) {
    return [{ ...lines, text: rescueComments(patching, lines, indentAt(source, entry.start)) }];
  }
  // A key may stand without a colon, as in `{done}` or `? done`.
  if (entry.valueFrom === entry.start) {
    const colon = map.isFlow ? ':' : `${patching.eol}${indentAt(source, entry.start)}:`;
    return [insertion(entry.end, `${colon} ${formatInline(after, true)}`)];
  }
  const list =
    entry.value?.kind === 'list' &&
    Array.isArray(before) &&
    Array.isArray(after) &&
    patchList(patching, entry.value, before, after);
  return list ? [list] : replaceValue(patching, entry, after, map.isFlow);
}

/** A new key goes after the nearest one that precedes it in `after`. */
function patchMap(patching: Patching, map: LayoutNode, before: Values, after: Values): Edit[] {
  const { source } = patching;
  const changed = new Set(changedKeys(before, after));
  const edits: Edit[] = [];
  const flowEntries: string[] = [];
  const last = map.entries.at(-1);
  let insertAt = map === patching.root ? lineStart(source, map.start) : lineEnd(source, map.end);
  for (const [key, value] of Object.entries(after)) {
    const entry = map.entries.find((each) => each.key === key);
    if (entry && !map.isFlow) insertAt = endOfLines(source, entry);
    if (!changed.has(key)) continue;
    if (entry) edits.push(...patchEntry(patching, map, entry, before[key], value));
    else if (map.isFlow) flowEntries.push(`${key}: ${formatInline(value, true)}`);
    else
      edits.push(
        insertion(insertAt, withEol(patching, formatEntry(key, value, indentAt(source, map.start), patching))),
      );
  }
  if (flowEntries.length > 0)
    edits.push(insertion(last?.end ?? map.start + 1, (last ? ', ' : '') + flowEntries.join(', ')));
  return edits;
}

export function patchYaml(patching: Patching, before: Values, after: Values): string {
  const { source, root } = patching;
  if (root?.kind === 'map') return splice(source, patchMap(patching, root, before, after));
  const entries = changedKeys(before, after).map((key) => formatEntry(key, after[key], '', patching));
  return source + withEol(patching, entries.join(''));
}

// Changes a YAML source by splicing, so that every byte that isn't part of the change stays.
import { isDeepStrictEqual } from 'node:util';
import { isMap, type Values } from './document.ts';
import { formatBlock, formatEntry, formatInline, isBlock } from './format.ts';
import type { LayoutEntry, LayoutNode } from './layout.ts';
import { type ListItem, patchBlockList, patchFlowList } from './patch-list.ts';
import {
  type Edit,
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

export function changedKeys(before: Values, after: Values): string[] {
  return Object.keys(after).filter((key) => !isDeepStrictEqual(before[key], after[key]));
}

function replaceValue(patching: Patching, entry: LayoutEntry, value: unknown, inFlow: boolean): Edit[] {
  const { source } = patching;
  const old = entry.value;
  const span = { start: entry.valueFrom, end: entry.end };
  const indent = `${indentAt(source, entry.start)}  `;
  const comments = rescueComments(patching, span, indent);
  const takesLines = isBlock(value) && !inFlow;
  if (old?.isFlow && !takesLines && (inFlow || !comments)) {
    return [{ start: old.start, end: old.end, text: formatInline(value, inFlow, quoteOf(source, old)) }];
  }
  const below = inFlow ? entry.end : lineEnd(source, entry.end);
  if (!takesLines)
    return [{ ...span, text: ` ${formatInline(value, inFlow)}` }, insertion(below, inFlow ? '' : comments)];
  const lines = withEol(patching, formatBlock(value, indent, patching));
  if (entry.key !== undefined) return [{ ...span, text: '' }, insertion(below, comments + lines)];
  // A list item's first key stands on the line of its dash.
  const cut = lines.indexOf('\n') + 1;
  return [{ ...span, text: ` ${lines.slice(0, cut).trim()}` }, insertion(below, comments + lines.slice(cut))];
}

function patchItem(patching: Patching, entry: LayoutEntry, before: unknown, after: unknown, inFlow: boolean): Edit[] {
  const map = entry.key === undefined && entry.value?.kind === 'map' ? entry.value : undefined;
  // An ID that was only implied by the item's place must be written down before the places shift.
  const needsId =
    patching.pinsIds && isMap(after) && 'id' in after && !map?.entries.some(({ key, value }) => key === 'id' && value);
  if (!needsId && isDeepStrictEqual(before, after)) return [];
  if (map && isMap(before) && isMap(after))
    return patchMap(patching, map, needsId ? { ...before, id: null } : before, after);
  return inFlow ? [{ ...entry, text: formatInline(after, true) }] : replaceValue(patching, entry, after, false);
}

function identity(item: unknown): string {
  return JSON.stringify(isMap(item) && 'id' in item ? item.id : item);
}

/** Undefined where the list is better written afresh. */
function patchList(patching: Patching, list: LayoutNode, before: unknown[], after: unknown[]): Edit | undefined {
  const entries = list.isFlow ? list.entries : list.entries.filter((entry) => entry.value);
  if (entries.length !== before.length || (list.isFlow ? before.length === 0 && isBlock(after) : after.length === 0)) {
    return undefined;
  }
  const places = new Map<string, number[]>();
  for (let index = before.length - 1; index >= 0; index--) {
    const key = identity(before[index]);
    if (!places.get(key)?.push(index)) places.set(key, [index]);
  }
  const items = after.map((value): ListItem => {
    const from = places.get(identity(value))?.pop();
    const entry = entries[from ?? -1];
    return from !== undefined && entry
      ? { from, edits: patchItem(patching, entry, before[from], value, list.isFlow) }
      : { value };
  });
  return (list.isFlow ? patchFlowList : patchBlockList)(patching, list, entries, items);
}

function patchEntry(patching: Patching, map: LayoutNode, entry: LayoutEntry, before: unknown, after: unknown): Edit[] {
  const { source } = patching;
  if (after === null && map === patching.root && !map.isFlow) {
    const lines = { start: lineStart(source, entry.start), end: lineEnd(source, entry.end) };
    return [{ ...lines, text: rescueComments(patching, lines, indentAt(source, entry.start)) }];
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
    if (entry) insertAt = lineEnd(source, entry.end);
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

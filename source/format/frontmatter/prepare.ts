// Changes of form that keep a YAML source's meaning, and let a patch do its work.
import { isDeepStrictEqual } from 'node:util';
import { safeJson } from '../../text/escape.ts';
import type { Values } from './document.ts';
import { type Layout, readLayout } from './layout.ts';
import { type Edit, insertion, lineStart, splice } from './splice.ts';
import { anchoredValues, indented } from './yaml-values.ts';

const namesOf = (aliases: Layout['aliases']): string[] => aliases.map(({ name }) => name);

function edited(layout: Layout, edits: Edit[]): Layout {
  return edits.length > 0 ? readLayout(splice(layout.source, edits)) : layout;
}

/** A map that stands for a list of one becomes that list, so that its comments and unknown keys stay with it. */
export function wrapLoneItems(layout: Layout, keys: string[], after: Values): Layout {
  const edits = (layout.root?.entries ?? []).flatMap(({ key = '', value, valueFrom }) => {
    if (value?.kind !== 'map' || !keys.includes(key) || !Array.isArray(after[key])) return [];
    const { start, end, isFlow } = value;
    const untagged = { start: valueFrom, end: start, text: layout.source.slice(valueFrom, start).replace('!!map', '') };
    if (isFlow) return [untagged, insertion(start, '['), insertion(end, ']')];
    return [untagged, { start, end, text: `- ${indented(layout.source.slice(start, end))}` }];
  });
  return edited(layout, edits);
}

/** Indented comments within and below those keys could become the text of a block scalar that a change puts above them. */
export function outdentComments(layout: Layout, keys: string[]): Layout {
  const { source, root, comments } = layout;
  const entries = root?.isFlow === false ? root.entries : [];
  const edits = entries.flatMap(({ key = '', start }, index) => {
    if (!keys.includes(key)) return [];
    const end = entries[index + 1]?.start ?? source.length;
    return comments
      .filter((comment) => comment.start > start && comment.start < end)
      .map((comment) => ({ start: lineStart(source, comment.start), end: comment.start, text: '' }))
      .filter((margin) => source.slice(margin.start, margin.end).trim() === '');
  });
  return edited(layout, edits);
}

/** Writes out the aliases that point into those keys, so that they keep their value when the keys change. */
export function expandAliases(layout: Layout, keys: string[]): Layout {
  const { source, root, anchors, aliases } = layout;
  const changing = root?.entries.filter(({ key }) => key !== undefined && keys.includes(key)) ?? [];
  const wanted = aliases.filter((alias) => {
    const anchor = anchors.findLast(({ name, start }) => name === alias.name && start < alias.start);
    return anchor && changing.some(({ start, end }) => anchor.start >= start && anchor.start < end);
  });
  const values = anchoredValues(source, namesOf(wanted));
  return edited(
    layout,
    wanted.map((alias, index) => ({ ...alias, text: safeJson(values[index]) })),
  );
}

/** Whether the aliases that are still in `changed` stand for what they did. */
export function keepsAliases(layout: Layout, changed: string): boolean {
  const names = layout.aliases.length > 0 ? namesOf(readLayout(changed).aliases) : [];
  return isDeepStrictEqual(anchoredValues(layout.source, names), anchoredValues(changed, names));
}

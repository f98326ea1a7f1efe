// Copies the losing side's changes to keys that agboard doesn't know into the merged file, as they were typed.

import { MarkdownFile } from '../../format/frontmatter/document.ts';
import { formatInline } from '../../format/frontmatter/format.ts';
import type { LayoutEntry } from '../../format/frontmatter/layout.ts';
import {
  type Edit,
  indentAt,
  insertion,
  lineEnd,
  lineStart,
  rescueComments,
  splice,
} from '../../format/frontmatter/splice.ts';
import { joinFile, withFrontmatter } from '../../format/frontmatter/split.ts';
import { describeLoss, isSame } from '../keys/values.ts';
import type { KnownKeys } from './kinds.ts';
import { childAt, itemFinder, itemsAt, keysAt, type Place, rootOf } from './places.ts';

type Places = { merged: Place; loser: Place; base: Place | undefined };
type Work = { edits: Edit[]; notes: string[]; eol: string };

/** The losing side's `key: value`, indented or inlined to fit into `map`. */
function entryText({ eol }: Work, map: Place, key: string, { layout, entry, value }: Place): string {
  const typed = layout.source.slice(entry?.start, entry?.end);
  if (map.node?.isFlow) return /[\n,#]/.test(typed) ? formatInline({ [key]: value }).slice(1, -1) : typed;
  const oldIndent = new RegExp(`\\r?\\n {0,${indentAt(layout.source, entry?.start ?? 0).length}}`, 'g');
  return typed.replace(oldIndent, eol + indentAt(map.layout.source, map.node?.start ?? 0));
}

function addition({ eol }: Work, { layout: { source }, node }: Place, text: string): Edit {
  if (!node) return insertion(source.length, text + eol);
  const last = node.entries.at(-1);
  if (node.isFlow) return last ? insertion(last.end, `, ${text}`) : insertion(node.start + 1, `${text}, `);
  return insertion(lineEnd(source, node.end), indentAt(source, node.start) + text + eol);
}

function removal({ eol }: Work, { layout, node }: Place, entry: LayoutEntry): Edit {
  const { source } = layout;
  const start = lineStart(source, entry.start);
  if (node?.isFlow || source.slice(start, entry.start).trim()) {
    const next = node?.entries[node.entries.indexOf(entry) + 1];
    return { start: entry.start, end: next?.start ?? entry.end, text: '' };
  }
  const lines = { start, end: lineEnd(source, entry.end) };
  return { ...lines, text: rescueComments({ ...layout, eol }, lines, indentAt(source, entry.start)) };
}

function mergeUnknownKey(work: Work, maps: Places, key: string, name: string): void {
  const [merged, loser, base] = [maps.merged, maps.loser, maps.base].map((map) => childAt(map, key));
  if (isSame(loser?.value, base?.value) || isSame(loser?.value, merged?.value)) return;
  if (merged?.node?.kind === 'map' && loser?.node?.kind === 'map') {
    visit(work, { merged, loser, base }, { keys: [] }, `${name}.`);
  } else if (!merged?.entry) {
    if (loser) work.edits.push(addition(work, maps.merged, entryText(work, maps.merged, key, loser)));
  } else if (!isSame(merged.value, base?.value)) {
    work.notes.push(describeLoss(name, loser?.value));
  } else {
    const { entry } = merged;
    work.edits.push(
      loser ? { ...entry, text: entryText(work, maps.merged, key, loser) } : removal(work, maps.merged, entry),
    );
  }
}

function visit(work: Work, places: Places, known: KnownKeys, prefix: string): void {
  if (places.loser.node?.kind === 'list') {
    const [inMerged, inBase] = [itemFinder(places.merged, known), itemFinder(places.base, known)];
    const seen = new Set<Place>();
    for (const loser of itemsAt(places.loser)) {
      const merged = inMerged(loser);
      if (merged?.node?.kind !== 'map' || seen.has(merged)) continue;
      seen.add(merged);
      visit(work, { merged, loser, base: inBase(loser) }, known, prefix);
    }
    return;
  }
  for (const key of new Set([...keysAt(places.loser), ...keysAt(places.base)])) {
    if (!known.keys.includes(key)) {
      mergeUnknownKey(work, places, key, prefix + key);
      continue;
    }
    const [merged, loser, base] = [places.merged, places.loser, places.base].map((map) => childAt(map, key));
    const inner = known.inner?.[key];
    if (inner && loser && merged && merged.node?.kind === loser.node?.kind) {
      visit(work, { merged, loser, base }, inner, `${prefix}${key}.`);
    }
  }
}

/** Where both sides set a key differently, the winner's value stays and the loser's is added to `notes`. */
export function withUnknownKeys(
  files: { merged: MarkdownFile; loser: MarkdownFile; base: MarkdownFile },
  known: KnownKeys,
  notes: string[],
): MarkdownFile {
  const parts = withFrontmatter(files.merged.parts);
  const work: Work = { edits: [], notes, eol: parts.eol };
  visit(work, { merged: rootOf(files.merged), loser: rootOf(files.loser), base: rootOf(files.base) }, known, '');
  if (work.edits.length === 0) return files.merged;
  return new MarkdownFile(joinFile({ ...parts, yaml: splice(parts.yaml, work.edits) }));
}

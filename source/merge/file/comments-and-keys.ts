import { isMap, MarkdownFile } from '../../format/frontmatter/document.ts';
import { formatInline } from '../../format/frontmatter/format.ts';
import {
  type Layout,
  type LayoutEntry,
  type LayoutNode,
  readLayout,
  type Span,
} from '../../format/frontmatter/layout.ts';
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

// Finds the same key or list item in several versions of a frontmatter.

/** A value with where it stands. The root has no `entry`. */
type Place = { layout: Layout; value: unknown; node: LayoutNode | undefined; entry?: LayoutEntry };

function rootOf(file: MarkdownFile): Place {
  const layout = readLayout(file.parts.yaml);
  return { layout, value: file.values, node: layout.root };
}

function childAt(place: Place | undefined, key: string): Place | undefined {
  const entry = place?.node?.entries.find((each) => each.key === key);
  if (!place || !entry || !isMap(place.value)) return undefined;
  return { layout: place.layout, value: place.value[key], node: entry.value, entry };
}

function keysAt(place: Place | undefined): string[] {
  return place?.node?.entries.flatMap(({ key }) => key ?? []) ?? [];
}

function itemsAt(place: Place | undefined): Place[] {
  if (place?.node?.kind !== 'list' || !Array.isArray(place.value)) return [];
  const { layout, value } = place;
  return place.node.entries.map((entry, index) => ({ layout, value: value[index], node: entry.value, entry }));
}

/** Gives a function that finds an item's counterpart in `list`. */
function itemFinder(list: Place | undefined, known: KnownKeys): (item: Place) => Place | undefined {
  const items = itemsAt(list);
  const finders = (known.identity ?? []).map((keys) => {
    const identify = ({ value }: Place): string =>
      JSON.stringify(isMap(value) ? keys.map((key) => value[key]) : [value]);
    const index = new Map(items.map((item) => [identify(item), item]));
    return (item: Place) => index.get(identify(item));
  });
  return (item) => finders.map((find) => find(item)).find(Boolean);
}

// Carries the YAML comments that the losing side added or removed into the merged file, each beside its key.

/** The position of one key or item in the losing side's file, and in the merged file. */
type Pair = { from: Span; to: Span };
type Comment = Span & { text: string; isOwnLine: boolean };

function pairsOf(loser: Place, merged: Place | undefined, known: KnownKeys = { keys: [] }): Pair[] {
  if (!merged) return [];
  const findItem = itemFinder(merged, known);
  return [
    ...(loser.entry && merged.entry ? [{ from: loser.entry, to: merged.entry }] : []),
    ...itemsAt(loser).flatMap((item) => pairsOf(item, findItem(item), known)),
    ...keysAt(loser).flatMap((key) => {
      const child = childAt(loser, key);
      return child ? pairsOf(child, childAt(merged, key), known.inner?.[key]) : [];
    }),
  ];
}

/** The layout lists only comments inside the root value. Before and after that, every # starts a comment. */
function commentSpans({ source, root, comments }: Layout): Span[] {
  const between = (from: number, to: number): Span[] =>
    [...source.slice(from, to).matchAll(/#[^\n]*/g)].map(({ 0: text, index }) => ({
      start: from + index,
      end: from + index + text.length,
    }));
  const { start = 0, end = 0 } = root ?? {};
  const inside = comments.filter((comment) => comment.start >= start && comment.start < end);
  return [...between(0, start), ...inside, ...between(end, source.length)];
}

/** A comment's key is its text and a count, so that equal comments stay apart. */
function commentsOf(layout: Layout): Map<string, Comment> {
  const { source } = layout;
  const counts = new Map<string, number>();
  return new Map(
    commentSpans(layout).map(({ start, end }) => {
      const text = source.slice(start, end).trimEnd();
      counts.set(text, (counts.get(text) ?? 0) + 1);
      const isOwnLine = !source.slice(lineStart(source, start), start).trim();
      return [`${counts.get(text)}${text}`, { start, end: start + text.length, text, isOwnLine }];
    }),
  );
}

function removeComment(source: string, { start, end, isOwnLine }: Comment): Edit {
  if (isOwnLine) return { start: lineStart(source, start), end: lineEnd(source, start), text: '' };
  return { start: source.slice(0, start).trimEnd().length, end, text: '' };
}

function addComment(comment: Comment, loser: Layout, source: string, pairs: Pair[], eol: string): Edit {
  const line = lineStart(loser.source, comment.start);
  const pair =
    pairs.find(({ from }) => from.start >= line && from.start < comment.start) ??
    (comment.isOwnLine ? pairs.find(({ from }) => from.start > comment.start) : undefined) ??
    pairs.findLast(({ from }) => from.start < comment.start && from.end > line);
  if (!pair) return insertion(source.length, comment.text + eol);
  const start = lineStart(source, pair.to.start);
  const target = source.slice(start, lineEnd(source, start)).trimEnd();
  const endsOnItsLine = pair.to.end <= start + target.length || /^[\s-]*[\w-]+:( [\w-]+)?$/.test(target);
  if (!comment.isOwnLine && endsOnItsLine && !target.includes('#')) {
    return insertion(start + target.length, ` ${comment.text}`);
  }
  return insertion(start, `${/^ */.exec(target)?.[0]}${comment.text}${eol}`);
}

export function withComments(
  files: { merged: MarkdownFile; winner: MarkdownFile; loser: MarkdownFile; base: MarkdownFile },
  known: KnownKeys,
): MarkdownFile {
  const parts = withFrontmatter(files.merged.parts);
  const merged = rootOf(files.merged);
  const [present, inBase] = [commentsOf(merged.layout), commentsOf(rootOf(files.base).layout)];
  const sides = [files.loser, files.winner].map(rootOf).map((root) => ({ root, comments: commentsOf(root.layout) }));
  const isRemoved = (key: string): boolean => inBase.has(key) && sides.some(({ comments }) => !comments.has(key));

  const edits = [...present].filter(([key]) => isRemoved(key)).map(([, comment]) => removeComment(parts.yaml, comment));
  // The winner's comments can be missing too, if they stood inside an unknown key that the loser changed.
  for (const { root, comments } of sides) {
    const missing = [...comments].filter(([key]) => !present.has(key) && !isRemoved(key));
    const pairs = missing.length > 0 ? pairsOf(root, merged, known) : [];
    for (const [key, comment] of missing) {
      present.set(key, comment);
      edits.push(addComment(comment, root.layout, parts.yaml, pairs, parts.eol));
    }
  }
  if (edits.length === 0) return files.merged;
  return new MarkdownFile(joinFile({ ...parts, yaml: splice(parts.yaml, edits) }));
}

// Copies the losing side's changes to keys that agboard doesn't know into the merged file, as they were typed.

type Places = { merged: Place; loser: Place; base: Place | undefined };
type Work = { edits: Edit[]; notes: string[]; eol: string };

/** The losing side's `key: value`, indented or inlined to fit into `map`. */
function entryText({ eol }: Work, map: Place, key: string, { layout, entry, value }: Place): string {
  const typed = layout.source.slice(entry?.start, entry?.end);
  if (map.node?.isFlow) return /[\n,#]/.test(typed) ? formatInline({ [key]: value }).slice(1, -1) : typed;
  const oldIndent = new RegExp(`\\r?\\n {0,${indentAt(layout.source, entry?.start ?? 0).length}}`, 'g');
  return typed.replace(oldIndent, eol + indentAt(map.layout.source, map.node?.start ?? 0));
}

function addKey({ eol }: Work, { layout: { source }, node }: Place, text: string): Edit {
  if (!node) return insertion(source.length, text + eol);
  const last = node.entries.at(-1);
  if (node.isFlow) return last ? insertion(last.end, `, ${text}`) : insertion(node.start + 1, `${text}, `);
  return insertion(lineEnd(source, node.end), indentAt(source, node.start) + text + eol);
}

function removeKey({ eol }: Work, { layout, node }: Place, entry: LayoutEntry): Edit {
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
    if (loser) work.edits.push(addKey(work, maps.merged, entryText(work, maps.merged, key, loser)));
  } else if (!isSame(merged.value, base?.value)) {
    work.notes.push(describeLoss(name, loser?.value));
  } else {
    const { entry } = merged;
    work.edits.push(
      loser ? { ...entry, text: entryText(work, maps.merged, key, loser) } : removeKey(work, maps.merged, entry),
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

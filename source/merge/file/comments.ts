// Carries the YAML comments that the losing side added or removed into the merged file, each beside its key.
import { MarkdownFile } from '../../format/frontmatter/document.ts';
import type { Layout, Span } from '../../format/frontmatter/layout.ts';
import { type Edit, insertion, lineEnd, lineStart, splice } from '../../format/frontmatter/splice.ts';
import { joinFile, withFrontmatter } from '../../format/frontmatter/split.ts';
import type { KnownKeys } from './kinds.ts';
import { childAt, itemFinder, itemsAt, keysAt, type Place, rootOf } from './places.ts';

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

function removal(source: string, { start, end, isOwnLine }: Comment): Edit {
  if (isOwnLine) return { start: lineStart(source, start), end: lineEnd(source, start), text: '' };
  return { start: source.slice(0, start).trimEnd().length, end, text: '' };
}

function addition(comment: Comment, loser: Layout, source: string, pairs: Pair[], eol: string): Edit {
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

  const edits = [...present].filter(([key]) => isRemoved(key)).map(([, comment]) => removal(parts.yaml, comment));
  // The winner's comments can be missing too, if they stood inside an unknown key that the loser changed.
  for (const { root, comments } of sides) {
    const missing = [...comments].filter(([key]) => !present.has(key) && !isRemoved(key));
    const pairs = missing.length > 0 ? pairsOf(root, merged, known) : [];
    for (const [key, comment] of missing) {
      present.set(key, comment);
      edits.push(addition(comment, root.layout, parts.yaml, pairs, parts.eol));
    }
  }
  if (edits.length === 0) return files.merged;
  return new MarkdownFile(joinFile({ ...parts, yaml: splice(parts.yaml, edits) }));
}

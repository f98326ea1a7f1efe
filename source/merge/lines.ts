// A three-way merge by lines. Unlike git's, it lets changes to neighbouring lines pass.
import { diffIndices } from 'node-diff3';

export type Texts = { base: string; ours: string; theirs: string };
export type MergedText = { text: string; isClean: boolean };
export type Clashes = 'mark' | 'keep-both';
type Side = 'ours' | 'theirs';

/** One side's `lines` in place of the base's from `start` up to `end`. */
type Hunk = { side: Side; start: number; end: number; lines: string[] };
type Region = { start: number; end: number; hunks: Hunk[] };

const linesOf = (text: string): string[] => (text ? text.split('\n') : []);
const hasWords = (line: string): boolean => /[\p{L}\p{N}]/u.test(line);
const holds = (outer: string[], inner: string[]): boolean =>
  `\n${outer.join('\n')}\n`.includes(`\n${inner.join('\n')}\n`);

export function withMarkers(ours: string[], theirs: string[]): string[] {
  return ['<<<<<<< ours', ...ours, '=======', ...theirs, '>>>>>>> theirs'];
}

function hunksOf(side: Side, base: string[], text: string): Hunk[] {
  return diffIndices(base, linesOf(text)).map(({ buffer1: [start, length], buffer2Content: lines }) => ({
    side,
    start,
    end: start + length,
    lines,
  }));
}

/**
 * Drops an insertion that the other side's adjoining change contains, as after a cherry-pick, so its lines appear once.
 */
function withoutEchoes(hunks: Hunk[], others: Hunk[]): Hunk[] {
  const changes = others.filter(({ start, end }) => start < end);
  const touching = new Map(changes.flatMap((hunk) => [hunk.start, hunk.end].map((edge) => [edge, hunk.lines])));
  return hunks.filter(
    ({ start, end, lines }) => start < end || !lines.some(hasWords) || !holds(touching.get(start) ?? [], lines),
  );
}

/** Joins two insertions. Opening lines that they share appear once, unless that would split a code block. */
function oneAfterTheOther(first: string[], second: string[]): string[] {
  let shared = 0;
  let isCode = false;
  for (const [index, line] of first.entries()) {
    if (line !== second[index]) break;
    const isFence = /^\s*(```|~~~)/.test(line);
    if (isFence) isCode = !isCode;
    if (!isCode && (isFence || hasWords(line))) shared = index + 1;
  }
  return first.concat(second.slice(shared));
}

/** Groups the hunks that change the same lines, or that insert at the same place. */
function regionsOf(hunks: Hunk[]): Region[] {
  const regions: Region[] = [];
  for (const hunk of hunks.toSorted((left, right) => left.start - right.start || left.end - right.end)) {
    const last = regions.at(-1);
    if (last && (hunk.start < last.end || hunk.end === last.start)) {
      last.end = Math.max(last.end, hunk.end);
      last.hunks.push(hunk);
    } else regions.push({ start: hunk.start, end: hunk.end, hunks: [hunk] });
  }
  return regions;
}

function versionOf(side: Side, base: string[], { start, end, hunks }: Region): string[] {
  let at = start;
  const pieces = hunks
    .filter((hunk) => hunk.side === side)
    .map((hunk) => {
      const before = base.slice(at, hunk.start);
      at = hunk.end;
      return before.concat(hunk.lines);
    });
  return pieces.flat().concat(base.slice(at, end));
}

/** Undefined if the two sides clash. */
function mergeRegion(region: Region, ours: string[], theirs: string[], first: Side | undefined): string[] | undefined {
  if (region.hunks.length === 1) return region.hunks[0]?.lines;
  if (ours.length === theirs.length && holds(ours, theirs)) return ours;
  if (region.start < region.end || !first) return undefined;
  if (holds(ours, theirs)) return ours;
  if (holds(theirs, ours)) return theirs;
  return first === 'ours' ? oneAfterTheOther(ours, theirs) : oneAfterTheOther(theirs, ours);
}

/** Both sides' lines for a clash, beginning with the side `first`. A line that both wrote appears once. */
function bothVersions({ hunks }: Region, first: Side): string[] {
  const leading = hunks.flatMap(({ side, lines }) => (side === first ? lines : []));
  const following = hunks.flatMap(({ side, lines }) => (side === first ? [] : lines));
  return diffIndices(leading, following).reduceRight(
    (lines, { buffer1: [start, length], buffer2Content }) =>
      lines.slice(0, start + length).concat(buffer2Content, lines.slice(start + length)),
    leading,
  );
}

/**
 * If both sides insert at one place, `first` names the side whose lines go first. Without `first`, that is a clash.
 * A clash makes the result unclean, and stands between conflict markers or, with `keep-both`, as plain lines.
 */
export function mergeLines(texts: Texts, first?: Side, clashes: Clashes = 'mark'): MergedText {
  const base = linesOf(texts.base);
  const pieces: string[][] = [];
  let at = 0;
  let isClean = true;
  const [ourHunks, theirHunks] = [hunksOf('ours', base, texts.ours), hunksOf('theirs', base, texts.theirs)];
  for (const region of regionsOf([...withoutEchoes(ourHunks, theirHunks), ...withoutEchoes(theirHunks, ourHunks)])) {
    const [ours, theirs] = [versionOf('ours', base, region), versionOf('theirs', base, region)];
    const merged = mergeRegion(region, ours, theirs, first);
    isClean &&= merged !== undefined;
    const lines = merged ?? (clashes === 'mark' ? withMarkers(ours, theirs) : bothVersions(region, first ?? 'ours'));
    pieces.push(base.slice(at, region.start), lines);
    at = region.end;
  }
  return { text: pieces.flat().concat(base.slice(at)).join('\n'), isClean };
}

/** For saving a form, where nobody can settle a clash: both versions stay, theirs and then mine. */
export function mergeText(base: string, theirs: string, mine: string): string {
  return mergeLines({ base, ours: mine, theirs }, 'theirs', 'keep-both').text;
}

/** The lines that two texts begin with alike, which can stand in for a base that they lack. */
export function commonStart(ours: string, theirs: string): string {
  const [left, right] = [linesOf(ours), linesOf(theirs)];
  const differing = left.findIndex((line, index) => line !== right[index]);
  return differing === -1 ? ours : left.slice(0, differing).join('\n');
}

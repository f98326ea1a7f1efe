import { MarkdownFile } from '../../format/frontmatter/document.ts';
import { FileFault, ifReadable } from '../../format/frontmatter/fault.ts';
import { checkConflictMarkers } from '../../format/frontmatter/markdown-lines.ts';
import { joinFile, withBody } from '../../format/frontmatter/split.ts';
import { readTask } from '../../format/read.ts';
import { type HistoryEntry, TWO_VERSIONS_MARK } from '../../model/task.ts';
import { compareText } from '../../model/time.ts';
import { isSame } from '../keys/values.ts';
import { type Clashes, commonStart, type MergedText, mergeLines, type Texts, withMarkers } from '../lines.ts';
import { withComments, withUnknownKeys } from './comments-and-keys.ts';
import { isTaskFile, type Kind, withKindOf } from './kinds.ts';

/** `file` is like `tasks/12/TASK.md`. `base` is empty or undefined when both sides added the file. */
type FileVersions = {
  file: string;
  base: string | undefined;
  ours: string;
  theirs: string;
  /** A sync has nobody to settle a clash in the body, so both versions stay. `theirs` is the remote's side. */
  isSync?: boolean | undefined;
  clashes?: Clashes;
};

/** If not `isClean`, `conflict` says why, and `text` has conflict markers or, with `keep-both`, both sides' lines. */
export type MergedFile = MergedText & { conflict?: 'same-lines' | 'different-tasks' | 'unreadable' };

export function hasMarkers(text: string): boolean {
  return ifReadable(() => checkConflictMarkers(text).length > 0) ?? true;
}

/** Reads the `uid` even from a broken file, so that a typing error doesn't make the file another task. */
export function uidOf(text: string): string | undefined {
  const values = ifReadable(() => new MarkdownFile(text).values);
  const uid = values ? values.uid : /^uid: *["']?([^\s"']+)/m.exec(text)?.[1];
  return typeof uid === 'string' && uid ? uid : undefined;
}

function replaceBody({ parts, body: old }: MarkdownFile, body: string): string {
  if (body === old) return joinFile(parts);
  return joinFile(parts.close ? withBody(parts, body) : { ...parts, rest: `${body}\n`.replaceAll('\n', parts.eol) });
}

function withTwoVersionsNote(body: string): MergedText {
  const note = `${TWO_VERSIONS_MARK} Two clones changed the same lines, and both versions are above. Keep the right ones, and delete this line. -->`;
  return { text: body.includes(TWO_VERSIONS_MARK) ? body : `${body}\n\n${note}`, isClean: true };
}

function mergeByKeys<T>(kind: Kind<T>, texts: Texts, { isSync, clashes }: FileVersions): MergedFile {
  const load = (text: string): { text: string; file: MarkdownFile; value: T } => {
    const file = new MarkdownFile(text);
    return { text, file, value: kind.read(file) };
  };
  const [ours, theirs] = [load(texts.ours), load(texts.theirs)];
  const baseFile = ifReadable(() => new MarkdownFile(texts.base));
  const base = texts.base && baseFile ? ifReadable(() => kind.read(baseFile)) : undefined;
  const lead =
    isSync && kind.isRemoteFirst(base ?? kind.blank, ours.value, theirs.value)
      ? -1
      : compareText(kind.lastChange(ours.value), kind.lastChange(theirs.value)) || compareText(ours.text, theirs.text);
  const [winner, loser] = lead > 0 ? [ours, theirs] : [theirs, ours];

  const bodies = { ours: ours.file.body, theirs: theirs.file.body };
  const baseBody = texts.base && baseFile ? baseFile.body : commonStart(bodies.ours, bodies.theirs);
  const lines = mergeLines(
    { ...bodies, base: baseBody },
    loser === ours ? 'ours' : 'theirs',
    isSync ? 'keep-both' : clashes,
  );
  const body = isSync && !lines.isClean ? withTwoVersionsNote(lines.text) : lines;

  // The merged keys are spliced into the winner's file. A body with conflict markers is added last, since such a file
  // can't be parsed.
  const host = body.isClean ? new MarkdownFile(replaceBody(winner.file, body.text)) : winner.file;
  const { value, notes } = kind.merge({ base: base ?? kind.blank, winner: winner.value, loser: loser.value });
  const rendered = new MarkdownFile(kind.render(value, host));
  const files = { winner: winner.file, loser: loser.file, base: baseFile ?? new MarkdownFile('') };
  const withKeys = withUnknownKeys({ ...files, merged: rendered }, kind.known, notes);
  const merged = withComments({ ...files, merged: withKeys }, kind.known);
  if (!isSame(kind.read(merged), kind.read(rendered)) || !isSame(merged.values, withKeys.values)) {
    throw new FileFault("The YAML can't take the other side's comments and keys.");
  }
  const text = notes.length > 0 ? kind.record(notes, merged) : joinFile(merged.parts);
  if (body.isClean) return { text, isClean: true };
  return { text: replaceBody(new MarkdownFile(text), body.text), isClean: false, conflict: 'same-lines' };
}

/** For texts that are known to be versions of one task, epic or board. */
export function mergeVersions(versions: FileVersions): MergedFile {
  const { file, base = '', ours, theirs } = versions;
  if (ours === theirs || theirs === base) return { text: ours, isClean: true };
  if (ours === base) return { text: theirs, isClean: true };
  const byKeys = ifReadable(() => withKindOf(file, (kind) => mergeByKeys(kind, { base, ours, theirs }, versions)));
  if (byKeys) return byKeys;
  const byLines = mergeLines({ base, ours, theirs });
  return byLines.isClean ? byLines : { ...byLines, conflict: 'unreadable' };
}

/** A three-way merge of one board file. Swapping the sides changes nothing but the order within conflict markers. */
export function mergeBoardFile(versions: FileVersions): MergedFile {
  const { file, base, ours, theirs } = versions;
  if (!isTaskFile(file) || ours === theirs || ours === base || theirs === base) return mergeVersions(versions);
  const uid = uidOf(ours);
  const sharesBase = Boolean(base) && uidOf(base ?? '') === uid;
  if (uid === uidOf(theirs) && (uid || sharesBase)) {
    return mergeVersions({ ...versions, base: sharesBase ? base : undefined });
  }
  const whole = (text: string): string[] => [text.replace(/\n$/, '')];
  return {
    text: `${withMarkers(whole(ours), whole(theirs)).join('\n')}\n`,
    isClean: false,
    conflict: 'different-tasks',
  };
}

// Comparing and joining versions of a file when git has put an older one in place of a newer.

/** A version of a file. A task's `history` shows which versions it descends from; for other files it is empty. */
export type Dated = { text: string; history: HistoryEntry[] };

export function dated(file: string, text: string): Dated {
  const history = isTaskFile(file) ? ifReadable(() => readTask(0, new MarkdownFile(text)).task.history) : undefined;
  return { text, history: history ?? [] };
}

function includesAll(outer: Dated, inner: Dated, identify: (entry: HistoryEntry) => string): boolean {
  const counts = new Map<string, number>();
  for (const key of outer.history.map(identify)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return inner.history.map(identify).every((key) => {
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    return left > 0;
  });
}

export const descendsFrom = (later: Dated, earlier: Dated): boolean =>
  includesAll(later, earlier, (entry) => JSON.stringify(entry));

/** Like `descendsFrom`, but allows for a person who corrected an entry's words in an editor. */
export const hasEventsOf = (later: Dated, earlier: Dated): boolean =>
  includesAll(later, earlier, ({ at, kind }) => `${at} ${kind}`);

/**
 * Merges `lost` into `current`. The base is the candidate with the longest history that both descend from. Where both
 * changed the same lines, both versions stay. Undefined if one of the two can't be read.
 */
export function withLostChanges(file: string, current: Dated, lost: Dated, candidates: Dated[]): string | undefined {
  const [base] = candidates
    .filter((each) => descendsFrom(current, each) && descendsFrom(lost, each))
    .sort((left, right) => right.history.length - left.history.length);
  const merged = mergeVersions({ file, base: base?.text, ours: current.text, theirs: lost.text, clashes: 'keep-both' });
  return merged.conflict === 'unreadable' ? undefined : merged.text;
}

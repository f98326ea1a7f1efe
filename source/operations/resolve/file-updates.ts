// What each file needs to match the merged board, without losing what was edited since git stopped.

import { isContentOf, readTexts } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import { git, gitRecords } from '../../git/run.ts';
import type { Conflict, Renumbering, ResultFile } from '../../merge/board/merge-boards.ts';
import { followIds } from '../../merge/board/references.ts';
import { type Blob, isMainFile, type TextOf, type Tree, taskIdIn } from '../../merge/board/snapshots.ts';
import { hasMarkers, mergeVersions, uidOf } from '../../merge/file/merge-file.ts';
import {
  fingerprintOf,
  keepCopy,
  putWorkingFile,
  readWorkingFile,
  removeWorkingFile,
} from '../../store/working-files.ts';
import type { Writer } from '../../store/writing/atomic.ts';
import { untrackedFiles } from '../versioning/ignored-files.ts';

/** The index and the working files of the stopped merge. */
export type CheckoutState = {
  /** The files as git wrote them when it stopped. Where it kept no such tree, the staged ones. */
  leftByGit: Tree;
  staged: Tree;
  unmerged: ReadonlySet<string>;
  /** Files that git finds changed since they were staged. */
  modified: ReadonlySet<string>;
  /** Files that were in conflict, and have been staged since. */
  stagedByHand: ReadonlySet<string>;
  /** The boards that were merged. */
  sides: Tree[];
  textOf: TextOf;
};

export type FileUpdate = {
  file: string;
  /** The fingerprint of what the file holds now. */
  before: string;
  /** What to stage. Undefined removes the file. */
  target: ResultFile | undefined;
  /** What the working file holds instead: the target with the uncommitted edits. */
  unstaged?: string;
  /** Set when what the file holds is in no commit and will be overwritten, so that a copy is kept. Says who wrote it. */
  overwrites?: 'git-output' | 'user-edit';
};

function isAlready(target: ResultFile | undefined, blob: Blob | undefined): boolean {
  return target?.blob ? target.blob.oid === blob?.oid : isContentOf(blob, target?.text);
}

function isAsGitLeftIt(
  { leftByGit, staged, modified, sides, textOf }: CheckoutState,
  file: string,
  content: Buffer,
): boolean {
  const blob = leftByGit.get(file);
  // A filter, such as autocrlf or LFS, makes a file differ from its blob.
  if (blob) return isContentOf(blob, content) || (!modified.has(file) && blob.oid === staged.get(file)?.oid);
  // Without git's own version to compare with, the file counts as unedited if each line is a marker or comes from a
  // side.
  const known = new Set(sides.flatMap((tree) => textOf(tree.get(file))?.split('\n') ?? []));
  const text = `${content}`;
  return hasMarkers(text) && text.split('\n').every((line) => known.has(line) || /^([<|=>])\1{6}/.test(line));
}

/** Carries over what someone edited after git stopped. Undefined if the edits can't be combined with the merge. */
function keepEdits(checkout: CheckoutState, update: FileUpdate, edited: string): FileUpdate | undefined {
  const { file, target } = update;
  if (target?.text === undefined || uidOf(edited) !== uidOf(target.text)) return undefined;
  const leftByGit = checkout.textOf(checkout.leftByGit.get(file));
  if (
    leftByGit === undefined ||
    hasMarkers(leftByGit) ||
    checkout.unmerged.has(file) ||
    uidOf(leftByGit) !== uidOf(edited)
  ) {
    if (!hasMarkers(edited)) return { ...update, target: { text: edited } };
    return target.conflict && leftByGit !== undefined ? { ...update, target: { ...target, text: edited } } : undefined;
  }
  if (target.conflict) return undefined;
  const merged = mergeVersions({ file, base: leftByGit, ours: edited, theirs: target.text });
  return merged.isClean ? { ...update, unstaged: merged.text } : undefined;
}

/** The update that brings one file to `target`, or undefined if it needs none. */
export function updateFor(
  read: (file: string) => Buffer | undefined,
  checkout: CheckoutState,
  file: string,
  target: ResultFile | undefined,
): FileUpdate | undefined {
  const { leftByGit, staged, unmerged, sides } = checkout;
  const isSettled = !unmerged.has(file);
  // The file is already as it should be, after git's merge or an earlier `resolve`.
  if (isSettled && !target?.conflict && [leftByGit, staged].some((tree) => isAlready(target, tree.get(file))))
    return undefined;
  if (isSettled && target?.conflict && checkout.stagedByHand.has(file)) return undefined;

  const old = read(file);
  const update = { file, before: fingerprintOf(old), target };
  if (!old || (!isSettled && sides.some((tree) => isContentOf(tree.get(file), old)))) return update;
  if (isAsGitLeftIt(checkout, file, old)) return { ...update, overwrites: 'git-output' };
  const kept = isMainFile(file) ? keepEdits(checkout, update, `${old}`) : undefined;
  if (!kept) return { ...update, overwrites: 'user-edit' };
  return isSettled && isAlready(kept.target, staged.get(file)) ? undefined : kept;
}

// Changes the working folder and the index, with one git process for each kind of change.

function indexLines(prefix: string, file: string, stages: Array<Blob | undefined>, hashLength: number): string {
  const entries = stages.flatMap((blob, stage) => (blob ? `${blob.mode} ${blob.oid} ${stage}` : []));
  return [`0 ${'0'.repeat(hashLength)}`, ...entries].map((entry) => `${entry}\t${prefix}${file}\0`).join('');
}

/** By git's stage number. Stage 0 is the merged file, which a conflict lacks. */
const stagesOf = ({ stages: { base, ours, theirs } }: Conflict): Array<Blob | undefined> => [
  undefined,
  base,
  ours,
  theirs,
];

/**
 * Keeps a copy of content that is in no commit and about to be overwritten. Gives the copy's path if a person wrote
 * that content.
 */
function copyIfOverwritten(
  root: string,
  { file, before, target, unstaged, overwrites }: FileUpdate,
): string | undefined {
  const content = readWorkingFile(root, file);
  const now = fingerprintOf(content);
  if (!content || (now === before && !overwrites)) return undefined;
  const isWritten = isContentOf(target?.blob, content) || [target?.text, unstaged].includes(`${content}`);
  if (now !== before && isWritten) return undefined;
  const copy = keepCopy(root, file, content);
  return now !== before || overwrites === 'user-edit' ? copy : undefined;
}

/** Safe to run again. Gives the paths of the copies that it kept of edited files. */
export async function applyUpdates(
  { root, prefix, hashLength }: Repository,
  writer: Writer,
  updates: FileUpdate[],
): Promise<string[]> {
  const copies = updates.flatMap((update) => copyIfOverwritten(root, update) ?? []);
  const send = async (args: string[], lines: string[]): Promise<void> => {
    if (lines.length > 0) await git(root, args, { input: lines.join('') });
  };
  const setEntries = (entries: Array<[string, Array<Blob | undefined>]>): Promise<void> =>
    send(
      ['update-index', '-z', '--index-info'],
      entries.map(([file, stages]) => indexLines(prefix, file, stages, hashLength)),
    );
  const names = (chosen: FileUpdate[]): string[] => chosen.map(({ file }) => `${file}\0`);

  for (const { file, target } of updates) {
    if (target?.text !== undefined) putWorkingFile(writer, file, target.text, readWorkingFile(root, file));
  }
  const texts = updates.filter(({ target }) => target?.text !== undefined);
  await send(['update-index', '--add', '-z', '--stdin'], names(texts.filter(({ target }) => !target?.conflict)));
  for (const { file, target, unstaged } of texts) {
    if (unstaged !== undefined) putWorkingFile(writer, file, unstaged, Buffer.from(target?.text ?? ''));
  }

  // Git writes the attachments itself, so that modes and filters such as LFS apply.
  const others = updates.filter(({ target }) => target?.text === undefined);
  await setEntries(others.map(({ file, target }) => [file, [target?.blob]]));
  await send(['checkout-index', '--force', '--index', '-z', '--stdin'], names(others.filter(({ target }) => target)));
  for (const { file, target } of others) if (!target) removeWorkingFile(writer, file);

  await setEntries(
    updates.flatMap(({ file, target }) => (target?.conflict ? [[file, stagesOf(target.conflict)]] : [])),
  );
  return copies;
}

// Uncommitted files refer to HEAD's tasks by their old IDs, so their references and attachments are renumbered too.

/** A file gets a new text, or moves. `before` is the fingerprint of what it holds until then. */
export type UncommittedChange = { file: string; before: string; text?: string; movesTo?: string };

export async function changesToUncommittedWork(
  repository: Repository,
  { staged, unmerged }: CheckoutState,
  renumbered: Renumbering[],
): Promise<UncommittedChange[]> {
  const newIds = new Map(renumbered.filter(({ isOurs }) => isOurs).map(({ from, to }) => [from, to]));
  if (newIds.size === 0) return [];
  const { root } = repository;
  const [modified, { visible, hidden }] = await Promise.all([
    gitRecords(root, ['ls-files', '-z', '--modified']),
    untrackedFiles(root),
  ]);
  const files = [...modified, ...visible, ...hidden].filter((file) => !unmerged.has(file));
  const stagedBlobs = files.filter(isMainFile).map((file) => staged.get(file));
  const textOf = await readTexts(repository, stagedBlobs);
  return files.flatMap((file): UncommittedChange[] => {
    const bytes = readWorkingFile(root, file);
    if (!bytes) return [];
    const before = fingerprintOf(bytes);
    if (isMainFile(file)) {
      const text = followIds(file, `${bytes}`, newIds, textOf(staged.get(file)));
      return text === `${bytes}` ? [] : [{ file, before, text }];
    }
    const newId = newIds.get(taskIdIn(file) ?? 0);
    return newId && !staged.has(file) ? [{ file, before, movesTo: file.replace(/\d+/, String(newId)) }] : [];
  });
}

/** Safe to run again: a file that no longer matches `before` is skipped. */
export function applyToUncommittedWork(writer: Writer, changes: UncommittedChange[]): void {
  for (const { file, before, text, movesTo } of changes) {
    const bytes = readWorkingFile(writer.root, file);
    if (!bytes || fingerprintOf(bytes) !== before) continue;
    if (text !== undefined) putWorkingFile(writer, file, text, bytes);
    if (movesTo === undefined) continue;
    putWorkingFile(writer, movesTo, bytes, readWorkingFile(writer.root, movesTo));
    removeWorkingFile(writer, file);
  }
}

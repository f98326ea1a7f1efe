// What each file needs to match the merged board, without losing what was edited since git stopped.

import { isContentOf } from '../../git/objects.ts';
import type { ResultFile } from '../../merge/board/merge-boards.ts';
import { type Blob, isMainFile, type TextOf, type Tree } from '../../merge/board/snapshots.ts';
import { hasMarkers, mergeVersions, uidOf } from '../../merge/file/merge-file.ts';
import { fingerprintOf } from '../../store/working-files.ts';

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

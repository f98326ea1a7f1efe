// What each file needs to match a plan, without losing what was edited since git stopped.

import { isContentOf } from '../../git/objects.ts';
import type { PlannedFile } from '../../merge/board/merge-boards.ts';
import { type Blob, isMainFile, type TextOf, type Tree } from '../../merge/board/snapshots.ts';
import { hasMarkers, mergeVersions, uidOf } from '../../merge/file/merge-file.ts';
import { readWorkingFile } from '../../store/working-files.ts';

export type Situation = {
  /** The files as git left them, as far as it says. */
  made: Tree;
  staged: Tree;
  unmerged: ReadonlySet<string>;
  /** Files that git finds changed since they were staged. */
  modified: ReadonlySet<string>;
  /** Files that were in conflict, and have been staged since. */
  chosen: ReadonlySet<string>;
  /** The boards that were merged. */
  sides: Tree[];
  textOf: TextOf;
};

export type Step = {
  file: string;
  /** What the file holds now. */
  old: Buffer | undefined;
  /** What to stage. Undefined removes the file. */
  target: PlannedFile | undefined;
  /** What the working file holds instead: the target with the uncommitted edits. */
  unstaged?: string;
  /** `old` is in no commit and is about to go: because git wrote it, or although someone edited it. */
  loses?: 'made' | 'edited';
};

function isAlready(target: PlannedFile | undefined, blob: Blob | undefined): boolean {
  return target?.blob ? target.blob.oid === blob?.oid : isContentOf(blob, target?.text);
}

function isAsGitLeftIt({ made, staged, modified, sides, textOf }: Situation, file: string, content: Buffer): boolean {
  const blob = made.get(file);
  // A filter, such as autocrlf or LFS, makes a file differ from its blob.
  if (blob) return isContentOf(blob, content) || (!modified.has(file) && blob.oid === staged.get(file)?.oid);
  // Git has kept no record of the markers that it wrote, so look for a line that someone has typed among them.
  const known = new Set(sides.flatMap((tree) => textOf(tree.get(file))?.split('\n') ?? []));
  const text = `${content}`;
  return hasMarkers(text) && text.split('\n').every((line) => known.has(line) || /^([<|=>])\1{6}/.test(line));
}

/** For a file that differs from what git made of it. Undefined if the plan must replace it all the same. */
function keepEdits(situation: Situation, step: Step, edited: string): Step | undefined {
  const { file, target } = step;
  if (target?.text === undefined || uidOf(edited) !== uidOf(target.text)) return undefined;
  const made = situation.textOf(situation.made.get(file));
  if (made === undefined || hasMarkers(made) || situation.unmerged.has(file) || uidOf(made) !== uidOf(edited)) {
    if (!hasMarkers(edited)) return { ...step, target: { text: edited } };
    return target.conflict && made !== undefined ? { ...step, target: { ...target, text: edited } } : undefined;
  }
  if (target.conflict) return undefined;
  const merged = mergeVersions({ file, base: made, ours: edited, theirs: target.text });
  return merged.isClean ? { ...step, unstaged: merged.text } : undefined;
}

/** Undefined if the file is right as it is. */
export function stepFor(
  root: string,
  situation: Situation,
  file: string,
  target: PlannedFile | undefined,
): Step | undefined {
  const { made, staged, unmerged, sides } = situation;
  const isSettled = !unmerged.has(file);
  // Git got it right, or an earlier run did, or someone has since chosen what to stage.
  if (isSettled && !target?.conflict && [made, staged].some((tree) => isAlready(target, tree.get(file))))
    return undefined;
  if (isSettled && target?.conflict && situation.chosen.has(file)) return undefined;

  const old = readWorkingFile(root, file);
  const step = { file, old, target };
  if (!old || (!isSettled && sides.some((tree) => isContentOf(tree.get(file), old)))) return step;
  if (isAsGitLeftIt(situation, file, old)) return { ...step, loses: 'made' };
  const kept = isMainFile(file) ? keepEdits(situation, step, `${old}`) : undefined;
  if (!kept) return { ...step, loses: 'edited' };
  return isSettled && isAlready(kept.target, staged.get(file)) ? undefined : kept;
}

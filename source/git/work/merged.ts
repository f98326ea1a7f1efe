// Finding work on the target, however it got there.
import { gitLine } from './ask.ts';
import { type Change, changesBetween, hasChange } from './trees.ts';

const COMMITS_SEARCHED = 50;
const FILES_FOLLOWED = 100;

/** The newest commit in `range` that has a line matching the regular expression. */
export async function commitWithLine(folder: string, range: string[], line: string): Promise<string | undefined> {
  return (await gitLine(folder, ['rev-list', '-1', '-E', `--grep=^${line}$`, ...range, '--'])) || undefined;
}

/** The first commit up to `tip` that holds all of the change: a merge, a rebase or a squash. */
export async function commitHolding(folder: string, change: Change, tip: string): Promise<string | undefined> {
  const files =
    tip === change.base ? [] : (await changesBetween(folder, change.base, change.tree)).map(({ file }) => file);
  if (files.length === 0) return undefined;
  const touching = await gitLine(folder, [
    ...['--literal-pathspecs', 'rev-list', '--first-parent', `-${COMMITS_SEARCHED}`, '--reverse'],
    ...[tip, `^${change.base}`, '--', ...(files.length > FILES_FOLLOWED ? [] : files)],
  ]);
  for (const commit of touching.split('\n').filter(Boolean)) {
    if (await hasChange(folder, commit, change)) return commit;
  }
  return undefined;
}

// Finding a branch's work on the target, however it got there.
import { askGit, gitRecords } from '../run.ts';
import { gitLine, isAncestor } from './ask.ts';

const COMMITS_SEARCHED = 50;
const FILES_FOLLOWED = 100;

/** The newest commit in `range` that has a line matching the regular expression. */
export async function commitWithLine(folder: string, range: string[], line: string): Promise<string | undefined> {
  return (await gitLine(folder, ['rev-list', '-1', '-E', `--grep=^${line}$`, ...range, '--'])) || undefined;
}

/** The branch's tip, unless it has only followed its target, which looks merged too. Its log tells the two apart. */
async function tipWithOwnCommits(folder: string, branch: string): Promise<string | undefined> {
  const log = await askGit(folder, [
    'log',
    '--walk-reflogs',
    '--no-show-signature',
    '--format=%H %gs',
    `refs/heads/${branch}`,
    '--',
  ]);
  return log && /^\w+ (commit|cherry-pick|revert|am)\b/m.test(log) ? log.split(' ', 1)[0] : undefined;
}

/** Merging `head` there would change nothing. Before 2.38 git can't tell, and only a true merge is recognised. */
async function contains(folder: string, commit: string, tree: string, head: string): Promise<boolean> {
  return (
    (await isAncestor(folder, head, commit)) ||
    (await askGit(folder, ['merge-tree', '--write-tree', commit, head])) === tree
  );
}

/** The first commit of the target that holds all of the branch's changes since `base`: a merge, a rebase or a squash. */
export async function commitHolding(
  folder: string,
  { branch, base, tip }: { branch: string; base: string; tip: string },
): Promise<string | undefined> {
  const head = tip === base ? undefined : await tipWithOwnCommits(folder, branch);
  if (!head) return undefined;
  const files = await gitRecords(folder, ['diff-tree', '-r', '-z', '--name-only', base, head]);
  if (files.length === 0) return undefined;
  const touching = await gitLine(folder, [
    ...['--literal-pathspecs', 'log', '--first-parent', '--no-show-signature', `-${COMMITS_SEARCHED}`, '--reverse'],
    ...['--format=%H %T', tip, `^${base}`, '--', ...(files.length > FILES_FOLLOWED ? [] : files)],
  ]);
  for (const row of touching.split('\n').filter(Boolean)) {
    const [commit = '', tree = ''] = row.split(' ');
    if (await contains(folder, commit, tree, head)) return commit;
  }
  return undefined;
}

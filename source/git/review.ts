// What reading a change needs of git, beside the patch itself.
import { gitRecords, runGit } from './run.ts';
import { makeCommit } from './work/ask.ts';

/**
 * The tree that work on `base` would be on top of the commit `onto`, with markers where the two clash. Undefined if git
 * can't tell: it is older than 2.38, or has cleared the tree away.
 */
export async function replayedTree(
  folder: string,
  work: { base: string; tree: string },
  onto: string,
): Promise<string | undefined> {
  if (work.base === onto) return (await runGit(folder, ['cat-file', '-e', work.tree])).isOk ? work.tree : undefined;
  const commit = await makeCommit(folder, work.tree, [work.base], 'Reviewed work').catch(() => undefined);
  const merged = commit && (await runGit(folder, ['merge-tree', '--write-tree', commit, onto]));
  return merged ? /^[0-9a-f]{40,64}/.exec(`${merged.stdout}`)?.[0] : undefined;
}

/** Those of the paths that the checkout's attributes mark as `linguist-generated`. */
export async function generatedPaths(checkout: string, paths: string[]): Promise<string[]> {
  const input = paths.join('\0');
  const records = await gitRecords(checkout, ['check-attr', '-z', '--stdin', 'linguist-generated'], { input }).catch(
    () => [],
  );
  return records.filter((_, index) => index % 3 === 0 && ['set', 'true'].includes(records[index + 2] ?? ''));
}

export async function fileInTree(folder: string, tree: string, path: string): Promise<string | undefined> {
  const { isOk, stdout } = await runGit(folder, ['cat-file', 'blob', `${tree}:${path}`]);
  return isOk ? `${stdout}` : undefined;
}

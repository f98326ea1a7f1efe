// What reading a change needs of git, beside the patch itself.
import { gitRecords, runGit } from './run.ts';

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

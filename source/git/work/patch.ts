// What reading a change needs of git.
import { git, gitRecords, runGit } from './ask.ts';

/** `added` and `removed` are null for a binary file. `from` is a renamed file's old path. */
export type ChangedFile = {
  path: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  added: number | null;
  removed: number | null;
  from?: string;
};

const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

// Plumbing, so that the user's settings for `git diff` change nothing and run nothing.
const DIFF = ['-c', 'core.quotePath=false', 'diff-tree', '-r', '-M', '--ignore-submodules=none'];

export async function changedFiles(folder: string, from: string, to: string): Promise<ChangedFile[]> {
  const records = await gitRecords(folder, [...DIFF, '-z', '--raw', '--numstat', from, to]);
  const files: ChangedFile[] = [];
  let at = 0;
  const next = (): string => records[at++] ?? '';
  while (records[at]?.startsWith(':')) {
    const status = STATUSES[next().split(' ')[4]?.[0] ?? ''] ?? 'modified';
    const renamed = status === 'renamed' && { from: next() };
    files.push({ path: next(), status, added: null, removed: null, ...renamed });
  }
  for (const file of files) {
    const [added, removed] = next().split('\t');
    if (added !== '-') Object.assign(file, { added: Number(added), removed: Number(removed) });
    // The counts of a rename are followed by its two paths.
    if (file.from !== undefined) at += 2;
  }
  return files;
}

export async function patchBetween(folder: string, from: string, to: string, context = 3): Promise<string> {
  return `${await git(folder, [...DIFF, '--patch', `--unified=${context}`, from, to])}`;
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

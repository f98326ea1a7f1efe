import { git, gitRecords } from './ask.ts';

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

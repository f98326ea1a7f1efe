// Making and removing a linked worktree. Git can't do two of these at once, so the caller takes turns.
import fs from 'node:fs';
import path from 'node:path';
import { gitRecords } from '../run.ts';
import { step, tryStep, type Workplace } from './steps.ts';
import { branchTip } from './target.ts';

export const isWorktree = (folder: string): boolean => fs.existsSync(path.join(folder, '.git'));

/** Makes the branch at `start` if it is missing. A worktree whose folder was deleted is made again. */
export async function addWorktree(checkout: Workplace, folder: string, branch: string, start: string): Promise<void> {
  if (!(await branchTip(checkout.folder, branch))) {
    return step(checkout, [
      ...['-c', 'core.logAllRefUpdates=true', 'worktree', 'add', '--quiet', '--no-track'],
      ...['-b', branch, folder, start],
    ]);
  }
  await forgetWorktree(checkout, folder);
  await step(checkout, ['worktree', 'add', '--quiet', folder, branch]);
}

/** Drops git's note of a worktree whose folder is gone. `worktree prune` would drop the user's own too. */
export async function forgetWorktree(checkout: Workplace, folder: string): Promise<void> {
  if (!fs.existsSync(folder)) await tryStep(checkout, ['worktree', 'remove', folder]);
}

/** Git keeps a branch that somebody has checked out. */
export async function deleteBranch(checkout: Workplace, branch: string): Promise<void> {
  await tryStep(checkout, ['branch', '--quiet', '-D', branch]);
}

const IGNORED = ['ls-files', '-z', '--others', '--ignored'];

/** Ignored files, with an ignored folder as one entry that ends in `/`. */
export function ignoredEntries(folder: string): Promise<string[]> {
  return gitRecords(folder, [...IGNORED, '--exclude-standard', '--directory']);
}

const INCLUDE_FILE = '.worktreeinclude';

/** The checkout's files that are both ignored and named by `.worktreeinclude`. */
export async function includedFiles(checkout: string): Promise<string[]> {
  if (!fs.existsSync(path.join(checkout, INCLUDE_FILE))) return [];
  const [named, ignored] = await Promise.all([
    gitRecords(checkout, [...IGNORED, `--exclude-from=${INCLUDE_FILE}`]),
    ignoredEntries(checkout),
  ]);
  const isIgnored = (file: string): boolean =>
    ignored.some((entry) => entry === file || (entry.endsWith('/') && file.startsWith(entry)));
  return named.filter(isIgnored);
}

export async function copyFiles(from: string, to: string, files: string[]): Promise<void> {
  const options = { recursive: true, force: false, verbatimSymlinks: true, preserveTimestamps: true };
  for (const file of files) await fs.promises.cp(path.join(from, file), path.join(to, file), options);
}

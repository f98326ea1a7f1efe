// Which files an agent may read and edit without asking.
import fs from 'node:fs';
import path from 'node:path';
import type { Assignment } from '../driver.ts';
import { ancestors, isInside } from '../files.ts';

/** Where a path leads, though the file may not exist yet. Undefined if that can't be told, as for a broken link. */
function destination(folder: string, file: string): string | undefined {
  // Clients differ in whether they expand `~`, and in whether `..` is taken before or after a link is followed.
  if (file.startsWith('~') || file.split(/[\\/]/).includes('..')) return undefined;
  const absolute = path.resolve(folder, file);
  try {
    const existing = ancestors(absolute).find((each) => fs.lstatSync(each, { throwIfNoEntry: false })) ?? absolute;
    return path.join(fs.realpathSync(existing), path.relative(existing, absolute));
  } catch {
    return undefined;
  }
}

/** The file's path within `root`, if it is there. */
function pathWithin(root: string, folder: string, file: string): string | undefined {
  const [top, target] = [destination(folder, root), destination(folder, file)];
  return top && target && (top === target || isInside(top, target)) ? path.relative(top, target) : undefined;
}

/** The worktree and the board. */
export function mayRead({ folder, worktree, writableFolders }: Assignment, files: string[]): boolean {
  const isOpen = (file: string): boolean =>
    [worktree, ...writableFolders].some((root) => pathWithin(root, folder, file) !== undefined);
  return files.length > 0 && files.every(isOpen);
}

/** The worktree, but for its guarded paths. */
export function mayEdit({ access, folder, worktree, guardedPaths }: Assignment, files: string[]): boolean {
  const isOpen = (file: string): boolean => {
    const inner = pathWithin(worktree, folder, file)?.replaceAll(path.sep, '/').toLowerCase();
    return inner !== undefined && !guardedPaths.some((guarded) => `/${inner}/`.includes(`/${guarded}/`));
  };
  return access === 'write' && files.length > 0 && files.every(isOpen);
}

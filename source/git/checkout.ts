// What git's own files say about a checkout. Every hook call comes through here, so it starts no process.
import fs from 'node:fs';
import path from 'node:path';

/** `top` is the folder that holds `.git`. */
export type Checkout = { top: string; gitFolder: string };

/** Empty if it can't be read: damaged git files must not keep anyone from a board. */
export function readOrEmpty(folder: string, name: string): string {
  try {
    const file = path.join(folder, name);
    return fs.statSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file, 'utf8').trim() : '';
  } catch {
    return '';
  }
}

export function checkoutOf(start: string): Checkout | undefined {
  for (let top = start; ; top = path.dirname(top)) {
    const dotGit = path.join(top, '.git');
    if (fs.existsSync(dotGit)) {
      const pointer = /^gitdir: (.+)/.exec(readOrEmpty(top, '.git'))?.[1];
      if (pointer) return { top, gitFolder: path.resolve(top, pointer) };
      // A sandbox may put an empty `.git` in each folder that it makes writable, the board's too. Git passes over it.
      if (fs.existsSync(path.join(dotGit, 'HEAD'))) return { top, gitFolder: dotGit };
    }
    if (top === path.dirname(top)) return undefined;
  }
}

/** A rebase detaches HEAD, but it is still work on its branch. */
export function branchIn(gitFolder: string): string | undefined {
  const ref =
    /^ref: (.+)/.exec(readOrEmpty(gitFolder, 'HEAD'))?.[1] ??
    (readOrEmpty(gitFolder, 'rebase-merge/head-name') || readOrEmpty(gitFolder, 'rebase-apply/head-name'));
  // With reftable storage, HEAD holds the placeholder `.invalid`.
  return /^refs\/heads\/([^.].*)/.exec(ref)?.[1];
}

/** The folder that all of a repository's worktrees share. Only a linked one names it; a submodule doesn't. */
function commonFolder(gitFolder: string): string | undefined {
  const relative = readOrEmpty(gitFolder, 'commondir');
  return relative ? path.resolve(gitFolder, relative) : undefined;
}

function linkedCheckouts(common: string): Checkout[] {
  const parent = path.join(common, 'worktrees');
  return (fs.existsSync(parent) ? fs.readdirSync(parent) : []).flatMap((name) => {
    const gitFolder = path.join(parent, name);
    const dotGit = readOrEmpty(gitFolder, 'gitdir');
    const top = path.dirname(path.resolve(gitFolder, dotGit));
    return dotGit && fs.existsSync(top) ? [{ top, gitFolder }] : [];
  });
}

/** The checkout that a linked worktree belongs to. In a bare repository, that is the default branch's worktree. */
export function mainCheckoutFor({ gitFolder }: Checkout): string | undefined {
  const common = commonFolder(gitFolder);
  if (!common) return undefined;
  const config = `${readOrEmpty(common, 'config.worktree')}\n${readOrEmpty(common, 'config')}`;
  if (/^\s*bare\s*=\s*true\b/im.test(config)) {
    const branch = branchIn(common);
    const main = branch && linkedCheckouts(common).find((each) => branchIn(each.gitFolder) === branch);
    return main && main.gitFolder !== gitFolder ? main.top : undefined;
  }
  // A submodule's repository lies apart from its checkout, and says where that is.
  const elsewhere = /^\s*worktree\s*=\s*"?(.+?)"?\s*$/m.exec(config)?.[1];
  if (elsewhere) return path.resolve(common, elsewhere);
  return path.basename(common) === '.git' ? path.dirname(common) : undefined;
}

/** The folders of the repository's linked worktrees. */
export function linkedWorktrees({ gitFolder }: Checkout): string[] {
  return linkedCheckouts(commonFolder(gitFolder) ?? gitFolder).map(({ top }) => top);
}

const OPERATION_FILES = {
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  'rebase-merge': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_START: 'bisect',
} as const;

/** What git has begun in the checkout and not ended, as far as its files tell. */
export function unfinishedOperation({
  gitFolder,
}: Checkout): (typeof OPERATION_FILES)[keyof typeof OPERATION_FILES] | undefined {
  return Object.entries(OPERATION_FILES).find(([name]) => fs.existsSync(path.join(gitFolder, name)))?.[1];
}

/** Git holds this lock while it changes the checkout's files. */
export const isIndexLocked = ({ gitFolder }: Checkout): boolean => fs.existsSync(path.join(gitFolder, 'index.lock'));

export const sharedGitFolder = ({ gitFolder }: Checkout): string => commonFolder(gitFolder) ?? gitFolder;

/** The main checkout and the linked ones. */
export function allCheckouts(checkout: Checkout): Checkout[] {
  const gitFolder = sharedGitFolder(checkout);
  return [{ top: mainCheckoutFor(checkout) ?? checkout.top, gitFolder }, ...linkedCheckouts(gitFolder)];
}

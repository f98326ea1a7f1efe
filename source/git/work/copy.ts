// A copy of a commit, to be thrown away. It is a repository of its own, so no git command in it changes the user's.
import fs from 'node:fs';
import path from 'node:path';
import { git, gitLine, gitRecords } from './ask.ts';

/** The copy has no remote from which Git LFS could fetch, so such files stay pointers. */
const NO_LFS = ['filter.lfs.process=', 'filter.lfs.smudge=', 'filter.lfs.required=false'];

export const removeCopy = (folder: string): Promise<void> =>
  fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 3 });

/** Replaces whatever is in `folder`. The copy borrows the objects of `checkout`, and so has its history. */
export async function makeCopy(checkout: string, commit: string, folder: string): Promise<void> {
  const question = ['rev-parse', '--show-object-format', '--git-path', 'objects', '--git-path', 'shallow'];
  const [format, objects = '', shallow = ''] = (await gitLine(checkout, question)).split('\n');
  await removeCopy(folder);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  await git(folder, ['init', '--quiet', '--template=', `--object-format=${format}`]);
  fs.writeFileSync(path.join(folder, '.git/objects/info/alternates'), `${path.resolve(checkout, objects)}\n`);
  if (fs.existsSync(path.resolve(checkout, shallow)))
    fs.copyFileSync(path.resolve(checkout, shallow), path.join(folder, '.git/shallow'));
  await git(folder, ['checkout', '--quiet', '--detach', commit], { config: NO_LFS });
}

/** The commit may have a link of that name, which must not be followed. */
export function addToCopy(folder: string, name: string, text: string): void {
  fs.rmSync(path.join(folder, name), { recursive: true, force: true });
  fs.writeFileSync(path.join(folder, name), text);
}

/** Gives the files and folders with these names, at any depth and in any case, the content that they have in `commit`. */
export async function restoreInCopy(folder: string, commit: string, names: string[]): Promise<void> {
  const patterns = names.flatMap((name) => [`:(icase,glob)**/${name}`, `:(icase,glob)**/${name}/**`]);
  const changed = await gitRecords(folder, ['diff', '--name-only', '--no-renames', '-z', commit, '--', ...patterns]);
  if (changed.length === 0) return;
  const restore = [
    '--literal-pathspecs',
    'restore',
    `--source=${commit}`,
    '--pathspec-from-file=-',
    '--pathspec-file-nul',
  ];
  await git(folder, restore, { input: changed.join('\0'), config: NO_LFS });
}

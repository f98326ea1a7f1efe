// Git looks into a repository inside a worktree with that repository's settings, and some settings name programs. A
// confined command can write such settings, and the git that read them would not be confined.
import fs from 'node:fs';
import path from 'node:path';
import { checkoutOf, sharedGitFolder } from '../checkout.ts';
import { gitError } from '../run.ts';
import { gitRecords, isInside } from './ask.ts';

/** What `git init` and `git clone` write, and a name to commit under. */
const HARMLESS =
  /^(core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks)|extensions\.(objectformat|refstorage)|(remote|submodule)\..*\.(url|fetch|active)|branch\..*|user\.(name|email))$/;

function gitFolderOf(top: string): string | undefined {
  const checkout = checkoutOf(top);
  const folder = checkout?.top === top ? sharedGitFolder(checkout) : undefined;
  return folder && fs.existsSync(folder) ? fs.realpathSync(folder) : undefined;
}

/** `files` are the repositories in `folder` that git is about to enter: by default, those in its index. */
export async function refuseForeignSettings(
  folder: string,
  files?: string[],
  own = gitFolderOf(folder),
): Promise<void> {
  const staged = files ? [] : await gitRecords(folder, ['ls-files', '-z', '--stage']);
  for (const file of files ?? staged.flatMap((row) => /^160000 .*?\t(.*)/s.exec(row)?.[1] ?? [])) {
    const inner = path.join(folder, file);
    if (!fs.existsSync(path.join(inner, '.git'))) continue;
    // A real submodule keeps its settings in the project's git folder, which no confined command can write to.
    const isSubmodule = own !== undefined && isInside(gitFolderOf(inner) ?? '', own);
    const keys = isSubmodule ? [] : await gitRecords(inner, ['config', '-z', '--local', '--name-only', '--list']);
    const key = keys.find((each) => !HARMLESS.test(each));
    if (key) {
      const message = `The repository in ${inner} sets ${key}, which could make git run a program.`;
      throw gitError(message, 'Remove that setting, or its .git folder.');
    }
    await refuseForeignSettings(inner, undefined, own);
  }
}

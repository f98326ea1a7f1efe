// A confined setup or hook may not write to the repository, yet husky, lint-staged and the like need to. They get a
// repository of their own, which borrows the real one's objects. Git never runs in it outside the sandbox.
import fs from 'node:fs';
import path from 'node:path';
import { gitError } from '../run.ts';
import { git, gitLine, isCommitHash, step, type Workplace } from './ask.ts';

export const MESSAGE_FILE = 'COMMIT_EDITMSG';

/** For git's settings files. */
export const quoted = (value: string): string => `"${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

/** Makes `folder` a git folder with the HEAD, index, refs and settings that `worktree` has. */
export async function makeStandIn(worktree: string, folder: string): Promise<void> {
  const asked = ['--path-format=absolute', '--git-dir', '--git-common-dir', '--show-object-format', 'HEAD'];
  const [facts, refs] = await Promise.all([
    gitLine(worktree, ['rev-parse', ...asked, '--symbolic-full-name', 'HEAD']),
    git(worktree, ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/tags', 'refs/remotes']),
  ]);
  const [own = '', shared = '', format, commit, ref] = facts.split('\n');
  const settings = [path.join(shared, 'config'), path.join(own, 'config.worktree')].map(
    (file) => `[include]\npath = ${quoted(file)}\n`,
  );
  const files = {
    HEAD: ref === 'HEAD' ? `${commit}\n` : `ref: ${ref}\n`,
    'packed-refs': refs,
    'objects/info/alternates': `${path.join(shared, 'objects')}\n`,
    config: `${settings.join('')}[core]\nrepositoryFormatVersion = 1\nbare = false\n[extensions]\nobjectFormat = ${format}\n`,
  };
  for (const name of ['objects/info', 'refs', 'info', 'hooks'])
    fs.mkdirSync(path.join(folder, name), { recursive: true });
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), content);
  const copy = (from: string, names: string[]): void => {
    for (const name of names.filter((each) => fs.existsSync(path.join(from, each))))
      fs.cpSync(path.join(from, name), path.join(folder, name), { preserveTimestamps: true, dereference: true });
  };
  copy(own, [
    ...fs.readdirSync(own).filter((name) => /^(index$|sharedindex\.)/.test(name)),
    'info/sparse-checkout',
    MESSAGE_FILE,
  ]);
  copy(shared, ['shallow', 'info/exclude', 'info/attributes']);
}

/** A script for the sandbox. It runs its arguments, and then packs what is staged in the stand-in `$0`. */
export const RUN_THEN_PACK = `"$@"; code=$?
git --git-dir="$0" write-tree > "$0/staged" &&
  printf '%s\\n^HEAD^{tree}\\n' "$(cat "$0/staged")" | git --git-dir="$0" pack-objects -q --revs --stdout > "$0/staged.pack"
exit $code`;

function plainFile(standIn: string, name: string): Buffer {
  const file = path.join(standIn, name);
  // A hook could leave a link to a file that it can't read itself, or a pipe that never ends.
  if (fs.lstatSync(file, { throwIfNoEntry: false })?.isFile()) return fs.readFileSync(file);
  throw gitError(`A commit hook has removed ${name} from git's folder.`, 'Mend the hook.');
}

/** Stages in the real repository what `RUN_THEN_PACK` has packed, which git checks as it would a fetch. */
export async function takeStaged(place: Workplace, standIn: string): Promise<void> {
  const tree = `${plainFile(standIn, 'staged')}`.trim();
  if (!isCommitHash(tree)) throw gitError('A commit hook has left the index unusable.', 'Mend the hook.');
  await git(place.folder, ['unpack-objects', '-q', '--strict'], { input: plainFile(standIn, 'staged.pack') });
  await step(place, ['read-tree', '--reset', tree]);
}

export function takeMessage(file: string, standIn: string): void {
  fs.writeFileSync(file, plainFile(standIn, MESSAGE_FILE));
}

// A branch from before a renumbering still refers to the task by its old ID, and git merges that without stopping.
import { askGit } from '../../git/run.ts';

/** `file` is that of the task which has the old ID now. */
type StaleId = { branch: string; file: string };

const LATEST_BRANCHES = 10;
const UID = '^uid:';
const REFERENCE = '^(dependsOn|priority):|^ *- [0-9]+[[:space:]]*$';

async function linesOf(root: string, args: string[]): Promise<string[]> {
  return (await askGit(root, args))?.match(/.+/g) ?? [];
}

/** The files in which `side` has changed a line like `pattern` since it parted from `other`. */
function changed(root: string, side: string, other: string, pattern: string, ...options: string[]): Promise<string[]> {
  const args = ['diff', '--name-only', '--relative', '--no-renames', `-G${pattern}`, ...options];
  return linesOf(root, [...args, `${other}...${side}`, '--', '.']);
}

/** A task file in which `side` has put another task, if `other` has changed references meanwhile. */
async function reassignedFile(root: string, side: string, other: string): Promise<string | undefined> {
  const [file] = await changed(root, side, other, UID, '--diff-filter=M');
  return file && (await changed(root, other, side, REFERENCE)).length > 0 ? file : undefined;
}

/** The unmerged branches where one side has given an ID to another task, and the other has changed references. */
export async function staleIds(root: string): Promise<StaleId[]> {
  const latest = ['--no-merged=HEAD', '--sort=-committerdate', `--count=${LATEST_BRANCHES}`];
  const format = '--format=%(if)%(symref)%(then)%(else)%(refname:short)%(end)';
  const branches = await linesOf(root, ['for-each-ref', ...latest, format, 'refs/heads', 'refs/remotes']);
  const found = await Promise.all(
    branches.map(async (branch) => {
      const file = (await reassignedFile(root, 'HEAD', branch)) ?? (await reassignedFile(root, branch, 'HEAD'));
      return file ? [{ branch, file }] : [];
    }),
  );
  return found.flat();
}

// What `doctor` says of git. All are warnings, since the board itself works.

import path from 'node:path';
import { type Checkout, checkoutOf, linkedWorktrees, readOrEmpty } from '../../git/checkout.ts';
import { lookUp, openRepository, type Repository } from '../../git/repository.ts';
import { askGit } from '../../git/run.ts';
import { BOARD_BRANCH, BOARD_FILE, type Problem, warning } from '../../model/board.ts';
import { isBoardError } from '../../model/errors.ts';
import { unusedCopyAt } from '../../store/find-board.ts';
import { syncedBoardOf } from '../../store/sync/home.ts';
import { hasMergeDriver } from '../merge-driver.ts';
import { FILES_REF, settingsAt } from '../sync/board-branch.ts';
import { ruleHidingBoard, rulesHidingFiles } from './ignored-files.ts';

// A branch from before a renumbering still refers to the task by its old ID, and git merges that without stopping.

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
async function staleIds(root: string): Promise<StaleId[]> {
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

async function driverFindings(root: string): Promise<Problem[]> {
  const attribute = await askGit(root, ['check-attr', 'merge', '--', BOARD_FILE]);
  if (attribute === undefined) return [];
  if (!attribute.endsWith(': agboard')) {
    const remedy = 'Delete the file if it is there, and run `agboard init` to write it.';
    return [warning('.gitattributes', `No line gives the board's files to the merge driver. ${remedy}`)];
  }
  if (await hasMergeDriver(root)) return [];
  const reason = 'The merge driver is not registered in this clone, so git merges by lines. Run `agboard init`.';
  return [warning('.gitattributes', reason)];
}

async function editsInUnusedCopies(root: string, checkout: Checkout): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const top of linkedWorktrees(checkout)) {
    const copy = await unusedCopyAt(path.join(top, path.relative(checkout.top, path.dirname(root))), root);
    const args = ['--no-optional-locks', 'status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '.'];
    const status = copy && (await askGit(copy, args));
    for (const [, name = ''] of status?.matchAll(/\S+ +([^\0]+)\0/g) ?? []) {
      const file = path.relative(root, path.join(top, name)).replaceAll(path.sep, '/');
      const remedy = `Make the change in ${root}, and undo it there.`;
      problems.push(warning(file, `This is edited in a worktree's unused copy of the board. ${remedy}`));
    }
  }
  return problems;
}

async function staleIdFindings(root: string): Promise<Problem[]> {
  return (await staleIds(root)).map(({ branch, file }) => {
    const remedy = 'Merge it with `git merge --no-commit`, then run `agboard resolve`, so that references follow.';
    return warning(file, `This ID means another task on the branch ${branch}, because of a renumbering. ${remedy}`);
  });
}

async function ignoreFindings(root: string): Promise<Problem[]> {
  const whole = await ruleHidingBoard(root);
  if (whole) return [warning(BOARD_FILE, `The rule ${whole} hides the board from git. Remove it to share the board.`)];
  return [...(await rulesHidingFiles(root))].map(([rule, file]) =>
    warning(file, `The rule ${rule} hides this file from \`git add\`. \`agboard commit\` commits it all the same.`),
  );
}

/**
 * Warns of a synced board that this clone has fetched and never joined. After `sync off`, `FILES_REF` remains, and
 * nothing is said.
 */
async function unjoinedBoard(repository: Repository): Promise<Problem[]> {
  const { root, top } = repository;
  const refs = await askGit(root, ['for-each-ref', '--format=%(objectname)', `refs/remotes/*/${BOARD_BRANCH}`]);
  const [commit] = refs?.split('\n') ?? [];
  if (!commit || syncedBoardOf(repository) || (await lookUp(repository, [FILES_REF]))[0]) return [];
  const shared = await settingsAt(repository, commit);
  if (shared && readOrEmpty(root, BOARD_FILE).includes(shared.id)) {
    const remedy = '`agboard sync` joins it, with the changes made here.';
    return [
      warning(BOARD_FILE, `This board has moved to the branch ${BOARD_BRANCH}, and this is an old copy. ${remedy}`),
    ];
  }
  // Boards in a repository's other folders stay in the working tree.
  if (!shared || path.dirname(root) !== top) return [];
  const reason = `This is a second board: the project has "${shared.name}" on the branch ${BOARD_BRANCH}.`;
  return [warning(BOARD_FILE, `${reason} \`agboard sync init\` merges this one into it.`)];
}

export async function gitFindings(root: string): Promise<Problem[]> {
  const checkout = checkoutOf(root);
  if (!checkout) return [];
  let repository: Repository;
  try {
    repository = await openRepository(root);
  } catch (error) {
    // A repository that git refuses as another user's gets a warning. A machine without git gets none.
    const isRefused = isBoardError(error) && error.reason.includes('safe.directory');
    return isRefused ? [warning(BOARD_FILE, `${error.message} ${error.reason}`)] : [];
  }
  return (
    await Promise.all([
      unjoinedBoard(repository),
      driverFindings(root),
      ignoreFindings(root),
      editsInUnusedCopies(root, checkout),
      staleIdFindings(root),
    ])
  ).flat();
}

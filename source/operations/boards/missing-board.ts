// A checkout without a board may belong to a project that has one. Creating a second would split the team.
import path from 'node:path';
import { checkoutOf, readOrEmpty, sharedGitFolder } from '../../git/checkout.ts';
import { BOARD_BRANCH, BOARD_FILE, BOARD_FOLDER } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import { lastKeptBoardId } from '../../store/kept/folder.ts';

/** Throws if a sparse checkout leaves out the board at or above `folder`. */
export async function refuseSparseCheckout(folder: string): Promise<void> {
  const checkout = checkoutOf(folder);
  if (!checkout || !readOrEmpty(checkout.gitFolder, 'info/sparse-checkout')) return;
  const parts = path.relative(checkout.top, folder).split(path.sep).filter(Boolean);
  const candidates = [...parts, ''].map((_, depth) => [...parts.slice(0, depth), BOARD_FOLDER, BOARD_FILE].join('/'));
  const { askGit } = await import('../../git/run.ts');
  const listed = await askGit(checkout.top, ['ls-files', '-t', '-z', '--', ...candidates]);
  // `S` marks a file that is tracked but left out of the working folder.
  const skipped = listed?.split('\0').findLast((record) => record.startsWith('S '));
  if (!skipped) return;
  const board = path.posix.dirname(skipped.slice(2));
  throw new BoardError(
    'folder_unbound',
    `This project has a board in ${board}, but the sparse checkout leaves it out.`,
    `Run \`git sparse-checkout add ${board}\` in ${checkout.top}.`,
  );
}

/** Where, at or above `folder`, a board that was in use lately has gone, as after `git clean`. */
export function cleanedBoardAt(folder: string): string | undefined {
  const root = path.join(folder, BOARD_FOLDER);
  if (lastKeptBoardId(root)) return root;
  const top = checkoutOf(folder)?.top;
  return top && top !== folder ? cleanedBoardAt(path.dirname(folder)) : undefined;
}

export function refuseCleanedBoard(folder: string): void {
  const root = cleanedBoardAt(folder);
  if (!root) return;
  const reason =
    'If git removed it before it was committed, `agboard recover` brings it back. `agboard init` starts a new one.';
  throw new BoardError('folder_unbound', `The board at ${root} is gone.`, reason);
}

/** Whether the repository has a synced board to join. Only git's files are read, since the hook comes through here. */
function hasBoardBranch(folder: string): 'yes' | 'no' | 'unknown' | 'not when last fetched' {
  const checkout = checkoutOf(folder);
  if (!checkout) return 'no';
  const read = (name: string): string => readOrEmpty(sharedGitFolder(checkout), name);
  const config = read('config');
  const remotes = [...config.matchAll(/^\[remote "(.+)"\]/gm)].map(([, name]) => `refs/remotes/${name}`);
  const refs = [...remotes, 'refs/heads'].map((parent) => `${parent}/${BOARD_BRANCH}`);
  const packed = `${read('packed-refs')}\n`;
  if (refs.some((ref) => read(ref) || packed.includes(` ${ref}\n`))) return 'yes';
  // A single-branch clone has not fetched it, and reftable storage can't be read here.
  if (remotes.length === 0) return 'no';
  return !config.includes('refs/heads/*') || config.includes('reftable') ? 'unknown' : 'not when last fetched';
}

export function withAdviceToJoin(error: BoardError, folder: string): BoardError {
  const answer = hasBoardBranch(folder);
  if (answer === 'no' || answer === 'not when last fetched') return error;
  if (answer === 'unknown')
    return new BoardError(
      error.code,
      error.message,
      `If the project has a synced board, \`agboard sync\` joins it. Otherwise: ${error.reason}`,
    );
  return new BoardError(
    error.code,
    `This clone has not joined the project's board, on the branch ${BOARD_BRANCH}.`,
    'Run `agboard sync`.',
  );
}

/**
 * For a folder without a board. Gives the board that it joined, if the repository has one. Before a board is created
 * the remote is always asked, since it may have got one after the last fetch.
 */
export async function joinIfPossible(folder: string, { isCreating = false } = {}): Promise<string | undefined> {
  const answer = hasBoardBranch(folder);
  if (answer === 'no' || (answer === 'not when last fetched' && !isCreating)) return undefined;
  const { joinBoard } = await import('../sync/moving.ts');
  const joining = joinBoard(folder, undefined, { patienceMs: 5000 });
  // Without a sign of the branch, a remote that is away must not keep anyone from creating a board.
  return (await (answer === 'yes' ? joining : joining.catch(() => undefined)))?.root;
}

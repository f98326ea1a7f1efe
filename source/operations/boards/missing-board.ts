// A checkout without a board may belong to a project that has one. Creating a second would split the team.
import path from 'node:path';
import { checkoutOf, readOrEmpty } from '../../git/checkout.ts';
import { BOARD_FILE, BOARD_FOLDER } from '../../model/board.ts';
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

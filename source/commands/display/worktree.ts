import { unusedCopyAt } from '../../operations/boards/locate.ts';
import { safeLine } from '../../text/escape.ts';

/** Follows a line that names the board, where that is not the folder that the user sees beside the code. */
export async function worktreeNote(cwd: string, root: string): Promise<string | undefined> {
  const copy = await unusedCopyAt(cwd, root);
  return copy && `That is the main checkout's. This worktree's copy, ${safeLine(copy)}, is not used.`;
}

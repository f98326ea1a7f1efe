import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { isBoardError } from '../model/errors.ts';
import { joinIfPossible } from '../operations/boards/missing-board.ts';

/** `agboard` alone: the interactive board on a terminal, and the list of tasks anywhere else. */
export async function run(call: Call): Promise<Reply> {
  const root = await call.root().catch((error: unknown) => {
    // Without one to join, the board offers to create one.
    if (isBoardError(error) && error.code === 'folder_unbound') return joinIfPossible(call.cwd);
    throw error;
  });
  if (!process.stdin.isTTY || !process.stdout.isTTY || call.flags.json)
    return (await import('./tasks/lists.ts')).listing(await call.root(), {});
  const { openBoard } = await import('../tui/open-board.tsx');
  await openBoard({ root, cwd: call.cwd });
  return {};
}

import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { isBoardError } from '../model/errors.ts';

/** `agboard` alone: the interactive board on a terminal, and the list of tasks anywhere else. */
export async function run(call: Call): Promise<Reply> {
  if (!process.stdin.isTTY || !process.stdout.isTTY || call.has('json'))
    return (await import('./tasks/ls.ts')).command.run(call);
  const root = await call.root().catch((error: unknown) => {
    // The board offers to create one.
    if (isBoardError(error) && error.code === 'folder_unbound') return undefined;
    throw error;
  });
  const { openBoard } = await import('../tui/open-board.tsx');
  await openBoard({ root, cwd: call.cwd });
  return {};
}

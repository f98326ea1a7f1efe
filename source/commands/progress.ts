import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { progressOptionsOf } from '../cli/values.ts';
import { progressTable } from '../model/progress.ts';
import { formatTime } from '../model/time.ts';
import { readBoard } from '../operations/reading/lists.ts';

export async function run(call: Call): Promise<Reply> {
  const options = progressOptionsOf(call);
  const board = await readBoard(await call.root());
  const table = progressTable(board, formatTime(), options);
  return { json: table, text: async () => (await import('./text/task-lists.ts')).progressText(table, board) };
}

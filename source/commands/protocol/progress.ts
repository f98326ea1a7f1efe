import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { progressTable } from '../../model/reports/progress.ts';
import { formatTime } from '../../model/time.ts';
import { readBoard } from '../../operations/reading/lists.ts';
import { PROGRESS_FLAGS, progressOptionsOf } from '../shared-flags.ts';

export const command: Command<typeof PROGRESS_FLAGS> = {
  summary: 'Show the open work, in the order to do it',
  flags: PROGRESS_FLAGS,
  examples: ['agboard progress --include-pending --json'],
  output: 'the progress table',
  schema: ({ progress }) => progress,
  run,
};

async function run(call: Call<typeof PROGRESS_FLAGS>): Promise<Reply> {
  const options = progressOptionsOf(call);
  const board = await readBoard(await call.root());
  const table = progressTable(board, formatTime(), options);
  return { json: table, text: async () => (await import('../display/task-lists.ts')).progressText(table, board) };
}

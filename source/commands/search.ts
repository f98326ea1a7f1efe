import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { taskRow } from '../model/views.ts';
import { readBoard } from '../operations/reading/lists.ts';
import { searchTasks } from '../operations/reading/search.ts';

export async function run(call: Call): Promise<Reply> {
  const board = await readBoard(await call.root());
  const hits = await searchTasks(board, call.args.join(' '));
  return {
    json: { tasks: hits.map(({ task, match }) => ({ ...taskRow(task, board), match })) },
    text: async () => (await import('./text/task-lists.ts')).searchList(hits, board),
  };
}

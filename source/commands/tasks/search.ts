import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { taskRow } from '../../model/views.ts';
import { readBoard } from '../../operations/reading/lists.ts';

export const command: Command = {
  args: 'TEXT…',
  summary: 'Find text in any task',
  details:
    'A task must have every word, in any order: in its title, body, labels, conditions, questions, history or imported ID. Archived tasks are included. Letter case and accents do not matter.',
  examples: ['agboard search coupon'],
  output: '{tasks}, each row with its `match`',
  schema: ({ z, taskRow, text }) => z.object({ tasks: z.array(z.extend(taskRow, { match: text })) }),
  run,
};

async function run(call: Call): Promise<Reply> {
  const board = await readBoard(await call.root());
  const { searchTasks } = await import('../../operations/reading/search.ts');
  const hits = await searchTasks(board, call.args.join(' '));
  return {
    json: { tasks: hits.map(({ task, match }) => ({ ...taskRow(task, board), match })) },
    text: async () => (await import('../display/task-lists.ts')).searchList(hits, board),
  };
}

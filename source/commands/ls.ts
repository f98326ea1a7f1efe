import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { assigneeOf, ifGiven, laneOf, stateOf } from '../cli/values.ts';
import { taskRow } from '../model/views.ts';
import { filterTasks, readBoard } from '../operations/reading/lists.ts';

export async function run(call: Call): Promise<Reply> {
  const filter = {
    lane: ifGiven(call.value('column'), laneOf),
    state: ifGiven(call.value('state'), stateOf),
    assignee: ifGiven(call.value('assignee'), assigneeOf),
    epic: call.value('epic'),
    labels: call.values('label'),
    readyFor: call.has('ready') ? (await call.actor()).name : undefined,
    archived: call.has('archived'),
  };
  const board = await readBoard(await call.root());
  const tasks = filterTasks(board, filter);
  return {
    json: { tasks: tasks.map((task) => taskRow(task, board)), problems: board.problems },
    text: async () => (await import('./text/task-lists.ts')).laneLists(tasks, board),
  };
}

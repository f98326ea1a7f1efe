import { assigneeOf, type Call, ifGiven, labelsOf, laneOf, stateOf } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { taskRow } from '../../model/views.ts';
import { filterTasks, type ListRequest, readBoard } from '../../operations/reading/lists.ts';
import { safeLine } from '../../text/escape.ts';
import { ASSIGNEE, OWNER } from '../shared-flags.ts';

const FLAGS = {
  column: { value: 'LANE', choices: ['todo', 'doing', 'done'], help: 'Only that lane' },
  state: { value: 'STATE', choices: ['idle', 'running', 'pending'], help: 'Only that state' },
  epic: { value: 'EPIC', help: 'Only that epic' },
  label: { value: 'LABEL', isRepeatable: true, help: 'Only tasks with that label' },
  assignee: { ...ASSIGNEE, help: "Only agents' or people's tasks" },
  owner: { ...OWNER, help: "Only that person's tasks, or with me your own" },
  ready: { help: 'Only what an agent could take now' },
  archived: { help: 'The archived tasks instead' },
} satisfies Flags;

export const command: Command<typeof FLAGS> = {
  summary: 'List tasks',
  details:
    'Todo and Doing are in the order that agents take them, and Done is newest first. On a terminal, long rows are cut to its width.',
  flags: FLAGS,
  examples: ['agboard ls --column todo --label api', 'agboard ls --ready --json'],
  output: '{tasks, problems}',
  schema: ({ z, taskRow, problems }) => z.object({ tasks: z.array(taskRow), problems }),
  run,
};

async function run(call: Call<typeof FLAGS>): Promise<Reply> {
  const root = await call.root();
  const owner = call.flags.owner;
  const filter = {
    owner: owner && (await (await import('../../operations/people.ts')).ownerNamed(root, owner)),
    lane: ifGiven(call.flags.column, laneOf),
    state: ifGiven(call.flags.state, stateOf),
    assignee: ifGiven(call.flags.assignee, assigneeOf),
    epic: call.flags.epic,
    labels: labelsOf(call),
    readyFor: call.flags.ready ? (await call.actor()).name : undefined,
    archived: call.flags.archived,
  };
  return listing(root, filter);
}

export async function listing(root: string, filter: ListRequest): Promise<Reply> {
  const board = await readBoard(root);
  const obstacles =
    filter.readyFor !== undefined
      ? await (await import('../../operations/claims/paused-checkout.ts')).handOutProblems(root)
      : [];
  const tasks = obstacles.length > 0 ? [] : filterTasks(board, filter);
  return {
    json: { tasks: tasks.map((task) => taskRow(task, board)), problems: [...board.problems, ...obstacles] },
    text: async () =>
      obstacles[0] ? safeLine(obstacles[0].reason) : (await import('../display/task-lists.ts')).laneLists(tasks, board),
  };
}

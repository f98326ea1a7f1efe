import { assigneeOf, ifGiven, labelsOf, laneOf, stateOf } from '../../cli/call.ts';
import { defineCommand, type Reply } from '../../cli/command.ts';
import { progressTable } from '../../model/reports/progress.ts';
import { formatTime } from '../../model/time.ts';
import { taskRow } from '../../model/views.ts';
import { filterTasks, type ListRequest, readBoard } from '../../operations/reading/lists.ts';
import { safeLine } from '../../text/escape.ts';
import { ASSIGNEE, OWNER, PROGRESS_FLAGS, progressOptionsOf } from '../shared-flags.ts';

export const ls = defineCommand({
  summary: 'List tasks',
  details:
    'Todo and Doing are in the order that agents take them, and Done is newest first. On a terminal, long rows are cut to its width.',
  flags: {
    column: { value: 'LANE', choices: ['todo', 'doing', 'done'], help: 'Only that lane' },
    state: { value: 'STATE', choices: ['idle', 'running', 'pending'], help: 'Only that state' },
    epic: { value: 'EPIC', help: 'Only that epic' },
    label: { value: 'LABEL', isRepeatable: true, help: 'Only tasks with that label' },
    assignee: { ...ASSIGNEE, help: "Only agents' or people's tasks" },
    owner: { ...OWNER, help: "Only that person's tasks, or with me your own" },
    ready: { help: 'Only what an agent could take now' },
    archived: { help: 'The archived tasks instead' },
  },
  examples: ['agboard ls --column todo --label api', 'agboard ls --ready --json'],
  output: '{tasks, problems}',
  schema: ({ z, taskRow, problems }) => z.object({ tasks: z.array(taskRow), problems }),
  async run(call) {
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
  },
});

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

export const search = defineCommand({
  args: 'TEXT…',
  summary: 'Find text in any task',
  details:
    'A task must have every word, in any order: in its title, body, labels, conditions, questions, history or imported ID. Archived tasks are included. Letter case and accents do not matter.',
  examples: ['agboard search coupon'],
  output: '{tasks}, each row with its `match`',
  schema: ({ z, taskRow, text }) => z.object({ tasks: z.array(z.extend(taskRow, { match: text })) }),
  async run(call) {
    const board = await readBoard(await call.root());
    const { searchTasks } = await import('../../operations/reading/search.ts');
    const hits = await searchTasks(board, call.args.join(' '));
    return {
      json: { tasks: hits.map(({ task, match }) => ({ ...taskRow(task, board), match })) },
      text: async () => (await import('../display/task-lists.ts')).searchList(hits, board),
    };
  },
});

export const progress = defineCommand({
  summary: 'Show the open work, in the order to do it',
  flags: PROGRESS_FLAGS,
  examples: ['agboard progress --include-pending --json'],
  output: 'the progress table',
  schema: ({ progress }) => progress,
  async run(call) {
    const options = progressOptionsOf(call);
    const board = await readBoard(await call.root());
    const table = progressTable(board, formatTime(), options);
    return { json: table, text: async () => (await import('../display/task-lists.ts')).progressText(table, board) };
  },
});

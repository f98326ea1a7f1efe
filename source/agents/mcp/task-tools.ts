// Finding, reading, adding and editing tasks.

import * as z from 'zod/mini';
import { batchItemInput } from '../../model/requests/batch.ts';
import { agentStateInput, laneInput, newTaskInput, taskEditInput, taskIdInput } from '../../model/requests/inputs.ts';
import { taskRow } from '../../model/views.ts';
import { taskAndEpic } from '../../operations/briefing/prompts.ts';
import { filterTasks, readBoard } from '../../operations/reading/lists.ts';
import { searchTasks } from '../../operations/reading/search.ts';
import { addTasks } from '../../operations/tasks/batch.ts';
import { addTask, editTask } from '../../operations/tasks/content.ts';
import { briefly, defineTool, type Tool } from './tool.ts';

const PAGE = 50;
const OFFSET = 'must be a whole number from 0';

const listTasks = defineTool({
  name: 'list_tasks',
  description: `List tasks lane by lane, in the order of work, ${PAGE} a page. ready: only those you can claim. text: search.`,
  isReadOnly: true,
  fields: z.partial(
    z.object({
      lane: laneInput,
      state: agentStateInput,
      epic: z.string('must be text'),
      labels: z.array(z.string('must be text'), 'must be a list'),
      ready: z.boolean('must be true or false'),
      text: z.string('must be text'),
      offset: z.int(OFFSET).check(z.gte(0, OFFSET)),
    }),
  ).shape,
  async call({ ready, text, offset = 0, ...filter }, { root, actor }) {
    const board = await readBoard(root);
    const hits = text === undefined ? undefined : await searchTasks(board, text);
    const matches = hits && new Map(hits.map(({ task, match }) => [task.id, match]));
    const listed = filterTasks(board, { ...filter, readyFor: ready ? actor.name : undefined });
    const tasks = listed.filter(({ id }) => !matches || matches.has(id));
    const end = offset + PAGE;
    return {
      tasks: tasks.slice(offset, end).map((task) => ({ ...taskRow(task, board), match: matches?.get(task.id) })),
      total: tasks.length,
      ...(end < tasks.length && { nextOffset: end }),
      problems: board.problems,
    };
  },
});

const showTask = defineTool({
  name: 'show_task',
  description: "Read a whole task, with its history and its epic's plan.",
  isReadOnly: true,
  fields: { id: taskIdInput },
  async call({ id }, { root, actor }) {
    return taskAndEpic(await readBoard(root), id, actor);
  },
});

export const TASK_TOOLS: Tool[] = [
  listTasks,
  showTask,
  defineTool({
    name: 'add_task',
    description: 'Add a task to Todo. acceptance: conditions that can be verified. No agent takes a draft.',
    fields: newTaskInput.shape,
    call: async (input, session) => briefly(await addTask(session, input)),
  }),
  defineTool({
    name: 'add_tasks',
    description:
      "Add a plan's tasks, all or none. dependsOn: keys of these tasks, or IDs. Make them drafts, for the person to release.",
    fields: { tasks: z.array(batchItemInput, 'must be a list') },
    call: async ({ tasks }, session) => ({
      tasks: (await addTasks(session, tasks)).map((change) => briefly(change).task),
    }),
  }),
  defineTool({
    name: 'edit_task',
    description: "Change a task's fields. body replaces the whole description.",
    canClear: true,
    fields: { id: taskIdInput, ...taskEditInput.shape },
    call: async ({ id, ...edit }, session) => briefly(await editTask(session, id, edit)),
  }),
];

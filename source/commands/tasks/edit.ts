import { assigneeOf, type Call, ifGiven, labelsOf, taskIdsOf, usageError } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { type Flags, namesOf } from '../../cli/flags.ts';
import { taskReply, tasksReply } from '../display/status.ts';
import { ASSIGNEE, OWNER } from '../shared-flags.ts';

const FLAGS = {
  title: { value: 'TITLE', help: 'A new title' },
  desc: { value: 'TEXT', isLongText: true, help: 'Replace the body' },
  epic: { value: 'EPIC', help: 'Put it in that epic' },
  'clear-epic': { help: 'Take it out of its epic' },
  label: { value: 'LABEL', isRepeatable: true, help: 'Add a label' },
  'remove-label': { value: 'LABEL', isRepeatable: true, help: 'Remove a label' },
  'depends-on': { value: 'ID', isRepeatable: true, help: 'Add a dependency' },
  'remove-depends-on': { value: 'ID', isRepeatable: true, help: 'Remove a dependency' },
  assignee: ASSIGNEE,
  owner: OWNER,
  'clear-owner': { help: "Make it nobody's" },
  draft: { isNegatable: true, help: 'Keep it from agents, or release it' },
  review: { isNegatable: true, help: 'Whether it requires a sign-off' },
} satisfies Flags;

export const command: Command<typeof FLAGS> = {
  args: 'ID',
  summary: "Change a task's fields",
  details: 'ID may be several, as in 1,3-5: then all are changed or none.',
  flags: FLAGS,
  examples: ['agboard edit 1 --title "Validate coupons at checkout" --label urgent', 'agboard edit 1-3 --no-draft'],
  output: '{task}, or {tasks} for several IDs',
  schema: ({ z, task }) => z.union([z.object({ task }), z.object({ tasks: z.array(task) })]),
  run,
};

async function hasBody(call: Call<typeof FLAGS>): Promise<boolean> {
  const { showTask } = await import('../../operations/reading/show.ts');
  const root = await call.root();
  for (const id of call.severalTaskIds ?? [call.taskId]) if ((await showTask(root, id)).body.trim()) return true;
  return false;
}

async function run(call: Call<typeof FLAGS>): Promise<Reply> {
  if (!namesOf(FLAGS).some((flag) => call.has(flag))) {
    throw usageError('There is nothing to change.', 'Give a flag such as --title. `agboard edit --help` lists them.');
  }
  call.refuseTogether('epic', 'clear-epic');
  call.refuseTogether('owner', 'clear-owner');
  const edit = {
    title: call.flags.title,
    body: await call.replacingText('desc', () => hasBody(call)),
    assignee: ifGiven(call.flags.assignee, assigneeOf),
    owner: call.flags['clear-owner'] ? null : call.flags.owner,
    epicId: call.flags['clear-epic'] ? null : call.flags.epic,
    isDraft: call.flags.draft,
    review: call.flags.review,
    addLabels: labelsOf(call),
    removeLabels: call.flags['remove-label'],
    addDependsOn: taskIdsOf(call.flags['depends-on']),
    removeDependsOn: taskIdsOf(call.flags['remove-depends-on']),
  };
  const ids = call.severalTaskIds;
  const { editTask, editTasks } = await import('../../operations/tasks/content.ts');
  if (ids) return tasksReply(await editTasks(await call.session(), ids, edit));
  return taskReply(await editTask(await call.session(), call.taskId, edit));
}

import { assigneeOf, type Call, conditionTextsOf, ifGiven, labelsOf, taskIdsOf, usageError } from '../../cli/call.ts';
import { defineCommand } from '../../cli/command.ts';
import { type Flags, namesOf } from '../../cli/flags.ts';
import { messageOf } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import { taskReply, tasksReply } from '../display/status.ts';
import { ASSIGNEE, OWNER, REASON } from '../shared-flags.ts';

export const add = defineCommand({
  args: '[TITLE]',
  summary: 'Add a task to Todo',
  details:
    'With --batch in place of TITLE, it adds all the tasks of a JSON array, or none. Each has a title, and may have key, body, acceptance, epicId, labels, dependsOn, assignee, owner, isDraft and review. dependsOn names keys of the batch or task IDs. The other flags then apply to every task.',
  flags: {
    desc: { value: 'TEXT', isLongText: true, help: 'The body, in Markdown' },
    ac: { value: 'TEXT', isRepeatable: true, help: 'An acceptance condition' },
    epic: { value: 'EPIC', help: 'The epic that it belongs to' },
    label: { value: 'LABEL', isRepeatable: true, help: 'A label' },
    'depends-on': { value: 'ID', isRepeatable: true, help: 'A task that must be done first' },
    assignee: ASSIGNEE,
    owner: OWNER,
    draft: { help: 'Keep it from agents for now' },
    review: { help: 'Require a sign-off: it never finishes or lands without your review' },
    batch: { value: 'FILE', help: 'Add several tasks from a JSON file, or from stdin for -' },
  },
  examples: [
    'agboard add "Validate coupons" --ac "An expired code is refused" --label api',
    `agboard add --draft --batch - <<'EOF'\n  [{"key": "api", "title": "Add the endpoint"},\n   {"title": "Call it", "dependsOn": ["api"]}]\nEOF`,
  ],
  output: '{task}, or {tasks} for a batch, with provisional if a synced board could not agree on the IDs',
  schema: ({ z, task }) => {
    const provisional = z.optional(z.literal(true));
    return z.union([z.object({ task, provisional }), z.object({ tasks: z.array(task), provisional })]);
  },
  async run(call) {
    const [[title], file] = [call.args, call.flags.batch];
    if (title === undefined && file === undefined) {
      const { misuseError } = await import('../../cli/misuse.ts');
      throw misuseError({ name: 'add', ...add }, { kind: 'missing-argument', name: 'TITLE' });
    }
    if (title !== undefined && file !== undefined)
      throw usageError("TITLE and --batch don't go together.", 'Keep one of them.');
    const fields = {
      body: await call.longText('desc'),
      assignee: ifGiven(call.flags.assignee, assigneeOf),
      owner: call.flags.owner,
      epicId: call.flags.epic,
      isDraft: call.flags.draft || undefined,
      review: call.flags.review || undefined,
      acceptance: conditionTextsOf(call, call.flags.ac),
      labels: labelsOf(call),
      dependsOn: taskIdsOf(call.flags['depends-on']),
    };
    if (file !== undefined) {
      const batch = await readBatchFile(file);
      const { addTasks } = await import('../../operations/tasks/batch.ts');
      return tasksReply(await addTasks(await call.session(), batch, fields), 'The batch is empty.');
    }
    const { addTask } = await import('../../operations/tasks/content.ts');
    return taskReply(await addTask(await call.session(), { title: call.arg(0), ...fields }));
  },
});

async function readBatchFile(file: string): Promise<unknown> {
  const { readLongText } = await import('../../cli/long-text.ts');
  const text = await readLongText(file, 'batch', {
    bytes: LIMITS.batchBytes,
    remedy: 'Split it into several batches.',
  });
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const place = position ? ` in line ${text.slice(0, Number(position)).split('\n').length}` : '';
    const message = text.trim()
      ? `The batch is not JSON${place}: ${messageOf(error)}.`
      : 'The text for --batch is empty.';
    throw usageError(
      message,
      'Give an array such as [{"title": "A task"}]. For a Markdown plan, use `agboard import`.',
    );
  }
}

const EDIT_FLAGS = {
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

export const edit = defineCommand({
  args: 'ID',
  summary: "Change a task's fields",
  details: 'ID may be several, as in 1,3-5: then all are changed or none.',
  flags: EDIT_FLAGS,
  examples: ['agboard edit 1 --title "Validate coupons at checkout" --label urgent', 'agboard edit 1-3 --no-draft'],
  output: '{task}, or {tasks} for several IDs',
  schema: ({ z, task }) => z.union([z.object({ task }), z.object({ tasks: z.array(task) })]),
  async run(call) {
    if (!namesOf(EDIT_FLAGS).some((flag) => call.has(flag))) {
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
  },
});

async function hasBody(call: Call<typeof EDIT_FLAGS>): Promise<boolean> {
  const { showTask } = await import('../../operations/reading/show.ts');
  const root = await call.root();
  for (const id of call.severalTaskIds ?? [call.taskId]) if ((await showTask(root, id)).body.trim()) return true;
  return false;
}

export const history = defineCommand({
  args: 'ID',
  summary: 'Add a progress note or a comment',
  flags: { reason: { ...REASON, help: 'The note; required' } },
  examples: ['agboard history add 1 --reason "The parser works; tests are next"'],
  output: '{task}',
  schema: ({ z, task }) => z.object({ task }),
  async run(call) {
    const note = await call.longText('reason');
    if (note === undefined) throw usageError('The note is missing.', 'Give it as --reason TEXT.');
    const { addNote } = await import('../../operations/tasks/content.ts');
    return taskReply(await addNote(await call.session(), call.taskId, note));
  },
});

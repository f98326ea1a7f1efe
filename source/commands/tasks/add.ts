import { assigneeOf, type Call, conditionTextsOf, ifGiven, labelsOf, taskIdsOf, usageError } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { messageOf } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import { taskReply, tasksReply } from '../display/status.ts';
import { ASSIGNEE, OWNER } from '../shared-flags.ts';

const FLAGS = {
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
} satisfies Flags;

export const command: Command<typeof FLAGS> = {
  args: '[TITLE]',
  summary: 'Add a task to Todo',
  details:
    'With --batch in place of TITLE, it adds all the tasks of a JSON array, or none. Each has a title, and may have key, body, acceptance, epicId, labels, dependsOn, assignee, owner, isDraft and review. dependsOn names keys of the batch or task IDs. The other flags then apply to every task.',
  flags: FLAGS,
  examples: [
    'agboard add "Validate coupons" --ac "An expired code is refused" --label api',
    `agboard add --draft --batch - <<'EOF'\n  [{"key": "api", "title": "Add the endpoint"},\n   {"title": "Call it", "dependsOn": ["api"]}]\nEOF`,
  ],
  output: '{task}, or {tasks} for a batch, with provisional if a synced board could not agree on the IDs',
  schema: ({ z, task }) => {
    const provisional = z.optional(z.literal(true));
    return z.union([z.object({ task, provisional }), z.object({ tasks: z.array(task), provisional })]);
  },
  run,
};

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

async function run(call: Call<typeof FLAGS>): Promise<Reply> {
  const [[title], file] = [call.args, call.flags.batch];
  if (title === undefined && file === undefined) {
    const { misuseError } = await import('../../cli/misuse.ts');
    throw misuseError({ name: 'add', ...command }, { kind: 'missing-argument', name: 'TITLE' });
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
}

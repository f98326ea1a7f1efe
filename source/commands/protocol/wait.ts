import { type Call, taskIdOf, usageError } from '../../cli/call.ts';
import { defineCommand, type Reply } from '../../cli/command.ts';
import { type Flags, type NameOf, namesOf } from '../../cli/flags.ts';
import type { Snapshot } from '../../operations/reading/show.ts';
import { safeLine } from '../../text/escape.ts';
import { epicLine, problemFooter, taskLine } from '../display/status.ts';
import { paint, sections } from '../display/style.ts';
import { answeredText, taskPage } from '../display/task-page.ts';
import { TAKING_FLAGS, takingFilter } from '../shared-flags.ts';

function snapshotText({ project, cursor, epics, tasks, problems }: Snapshot): string {
  return sections(
    `${paint('bold', safeLine(project.name))}\nCursor: ${cursor}`,
    epics.map(epicLine).join('\n'),
    tasks.map((task) => taskLine(task)).join('\n'),
    problemFooter(problems),
  );
}

export const snapshot = defineCommand({
  summary: 'Print every unarchived task in full',
  examples: ['agboard snapshot --json'],
  output: '{fetchedAt, project, version, cursor, epics, tasks, nextTaskId, problems}',
  schema: ({ snapshot }) => snapshot,
  async run(call) {
    const { takeSnapshot } = await import('../../operations/reading/show.ts');
    const snapshot = await takeSnapshot(await call.root());
    return { json: snapshot, text: () => snapshotText(snapshot) };
  },
});

const WAIT_FLAGS = {
  until: { value: 'WHAT', choices: ['task', 'answer'], help: 'What to wait for' },
  'idle-timeout': { value: 'SECONDS', help: 'With --until task, required: when to give up' },
  claim: { help: 'With --until task: also take the task' },
  ...TAKING_FLAGS,
  task: { value: 'ID', help: 'With --until answer: whose question' },
  after: { value: 'CURSOR', help: 'Wait until the board differs from this cursor' },
  timeout: { value: 'SECONDS', help: 'With --after or --until answer: when to give up' },
} satisfies Flags;

export const wait = defineCommand({
  summary: 'Block until there is a task, an answer or a change',
  flags: WAIT_FLAGS,
  examples: [
    'agboard wait --until task --idle-timeout 300 --claim --json',
    'agboard wait --until answer --task 1 --timeout 100 --json',
  ],
  output: 'what `claim` gives or {kind: "idle_timeout"}; {task, answer}; or the snapshot',
  schema: ({ z, decision, offer, snapshot, count, projectId }) =>
    z.union([
      offer,
      z.object({ kind: z.literal('idle_timeout'), projectId, idleTimeoutSeconds: count }),
      decision,
      snapshot,
    ]),
  async run(call) {
    const cursor = call.flags.after;
    if (cursor !== undefined) return afterCursor(call, cursor);
    if (call.flags.until === 'task') return untilTask(call);
    if (call.flags.until === 'answer') return untilAnswer(call);
    throw usageError(call.has('until') ? '--until takes task or answer.' : 'Say what to wait for.', FORMS);
  },
});

const FORMS = 'Use `--until task --idle-timeout SECONDS`, `--until answer --task ID`, or `--after CURSOR`.';

function allowOnly(call: Call<typeof WAIT_FLAGS>, form: string, allowed: NameOf<typeof WAIT_FLAGS>[]): void {
  const stranger = namesOf(WAIT_FLAGS).find((flag) => call.has(flag) && !allowed.includes(flag));
  if (stranger) throw usageError(`--${stranger} doesn't go with ${form}.`, FORMS);
}

async function untilTask(call: Call<typeof WAIT_FLAGS>): Promise<Reply> {
  allowOnly(call, '--until task', ['until', 'idle-timeout', 'claim', 'epic', 'label']);
  const timeoutSeconds = call.seconds('idle-timeout');
  if (timeoutSeconds === undefined)
    throw usageError('--idle-timeout is missing.', 'Give a whole number of seconds from 1 to 86,400.');
  const { waitForTask } = await import('../../operations/waits/waits.ts');
  const result = await waitForTask(await call.session(), {
    timeoutSeconds,
    claim: call.flags.claim,
    filter: await takingFilter(call),
  });
  return {
    json: result,
    text: () => (result.kind === 'task' ? taskPage(result) : `No task became ready in ${timeoutSeconds} s.`),
  };
}

async function untilAnswer(call: Call<typeof WAIT_FLAGS>): Promise<Reply> {
  allowOnly(call, '--until answer', ['until', 'task', 'timeout']);
  const id = call.flags.task;
  if (id === undefined) throw usageError('--task is missing.', 'Give the ID of the task whose question to wait for.');
  const options = { timeoutSeconds: call.seconds('timeout') };
  const { waitForAnswer } = await import('../../operations/waits/waits.ts');
  const decision = await waitForAnswer(await call.root(), taskIdOf(id), { ...options, actor: await call.actor() });
  return {
    json: decision,
    text: () => answeredText(decision.task, decision.answer),
  };
}

async function afterCursor(call: Call<typeof WAIT_FLAGS>, cursor: string): Promise<Reply> {
  allowOnly(call, '--after', ['after', 'timeout']);
  const options = { timeoutSeconds: call.seconds('timeout') };
  const { waitForChange } = await import('../../operations/waits/waits.ts');
  const snapshot = await waitForChange(await call.root(), cursor, options);
  return { json: snapshot, text: () => snapshotText(snapshot) };
}

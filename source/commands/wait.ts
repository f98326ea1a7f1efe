import { type Call, taskIdOf, usageError } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { waitForAnswer, waitForChange, waitForTask } from '../operations/waits/waits.ts';
import { snapshotText } from './text/snapshot.ts';
import { answeredText, taskPage } from './text/task-page.ts';

const FORMS = 'Use `--until task --idle-timeout SECONDS`, `--until answer --task ID`, or `--after CURSOR`.';
const FLAGS = ['until', 'idle-timeout', 'claim', 'task', 'after', 'timeout'];

function allowOnly(call: Call, form: string, allowed: string[]): void {
  const stranger = FLAGS.find((flag) => call.has(flag) && !allowed.includes(flag));
  if (stranger) throw usageError(`--${stranger} doesn't go with ${form}.`, FORMS);
}

async function untilTask(call: Call): Promise<Reply> {
  allowOnly(call, '--until task', ['until', 'idle-timeout', 'claim']);
  const timeoutSeconds = call.seconds('idle-timeout');
  if (timeoutSeconds === undefined)
    throw usageError('--idle-timeout is missing.', 'Give a whole number of seconds from 1 to 86,400.');
  const result = await waitForTask(await call.session(), { timeoutSeconds, claim: call.has('claim') });
  return {
    json: result,
    text: () => (result.kind === 'task' ? taskPage(result) : `No task became ready in ${timeoutSeconds} s.`),
  };
}

async function untilAnswer(call: Call): Promise<Reply> {
  allowOnly(call, '--until answer', ['until', 'task', 'timeout']);
  const id = call.value('task');
  if (id === undefined) throw usageError('--task is missing.', 'Give the ID of the task whose question to wait for.');
  const options = { timeoutSeconds: call.seconds('timeout') };
  const decision = await waitForAnswer(await call.root(), taskIdOf(id), options);
  return {
    json: decision,
    text: () => answeredText(decision.task, decision.answer),
  };
}

async function afterCursor(call: Call, cursor: string): Promise<Reply> {
  allowOnly(call, '--after', ['after', 'timeout']);
  const options = { timeoutSeconds: call.seconds('timeout') };
  const snapshot = await waitForChange(await call.root(), cursor, options);
  return { json: snapshot, text: () => snapshotText(snapshot) };
}

export async function run(call: Call): Promise<Reply> {
  const cursor = call.value('after');
  if (cursor !== undefined) return afterCursor(call, cursor);
  if (call.value('until') === 'task') return untilTask(call);
  if (call.value('until') === 'answer') return untilAnswer(call);
  throw usageError(call.has('until') ? '--until takes task or answer.' : 'Say what to wait for.', FORMS);
}

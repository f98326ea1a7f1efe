import { describe, expect, test } from 'vitest';
import {
  asking,
  BROKEN_TASK,
  boardFiles,
  expectRefused,
  QUESTION,
  startWaiting,
  TIME,
  writeTasks,
} from '../../helpers/commands.ts';
import { boardProject, PERSON } from '../../helpers/project.ts';

const ask = (changes = {}) => ['state', 1, 'pending', '--request-json', JSON.stringify({ ...QUESTION, ...changes })];
const UNTIL_ANSWER = ['wait', '--until', 'answer', '--task', 1];
const KEEP = { actor: 'human', choiceId: 'keep', choiceLabel: 'Keep and migrate them', text: null };
const running = () => writeTasks(boardProject(), { 1: { taskStatus: 'doing', agentStatus: 'running' } });
const taskOf = async (project) => (await project.json('show', 1)).task;

async function askedBoard() {
  const project = running();
  await project.json(...ask(), '--no-wait');
  return project;
}

describe('asking', () => {
  test('waits for the answer with every form of wait', async () => {
    const forms = [undefined, {}, null, { timeoutSeconds: null }, { timeoutSeconds: 86_400 }];
    await Promise.all(
      forms.map(async (wait) => {
        const project = running();
        const { outcome } = await startWaiting(project, ask({ wait }));
        expect(project.readTask(1)).toMatch(/agentStatus: "?pending/);
        const answered = await project.json('answer', 1, 'keep', ...PERSON);
        expect(answered).toMatchObject({ task: { id: 1, taskStatus: 'doing', agentStatus: 'idle' }, answer: KEEP });
        expect(await outcome()).toEqual({ task: answered.task, answer: KEEP, exitCode: 0 });
      }),
    );
  });

  test('timeoutSeconds ends the command, and the question stays', async () => {
    const project = running();
    expect(await project.error(...ask({ wait: { timeoutSeconds: 1 } }))).toMatchObject({
      code: 'wait_timeout',
      exitCode: 1,
    });
    expect(await taskOf(project)).toMatchObject({ agentStatus: 'pending', pendingRequest: QUESTION });
  });

  test('--no-wait returns the task, and whoever watches the board learns of it', async () => {
    const project = running();
    const { cursor } = await project.json('progress');
    const { outcome } = await startWaiting(project, ['wait', '--after', cursor, '--json']);
    const result = await project.json(...ask(), '--no-wait');
    expect(result).toEqual({ task: { ...(await taskOf(project)), agentStatus: 'pending' } });
    expect((await outcome()).tasks).toEqual([result.task]);
  });

  test('interrupting the command leaves the question open', async () => {
    const project = running();
    const { child } = await startWaiting(project, ask());
    const before = boardFiles(project.root);
    child.kill('SIGINT');
    await child;
    expect(boardFiles(project.root)).toEqual(before);
    expect((await taskOf(project)).agentStatus).toBe('pending');
  });

  test('a note or a slip in an editor does not end the wait', async () => {
    const project = running();
    const { outcome } = await startWaiting(project, ask());
    await project.json('history', 'add', 1, '--reason', 'Thinking about it.', ...PERSON);
    const good = project.readTask(1);
    project.write('tasks/1/TASK.md', BROKEN_TASK);
    expect((await project.error('answer', 1, 'drop')).code).toBe('file_invalid');
    project.write('tasks/1/TASK.md', good);
    await project.json('answer', 1, 'keep');
    expect(await outcome()).toMatchObject({ answer: KEEP, exitCode: 0 });
  });
});

describe('answering', () => {
  test.each([
    [['keep'], KEEP],
    [['--text', 'Ask finance'], { ...KEEP, choiceId: null, choiceLabel: null, text: 'Ask finance' }],
    [['keep', '--text', 'Paid ones', '--request', 'request-1'], { ...KEEP, text: 'Paid ones' }],
  ])('with %j makes the task Idle in its lane and records the answer', async (args, expected) => {
    const { task, answer } = await writeTasks(boardProject(), { 1: asking() }).json('answer', 1, ...args);
    expect(answer).toEqual(expected);
    expect(task).toMatchObject({
      taskStatus: 'todo',
      agentStatus: 'idle',
      pendingRequest: null,
      pendingRequestId: null,
    });
    expect(task.requestAnswers).toEqual([
      {
        ...expected,
        requestId: 'request-1',
        question: QUESTION.question,
        askedAt: asking().pendingRequest.askedAt,
        at: TIME,
      },
    ]);
  });

  test('needs an open question, and one of its choices or a text', async () => {
    const project = writeTasks(boardProject(), { 1: asking(), 2: {} });
    await expectRefused(project, 'invalid_argument', 2, ['answer', 1]);
    await expectRefused(project, 'invalid_value', 2, ['answer', 1, '--text', ' ']);
    await expectRefused(project, 'request_choice_unknown', 2, ['answer', 1, 'other', '--text', 'Words']);
    await expectRefused(project, 'request_changed', 1, ['answer', 2, 'keep']);
  });
});

describe('a question that is withdrawn or replaced', () => {
  test.each([
    ['a move', ['mv', 1, 'todo']],
    ['another state', ['state', 1, 'running']],
    ['archiving', ['archive', 1]],
    ['a person taking the task', ['edit', 1, '--assignee', 'human']],
    ['another question', [...ask({ question: 'Or the new ones?' }), '--no-wait']],
  ])('by %s ends its waiter, and its answer is refused', async (_, args) => {
    const project = running();
    const { outcome } = await startWaiting(project, ask());
    const [, requestId] = /pendingRequestId: "?(\w+)/.exec(project.readTask(1));
    await project.json(...args, ...PERSON);
    expect(await outcome()).toMatchObject({ code: 'request_changed', exitCode: 1 });
    await expectRefused(project, 'request_changed', 1, ['answer', 1, 'keep', '--request', requestId, ...PERSON]);
    expect(project.readTask(1)).not.toContain('requestAnswers');
  });

  test('by removing the task ends its waiter', async () => {
    const project = running();
    const { outcome } = await startWaiting(project, ask());
    await project.json('rm', 1, '--yes', ...PERSON);
    expect(await outcome()).toMatchObject({ code: 'request_changed', exitCode: 1 });
  });
});

describe('resuming', () => {
  test('the identical question, while open, asks nothing new and waits again', async () => {
    const project = await askedBoard();
    const before = boardFiles(project.root);
    const waiters = await Promise.all([
      startWaiting(project, ask({ wait: { timeoutSeconds: 600 } })),
      startWaiting(project, [...UNTIL_ANSWER, '--json']),
    ]);
    expect(boardFiles(project.root)).toEqual(before);
    const { task } = await project.json('answer', 1, 'keep');
    for (const { outcome } of waiters) expect(await outcome()).toEqual({ task, answer: KEEP, exitCode: 0 });
  });

  test('the identical question gets its answer, until something else happens to the task', async () => {
    const project = await askedBoard();
    const answered = await project.json('answer', 1, 'keep');
    expect(await project.json(...ask())).toEqual(answered);
    await project.json('state', 1, 'running');
    expect((await project.json(...ask(), '--no-wait')).task.agentStatus).toBe('pending');
  });

  test('the same words with other choices are a new question', async () => {
    const project = await askedBoard();
    await project.json('answer', 1, 'keep');
    const choices = [QUESTION.choices[0], { id: 'keep', label: 'Keep them as they are' }];
    expect((await project.json(...ask({ choices }), '--no-wait')).task.pendingRequest.choices).toEqual(choices);
  });

  test('wait --until answer returns at once with the answer to the latest question', async () => {
    const project = await askedBoard();
    await project.json('answer', 1, 'drop');
    await project.json(...ask({ question: 'Really?' }), '--no-wait');
    await expectRefused(project, 'wait_timeout', 1, [...UNTIL_ANSWER, '--timeout', 1]);
    await project.json('answer', 1, 'keep');
    const { task } = await project.json('state', 1, 'running');
    expect(await project.json(...UNTIL_ANSWER, '--timeout', 86_400)).toEqual({ task, answer: KEEP });
  });

  test('wait --until answer never gives an earlier answer for a withdrawn question', async () => {
    const project = await askedBoard();
    await project.json('answer', 1, 'drop');
    await project.json(...ask({ question: 'Really?' }), '--no-wait');
    await project.json('state', 1, 'idle');
    await expectRefused(project, 'request_changed', 1, UNTIL_ANSWER);
  });

  test('wait --until answer needs a task with a question, and a timeout in range', async () => {
    const project = running();
    await expectRefused(project, 'request_changed', 1, UNTIL_ANSWER);
    await expectRefused(project, 'task_not_found', 3, ['wait', '--until', 'answer', '--task', 9]);
    const timeouts = [0, 86_401].map((seconds) => [...UNTIL_ANSWER, '--timeout', seconds]);
    await expectRefused(project, 'invalid_argument', 2, ['wait', '--until', 'answer'], ...timeouts);
  });
});

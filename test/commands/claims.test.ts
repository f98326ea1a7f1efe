import os from 'node:os';
import { describe, expect, test } from 'vitest';
import { boardProject, PERSON } from '../helpers/project.ts';

const LONG_AGO = '2020-01-01T00:00:00Z';
const HELD = { taskStatus: 'doing', agentStatus: 'running', claimedBy: 'ann', createdAt: LONG_AGO };
const CONDITION = { acceptance: [{ id: 'AC-1', text: 'Works', done: false }] };
const QUESTION = {
  question: 'Keep them?',
  choices: [
    { id: 'keep', label: 'Keep' },
    { id: 'drop', label: 'Drop' },
  ],
};
const ASK = ['pending', '--no-wait', '--request-json', JSON.stringify(QUESTION)];

function boardWith(...tasks) {
  const project = boardProject();
  for (const [index, fields] of tasks.entries()) project.writeTask(index + 1, fields);
  return project;
}

const race = (project, count, argsOf) =>
  Promise.all(Array.from({ length: count }, (_, index) => project.run([...argsOf(index), '--json'])));

describe('claim', () => {
  test('takes what the wait would pick, and answers in its shape', async () => {
    const project = boardWith({ isDraft: true }, {}, { epicId: 'API' });
    project.writeEpic('API');
    const offer = await project.json('wait', '--until', 'task', '--idle-timeout', 5);
    const claimed = await project.json('claim', '--as', 'ann');
    const { cursor } = await project.json('progress');
    expect(claimed).toEqual({ ...offer, cursor, task: expect.objectContaining({ id: 3 }) });
    expect(claimed.task).toMatchObject({ taskStatus: 'doing', agentStatus: 'running', claimedBy: 'ann' });
    expect(claimed.task.history.at(-1)).toMatchObject({ actor: 'ai', by: 'ann' });
    expect(await project.text('ls')).toContain('claimed by ann');
    expect((await project.json('claim', 2)).task.id).toBe(2);
    expect(await project.json('claim')).toEqual({ kind: 'none' });
  });

  test('refuses a named task that is not ready, and says why', async () => {
    const refusals = {
      task_is_draft: { isDraft: true },
      task_blocked: { dependsOn: [1] },
      task_is_done: { taskStatus: 'done' },
      task_archived: { archivedAt: LONG_AGO },
      invalid_state_for_assignee: { assignee: 'human' },
    };
    const project = boardWith(...Object.values(refusals));
    for (const [index, code] of [...Object.keys(refusals), 'task_not_found'].entries())
      expect((await project.error('claim', index + 1)).code).toBe(code);
  });

  test("is named by --as, else AGBOARD_AGENT, else the client's variables, else the login", async () => {
    const project = boardWith({}, {}, {}, {}, {}, {});
    const nameWith = async (env, ...args) => {
      const { task } = JSON.parse((await project.run(['claim', '--json', ...args], { env })).stdout);
      expect(task.history.at(-1).by).toBe(task.claimedBy);
      return task.claimedBy;
    };
    const claude = { CLAUDE_CODE_SESSION_ID: '1-abc123' };
    expect(await nameWith({ ...claude, AGBOARD_AGENT: 'bob' }, '--as', 'ann')).toBe('ann');
    expect(await nameWith({ ...claude, AGBOARD_AGENT: 'bob' })).toBe('bob');
    expect(await nameWith(claude)).toBe('claude-abc123');
    expect(await nameWith({ CODEX_SESSION_ID: '1-aaaaaa' })).toBe('codex-aaaaaa');
    expect(await nameWith({ CODEX_SESSION_ID: '1-aaaaaa', CODEX_THREAD_ID: '1-bbbbbb' })).toBe('codex-bbbbbb');
    expect(await nameWith({})).toBe(os.userInfo().username);
  });

  test('with wait, takes a task once it is ready', async () => {
    const project = boardWith({ ...HELD, ...CONDITION }, { dependsOn: [1] });
    const waiting = project.json('wait', '--until', 'task', '--claim', '--idle-timeout', 100, '--as', 'bob');
    await project.json('ac', 'check', 1, 1, '--as', 'ann');
    expect((await waiting).task).toMatchObject({ id: 2, agentStatus: 'running', claimedBy: 'bob' });
  });
});

describe('a claim', () => {
  test('lasts through a question and its answer, and its holder is offered the task first', async () => {
    const project = boardWith({ isDraft: true }, HELD);
    await project.json('state', 2, ...ASK, '--as', 'ann');
    expect((await project.error('claim', 2, '--as', 'bob')).code).toBe('task_claimed');
    expect((await project.json('answer', 2, 'keep', ...PERSON)).task).toMatchObject({
      agentStatus: 'idle',
      claimedBy: 'ann',
    });
    expect(await project.json('claim', '--as', 'bob')).toEqual({ kind: 'none' });
    project.writeTask(1);
    expect((await project.json('claim', '--as', 'ann')).task).toMatchObject({ id: 2, agentStatus: 'running' });
  });

  test("refuses another agent's change of lane or state, but not its comment", async () => {
    const project = boardWith({ ...HELD, ...CONDITION });
    const before = project.readTask(1);
    const attempts = [
      ['mv', 1, 'todo'],
      ['state', 1, 'idle'],
      ['state', 1, ...ASK],
      ['ac', 'check', 1, 1],
      ['archive', 1],
      ['edit', 1, '--draft'],
      ['release', 1],
    ];
    for (const args of attempts) {
      const error = await project.error(...args, '--as', 'bob');
      expect(error, args.join(' ')).toMatchObject({ code: 'task_claimed', message: expect.stringContaining('ann') });
    }
    expect(project.readTask(1)).toBe(before);
    const { task } = await project.json('history', 'add', 1, '--reason', 'See task 9', '--as', 'bob');
    expect(task).toMatchObject({ claimedBy: 'ann', history: [{ by: 'bob', reason: 'See task 9' }] });
  });

  test('is ended by its holder or by a person', async () => {
    const project = boardWith(HELD, HELD);
    const free = { agentStatus: 'idle', claimedBy: null };
    expect((await project.json('release', 1, '--as', 'ann')).task).toMatchObject(free);
    expect((await project.json('release', 2, '--as', 'bob', ...PERSON)).task).toMatchObject(free);
    expect((await project.json('claim', '--as', 'bob')).task.id).toBe(1);
  });

  test('can be taken over after a silence, on the record, unless its task is Pending', async () => {
    const project = boardWith(
      { ...HELD, agentStatus: 'pending', pendingRequest: QUESTION },
      { ...HELD, history: [{ at: new Date().toISOString(), reason: 'Still at it' }] },
      HELD,
      { ...HELD, agentStatus: 'idle' },
    );
    const takeOver = ['claim', '--stale-after', 3600, '--as', 'bob'];
    expect(await project.json('claim', '--as', 'bob')).toEqual({ kind: 'none' });
    for (const id of [1, 2]) expect((await project.error(...takeOver, id)).code).toBe('task_claimed');
    const { task } = await project.json(...takeOver);
    expect(task).toMatchObject({ id: 3, claimedBy: 'bob' });
    expect(task.history.at(-1).reason).toMatch(/bob.*ann.*2020/);
    expect((await project.json(...takeOver, 4)).task.claimedBy).toBe('bob');
    expect(await project.json(...takeOver)).toEqual({ kind: 'none' });
  });
});

describe('in a race', () => {
  test.each([
    ['under their own names', (index) => `agent-${index}`],
    ['under one name', () => 'shared'],
  ])('for one task %s, one wins and the rest are told who', async (_, nameOf) => {
    const results = await race(boardWith({}), 5, (index) => ['claim', 1, '--as', nameOf(index)]);
    const winners = results.filter(({ exitCode }) => exitCode === 0);
    expect(winners).toHaveLength(1);
    const { claimedBy } = JSON.parse(winners[0].stdout).task;
    for (const { stderr } of results.filter(({ exitCode }) => exitCode !== 0))
      expect(JSON.parse(stderr).error).toMatchObject({
        code: 'task_claimed',
        message: expect.stringContaining(claimedBy),
      });
  });

  test('for the next task under one name, each gets another', async () => {
    const results = await race(boardWith({}, {}, {}), 4, () => ['claim', '--as', 'shared']);
    expect(results.map(({ stdout }) => JSON.parse(stdout).task?.id).sort()).toEqual([1, 2, 3, undefined]);
  });
});

import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { changes, conversation, ids, SESSION_START } from '../../helpers/live-hook.ts';
import { boardProject, PERSON } from '../../helpers/project.ts';

const AT = '2026-10-17T10:00:00Z';
const MINE = { taskStatus: 'doing', agentStatus: 'running', claimedBy: 'claude-abc123' };
const comment = (reason) => ({ at: AT, actor: 'human', reason });
const QUESTION = JSON.stringify({
  question: 'Keep them?',
  choices: [
    { id: 'keep', label: 'Keep' },
    { id: 'drop', label: 'Drop' },
  ],
});

async function started(count, fields = () => ({})) {
  const project = boardProject();
  for (let id = 1; id <= count; id++) project.writeTask(id, fields(id));
  const hook = conversation(project);
  return { project, hook, first: await hook() };
}

describe('the start of a conversation', () => {
  test('gets the table, and then nothing until the next SessionStart', async () => {
    const { project, hook, first } = await started(2);
    const table = await project.json('progress');
    expect(first).toEqual({ tag: 'AGBOARD_PROGRESS', ...table, fetchedAt: expect.any(String) });
    expect(await hook()).toBeNull();
    expect((await hook(SESSION_START)).tag).toBe('AGBOARD_PROGRESS');
    expect(await hook({ hook_event_name: 'UserPromptSubmit' })).toBeNull();
  });

  test('is its own for each session and subagent', async () => {
    const { project, hook } = await started(1);
    expect((await hook({ agent_id: 'a1', hook_event_name: 'SubagentStart' })).tag).toBe('AGBOARD_PROGRESS');
    expect((await hook({ session_id: 'another' })).tag).toBe('AGBOARD_PROGRESS');
    project.writeTask(2);
    expect(ids((await hook({ agent_id: 'a1' })).changed)).toEqual([2]);
    expect(ids((await hook()).changed)).toEqual([2]);
  });

  test("on a large board gets a brief, with the agent's own tasks and a true count of the rest", async () => {
    const special = {
      1: { dependsOn: [2] },
      3: { ...MINE, claimedBy: 'codex-thread' },
      4: { ...MINE, claimedBy: 'ann' },
      60: MINE,
    };
    const { project, hook, first } = await started(60, (id) => special[id]);
    expect(first).toMatchObject({ tag: 'AGBOARD_BRIEF', counts: { todo: 57, doing: 3, pending: 0, ready: 56 } });
    expect(ids(first.mine)).toEqual([60]);
    expect(ids(first.next).slice(0, 2)).toEqual([2, 5]);
    expect(first.omitted).toBe(59 - first.next.length);
    expect(first.command).toContain('agboard progress');
    expect(JSON.stringify(first).length).toBeLessThan(3100);
    expect(ids((await hook(SESSION_START, { env: { AGBOARD_AGENT: 'ann' } })).mine)).toEqual([4]);
    const codexSubagent = conversation(project, { agent_id: '0-thread' }, ['--agent', 'codex']);
    expect(ids((await codexSubagent()).mine)).toEqual([3]);
  });

  test('measures the table in bytes, not characters', async () => {
    const { first } = await started(14, () => ({ title: '注'.repeat(200) }));
    expect(first.tag).toBe('AGBOARD_BRIEF');
  });
});

describe('after a change', () => {
  test('come the rows that changed, and those that left with the reason', async () => {
    const { project, hook } = await started(8, (id) => (id === 7 ? { dependsOn: [1] } : {}));
    project.writeTask(1, { taskStatus: 'done' });
    project.writeTask(2, { archivedAt: AT });
    fs.rmSync(`${project.root}/tasks/3`, { recursive: true });
    project.writeTask(4, { agentStatus: 'pending', pendingRequest: JSON.parse(QUESTION) });
    project.write('tasks/5/TASK.md', '---\ntitle: a: b\n---\n');
    project.writeTask(6, { title: 'Renamed' });
    project.writeEpic('API', { name: 'The API' });
    project.writeTask(9, { epicId: 'API' });

    const news = await hook();
    expect(news.left).toEqual(
      ['done', 'archived', 'removed', 'pending', 'unreadable'].map((why, at) => ({ id: at + 1, why })),
    );
    expect(news.changed).toMatchObject([{ id: 9, epicId: 'API' }, { id: 6, title: 'Renamed' }, { id: 7 }]);
    expect(news.changed[2].blockedBy).toBeUndefined();
    expect(news.epics).toMatchObject([{ id: 'API', name: 'The API' }]);
    expect(news.problems).toMatchObject([{ file: 'tasks/5/TASK.md', line: 2 }]);
    project.writeTask(8, { title: 'Again' });
    expect(await hook()).toEqual(changes({ changed: [expect.objectContaining({ id: 8 })] }));
  });

  test('to the order comes what is next', async () => {
    const { project, hook } = await started(3);
    project.writeBoard({ priority: [3] });
    expect(await hook()).toEqual(changes({ next: [3, 1, 2] }));
  });

  test("come a person's comments on tasks in Doing, once, and no agent's notes", async () => {
    const { project, hook } = await started(2, (id) => (id === 1 ? { ...MINE, history: [comment('Old')] } : {}));
    await project.json('history', 'add', 1, '--reason', 'Progress');
    project.writeTask(2, { history: [comment('Not started yet')] });
    expect(await hook()).toBeNull();
    await project.json('history', 'add', 1, '--reason', 'Use v2', ...PERSON);
    expect(await hook()).toEqual(changes({ comments: [{ id: 1, at: expect.any(String), text: 'Use v2' }] }));
    expect(await hook()).toBeNull();
  });

  test('comments are told by what they are, not by how many there are', async () => {
    const earlier = { ...comment('From the other clone'), at: '2026-10-16T10:00:00Z' };
    const { project, hook } = await started(1, () => ({ ...MINE, history: [comment('Latest')] }));
    const toldAfter = async (...history) => {
      project.writeTask(1, { ...MINE, history });
      return (await hook())?.comments?.map(({ text }) => text);
    };
    expect(await toldAfter(earlier, comment('Latest'))).toEqual(['From the other clone']);
    expect(await toldAfter(earlier, comment('In its place'))).toEqual(['In its place']);
    expect(await toldAfter()).toBeUndefined();
    expect(await toldAfter(earlier, comment('Latest'))).toBeUndefined();
    expect(await toldAfter(earlier, comment('Latest'), comment('Latest'))).toEqual(['Latest']);
  });

  test('so are answers', async () => {
    const answer = (text, at) => ({ question: 'Keep them?', actor: 'human', text, at });
    const { project, hook } = await started(1, () => ({ ...MINE, requestAnswers: [answer('Yes', AT)] }));
    project.writeTask(1, { ...MINE, requestAnswers: [answer('Earlier', '2026-10-16T10:00:00Z'), answer('Yes', AT)] });
    expect((await hook()).answers).toMatchObject([{ text: 'Earlier' }]);
  });

  test('comes the answer, with the row that it brings back', async () => {
    const { project, hook } = await started(1, () => MINE);
    await project.json('state', 1, 'pending', '--no-wait', '--request-json', QUESTION);
    expect(await hook()).toEqual(changes({ left: [{ id: 1, why: 'pending' }] }));
    await project.json('answer', 1, 'keep', '--text', 'Only paid ones', ...PERSON);
    expect(await hook()).toEqual(
      changes({
        answers: [{ id: 1, question: 'Keep them?', choiceId: 'keep', choiceLabel: 'Keep', text: 'Only paid ones' }],
        changed: [expect.objectContaining({ id: 1, agentStatus: 'idle', claimedBy: 'claude-abc123' })],
      }),
    );
  });

  test('an agent that waits for an answer hears that its task was called off', async () => {
    const { project, hook } = await started(1, () => ({
      ...MINE,
      agentStatus: 'pending',
      pendingRequest: JSON.parse(QUESTION),
    }));
    project.writeTask(1, { archivedAt: AT });
    expect(await hook()).toEqual(changes({ left: [{ id: 1, why: 'archived' }] }));
  });

  test('a comment outlasts a compaction, and an old one is not repeated by a mended file', async () => {
    const { project, hook } = await started(1, () => MINE);
    const commented = { ...MINE, history: [comment('Use v2')] };
    project.writeTask(1, commented);
    expect((await hook(SESSION_START)).tag).toBe('AGBOARD_PROGRESS');
    expect((await hook()).comments).toMatchObject([{ text: 'Use v2' }]);
    project.write('tasks/1/TASK.md', '');
    expect((await hook()).left).toEqual([{ id: 1, why: 'unreadable' }]);
    project.writeTask(1, commented);
    expect(await hook()).toEqual(changes({ changed: [expect.objectContaining({ id: 1 })] }));
  });

  test("that is too large, the agent's own messages come first and the rest is accounted for", async () => {
    const { project, hook } = await started(80, (id) => (id === 80 ? MINE : {}));
    const history = [comment('注'.repeat(5000))];
    for (let id = 1; id < 80; id++) project.writeTask(id, { taskStatus: 'doing', history });
    project.writeTask(80, { ...MINE, history });
    const news = await hook();
    expect(news.comments).toMatchObject([{ id: 80, isCut: true }]);
    expect(news.changed.length + news.omitted.changed).toBe(79);
    expect(news.unread.length + news.omitted.unread).toBe(79);
    expect(news.omitted.comments).toBe(79);
    expect(news.command).toContain('agboard progress');
    expect(await hook()).toBeNull();
  });

  test('parallel tool calls tell it once', async () => {
    const { project, hook } = await started(1);
    project.writeTask(2);
    const replies = await Promise.all(Array.from({ length: 6 }, () => hook()));
    expect(replies.filter(Boolean)).toEqual([changes({ changed: [expect.objectContaining({ id: 2 })] })]);
  });
});

test('a rewritten task or plan is told once, to the agent that works to it', async () => {
  const project = boardProject();
  const theirs = { ...MINE, claimedBy: 'another' };
  project.writeEpic('SHOP', {}, 'One page.');
  project.writeTask(1, { ...MINE, title: 'Cart', epicId: 'SHOP' }, 'In euros.');
  project.writeTask(2, theirs, 'Old.');
  const hook = conversation(project);
  await hook();
  project.writeTask(1, { ...MINE, title: 'Cart', epicId: 'SHOP' }, 'In cents.');
  project.writeTask(2, theirs, 'New.');
  expect((await hook()).edits).toEqual([{ id: 1, part: 'task', text: '# Cart\n\nIn cents.' }]);
  project.writeEpic('SHOP', {}, 'Two pages.');
  await hook(SESSION_START);
  expect(await hook()).toEqual(changes({ edits: [{ id: 1, part: 'plan', text: 'Two pages.' }] }));
  await project.json('history', 'add', 1, '--reason', 'Going on', '--as', MINE.claimedBy);
  expect(await hook()).toBeNull();
});

import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { rewordCondition } from '../../../source/model/rules/conditions.ts';
import { changeTask } from '../../../source/operations/change.ts';
import { claimTask, releaseTask } from '../../../source/operations/claims/claims.ts';
import { undo } from '../../../source/operations/editing/undo.ts';
import { addEpic, editEpic, removeEpic } from '../../../source/operations/epics.ts';
import { readBoard } from '../../../source/operations/reading/lists.ts';
import { showEpic, showTask } from '../../../source/operations/reading/show.ts';
import { sendBackTask } from '../../../source/operations/review/send-back.ts';
import * as archiving from '../../../source/operations/tasks/archive.ts';
import * as acceptance from '../../../source/operations/tasks/conditions.ts';
import * as content from '../../../source/operations/tasks/content.ts';
import { answerQuestion, askQuestion } from '../../../source/operations/tasks/decisions.ts';
import * as lanes from '../../../source/operations/tasks/lanes.ts';
import { boardProject, SLOW, sessionOf } from '../../helpers/project.ts';

const tasks = { ...archiving, ...acceptance, ...content, ...lanes };
const QUESTION = { question: 'Which?', choices: ['a', 'b'].map((id) => ({ id, label: id.toUpperCase() })) };
const conditions = (...met) => met.map((done, index) => ({ id: `AC-${index + 1}`, text: `Do ${index + 1}`, done }));

function setUp(fields = {}, body = '') {
  const project = boardProject();
  project.writeTask(1, fields, body);
  const show = (id = 1) => showTask(project.root, id);
  return { project, show, person: sessionOf(project), agent: sessionOf(project, 'ai', 'claude-1') };
}

const refusal = (text) => ({ message: "That can't be undone.", reason: expect.stringContaining(text) });

describe('moves', () => {
  test('the claim and the question come back, with one history entry', async () => {
    const { person, agent, show } = setUp();
    await claimTask(agent);
    const { task: asked } = await askQuestion(agent, 1, QUESTION);
    const moved = await tasks.moveTask(person, 1, 'todo');
    expect(await undo(person, [moved])).toEqual({ notes: [] });
    const { history, updatedAt: _, ...task } = await show();
    expect(asked).toMatchObject(task);
    expect(history.slice(moved.after.history.length)).toMatchObject([
      { kind: 'undo', actor: 'human', reason: 'Undone: Moved to Todo.' },
    ]);
  });

  test("an agent's note and label stay", async () => {
    const { person, agent, show } = setUp();
    const moved = await tasks.moveTask(person, 1, 'doing');
    await tasks.addNote(agent, 1, 'Looked at it');
    await tasks.editTask(agent, 1, { addLabels: ['api'] });
    await undo(person, [moved]);
    const task = await show();
    expect(task).toMatchObject({ taskStatus: 'todo', startedAt: null, labels: ['api'] });
    expect(task.history[1].reason).toBe('Looked at it');
  });

  test('a task that an agent has taken since is left alone, with the reason it was sent back for', async () => {
    const { person, agent, project } = setUp({ taskStatus: 'done', acceptance: conditions(true) });
    const sent = await sendBackTask(person, 1, { reason: 'Cover lowercase' });
    await claimTask(agent);
    const file = project.readTask(1);
    await expect(undo(person, [sent])).rejects.toMatchObject(refusal('an agent has worked on it'));
    expect(project.readTask(1)).toBe(file);
  });

  test('a review that was sent back is submitted again', async () => {
    const submittedAt = '2026-10-11T00:00:00Z';
    const { person, show } = setUp({ taskStatus: 'doing', review: true, submittedAt, acceptance: conditions(true) });
    await undo(person, [await sendBackTask(person, 1, { reason: 'More' })]);
    expect(await show()).toMatchObject({ submittedAt, acceptance: conditions(true) });
  });

  const SUBMITTED = {
    taskStatus: 'doing',
    review: true,
    submittedAt: '2026-10-11T00:00:00Z',
    acceptance: conditions(true),
  };
  const typed = ['Rename it', 'Test it'].map((text) => ({ path: 'a.ts', from: 1, to: 1, text }));

  test('a send-back with comments on lines is taken back whole', async () => {
    const { person, show } = setUp(SUBMITTED);
    const { notes } = await undo(person, [await sendBackTask(person, 1, { typed })]);
    const task = await show();
    expect(task).toMatchObject(SUBMITTED);
    expect(task.history.filter(({ reason }) => reason.startsWith('Retracted:'))).toHaveLength(2);
    expect(notes).toEqual([expect.stringContaining('retracted')]);
  });

  test.each([
    ['finished', (agent) => tasks.tickConditions(agent, 1, ['AC-2'], true)],
    ['let go of', (agent) => releaseTask(agent, 1)],
  ])('a send-back whose rework an agent has %s is refused, with or without comments', async (_, end) => {
    for (const request of [{ reason: 'More' }, { typed }]) {
      const { person, agent, project } = setUp(SUBMITTED);
      const sent = await sendBackTask(person, 1, request);
      await claimTask(agent);
      await end(agent);
      const file = project.readTask(1);
      await expect(undo(person, [sent])).rejects.toMatchObject(refusal('an agent has worked on it'));
      expect(project.readTask(1)).toBe(file);
    }
  });

  test('a submission that can no longer come back is refused, and finishes nothing', async () => {
    const { person, show } = setUp(SUBMITTED);
    const sent = await sendBackTask(person, 1, { reason: 'More' });
    await tasks.editTask(person, 1, { review: false });
    await expect(undo(person, [sent])).rejects.toMatchObject(refusal("can't come back"));
    expect((await show()).taskStatus).toBe('doing');
  });

  test('what somebody else has already reversed is not called undone', async () => {
    const { person, agent, project } = setUp();
    project.writeEpic('API', { name: 'Old' });
    const moved = await tasks.moveTask(person, 1, 'doing');
    const labelled = await tasks.editTask(person, 1, { addLabels: ['a'] });
    const renamed = await editEpic(person, 'API', { name: 'New' });
    await tasks.moveTask(agent, 1, 'todo');
    await tasks.editTask(agent, 1, { removeLabels: ['a'] });
    await editEpic(agent, 'API', { name: 'Old' });
    await expect(undo(person, [moved])).rejects.toMatchObject(refusal('lane or state has changed'));
    for (const step of [labelled, renamed])
      await expect(undo(person, [step])).rejects.toMatchObject(refusal('already as it was'));
  });

  test('an undo is whole when somebody else has reversed a part of it', async () => {
    const { person, project } = setUp();
    project.writeTask(2, {});
    const steps = await tasks.editTasks(person, [1, 2], { addLabels: ['a'] });
    await tasks.editTask(person, 2, { removeLabels: ['a'] });
    expect(await undo(person, steps)).toEqual({ notes: ['Task 2: it is already as it was.'] });
  });

  test('of several tasks, one that is gone does not hold up the rest', async () => {
    const { person, project, show } = setUp();
    project.writeTask(2);
    const steps = await tasks.archiveTasks(person, [1, 2]);
    await tasks.removeTask(person, 2);
    expect(await undo(person, steps)).toEqual({ notes: ['There is no task 2.'], isPartial: true });
    expect((await show()).archivedAt).toBeNull();
  });

  test('another task under the same ID is not touched', async () => {
    const { person, project } = setUp({ uid: 'first' });
    const moved = await tasks.moveTask(person, 1, 'doing');
    project.writeTask(1, { uid: 'second', taskStatus: 'doing' });
    await expect(undo(person, [moved])).rejects.toMatchObject(refusal('another task'));
  });
});

describe('edits', () => {
  test('fields and list items go back singly, and the history keeps the words', async () => {
    const { person, agent, show } = setUp({ labels: ['old', 'kept'] }, 'First');
    const edit = { title: 'Mine', body: 'My plan', addLabels: ['mine'], removeLabels: ['old'] };
    const edited = await tasks.editTask(person, 1, edit);
    await tasks.editTask(agent, 1, { title: 'Theirs', addLabels: ['theirs'] });
    expect(await undo(person, [edited])).toEqual({ notes: ['Task 1: its title has changed since.'], isPartial: true });
    const task = await show();
    expect(task).toMatchObject({ title: 'Theirs', body: edited.before.body, labels: ['old', 'kept', 'theirs'] });
    expect(task.history.at(-1).reason).toMatch(/^Partly undone.*My plan/s);
  });

  test.each([
    [{ assignee: 'human' }, { assignee: 'ai' }],
    [{ isDraft: true }, { isDraft: false }],
  ])('a task that was %o is not taken from the agent that has claimed it', async (fields, edit) => {
    const { person, agent } = setUp(fields);
    const edited = await tasks.editTask(person, 1, edit);
    await claimTask(agent);
    await expect(undo(person, [edited])).rejects.toMatchObject(refusal('an agent has worked on it'));
  });

  test('no cycle and no missing epic comes back', async () => {
    const { person, project } = setUp({ dependsOn: [2], epicId: 'API' });
    project.writeTask(2);
    project.writeEpic('API', { name: 'API' });
    const edited = await tasks.editTask(person, 1, { removeDependsOn: [2], epicId: null });
    await tasks.editTask(person, 2, { addDependsOn: [1] });
    await removeEpic(person, 'API');
    await expect(undo(person, [edited])).rejects.toMatchObject(
      refusal("API is gone. Task 1: it can't depend on task 2"),
    );
  });
});

describe('conditions', () => {
  test('undoing the last tick undoes the finish', async () => {
    const state = { taskStatus: 'doing', agentStatus: 'running', claimedBy: 'claude-1' };
    const { person, show } = setUp({ ...state, acceptance: conditions(true, false) });
    const ticked = await tasks.tickConditions(person, 1, ['AC-2'], true);
    expect(ticked.task.taskStatus).toBe('done');
    await undo(person, [ticked]);
    expect(await show()).toMatchObject({ ...state, acceptance: conditions(true, false) });
  });

  test("an agent's tick stays, and so does a tick that the task has finished on", async () => {
    const { person, agent, show } = setUp({ acceptance: conditions(false, false, false) });
    const first = await tasks.tickConditions(person, 1, ['AC-1'], true);
    await tasks.tickConditions(agent, 1, ['AC-2'], true);
    await undo(person, [first]);
    expect((await show()).acceptance).toEqual(conditions(false, true, false));
    const again = await tasks.tickConditions(person, 1, ['AC-1'], true);
    await tasks.tickConditions(agent, 1, ['AC-3'], true);
    await expect(undo(person, [again])).rejects.toMatchObject(refusal('lane or state has changed'));
  });

  test('a removed one comes back under a new ID if its own was given out again', async () => {
    const { person, agent, show } = setUp({ acceptance: conditions(false, true) });
    const removed = await tasks.removeConditions(person, 1, ['AC-2']);
    await changeTask(agent, 1, (task) => ({
      ...task,
      acceptance: [...task.acceptance, { id: 'AC-2', text: 'Theirs', done: false }],
    }));
    await undo(person, [removed]);
    expect((await show()).acceptance.slice(1)).toEqual([
      { id: 'AC-2', text: 'Theirs', done: false },
      { id: 'AC-3', text: 'Do 2', done: true },
    ]);
  });

  test('an added one stays once it is met', async () => {
    const { person, agent, show } = setUp({ acceptance: conditions(false) });
    const added = await tasks.addConditions(person, 1, ['Met', 'Unmet']);
    await tasks.tickConditions(agent, 1, ['AC-2'], true);
    expect(await undo(person, [added])).toEqual({ notes: ['Task 1: AC-2 has changed since.'], isPartial: true });
    const task = await show();
    expect(task.acceptance.map(({ text }) => text)).toEqual(['Do 1', 'Met']);
    expect(task.history.at(-1).reason).toContain('AC-3 was: Unmet');
  });
});

describe('answers and comments', () => {
  test('the question opens again, unless the agent has gone on', async () => {
    const { person, agent, show } = setUp({ taskStatus: 'doing' });
    const { requestId } = await askQuestion(agent, 1, QUESTION);
    await undo(person, [await answerQuestion(person, 1, { choiceId: 'a', text: 'My words' })]);
    const task = await show();
    expect(task).toMatchObject({ agentStatus: 'pending', pendingRequestId: requestId, requestAnswers: [] });
    expect(task.history.at(-1).reason).toContain('My words');

    const answered = await answerQuestion(person, 1, { choiceId: 'b' });
    await tasks.addNote(agent, 1, 'Doing B');
    await expect(undo(person, [answered])).rejects.toMatchObject(refusal('may have been acted on'));
  });

  test('the last comment is removed, and an earlier one retracted', async () => {
    const { person, agent, show } = setUp();
    await undo(person, [await tasks.addNote(person, 1, 'Oops')]);
    expect((await show()).history).toEqual([]);
    const comment = await tasks.addNote(person, 1, 'Use Redis');
    await tasks.addNote(agent, 1, 'Will do');
    await undo(person, [comment]);
    expect((await show()).history.map(({ reason }) => reason)).toEqual([
      'Use Redis',
      'Will do',
      'Retracted: Use Redis',
    ]);
  });

  test('a working agent is told of the retraction', async () => {
    const { person, agent, show } = setUp();
    await claimTask(agent);
    await undo(person, [await tasks.addNote(person, 1, 'Use Redis')]);
    expect((await show()).history.at(-1)).toEqual({
      at: expect.any(String),
      actor: 'human',
      reason: 'Retracted: Use Redis',
    });
  });
});

describe('adding', () => {
  test('an untouched task is removed, also after later changes were undone', async () => {
    const { person, project } = setUp();
    const added = await tasks.addTask(person, { title: 'Mistake', body: 'Text', acceptance: ['One'] });
    await undo(person, [await tasks.moveTask(person, 2, 'doing')]);
    await undo(person, [await tasks.editTask(person, 2, { addLabels: ['a'], review: true, title: 'New' })]);
    const { notes } = await undo(person, [added]);
    const copy = /^Your text is in \.agboard\/(.*)\.$/.exec(notes.join())[1];
    expect(project.read(copy)).toContain(added.after.title);
    expect(fs.readdirSync(`${project.root}/tasks`)).toEqual(['1']);
  });

  test.each([
    ['a note', ({ agent }) => tasks.addNote(agent, 2, 'Seen')],
    ['a task that waits for it', ({ agent }) => tasks.editTask(agent, 1, { addDependsOn: [2] })],
    ['a file beside it', ({ project }) => project.write('tasks/2/assets/log.txt', 'x')],
    [
      'a YAML comment',
      ({ project }) => project.write('tasks/2/TASK.md', project.readTask(2).replace('\n', '\n# mine\n')),
    ],
  ])('with %s it is archived instead', async (_name, touch) => {
    const context = setUp();
    const added = await tasks.addTask(context.person, { title: 'Mistake' });
    await touch(context);
    expect((await undo(context.person, [added])).notes).toEqual([expect.stringContaining('archived')]);
    expect((await context.show(2)).archivedAt).not.toBeNull();
  });

  test('an epic is removed only while it is unused', async () => {
    const { person, project } = setUp();
    const added = await addEpic(person, 'API');
    const joined = await tasks.editTask(person, 1, { epicId: 'API' });
    await expect(undo(person, [added])).rejects.toMatchObject(refusal('has tasks'));
    await undo(person, [added, joined]);
    expect((await readBoard(project.root)).epics.size).toBe(0);
  });
});

test("an epic's fields go back singly", async () => {
  const { person, agent, project } = setUp();
  project.writeEpic('API', { name: 'Old' });
  const edited = await editEpic(person, 'API', { name: 'New', body: 'Mine' });
  await editEpic(agent, 'API', { body: 'Theirs' });
  expect(await undo(person, [edited])).toEqual({ notes: ['Epic API: its plan has changed since.'], isPartial: true });
  expect(showEpic(await readBoard(project.root), 'API')).toMatchObject({ name: 'Old', body: 'Theirs' });
});

test('any run of actions, undone one by one, gives the task back', SLOW, async () => {
  const actions = [
    ...['todo', 'doing', 'done'].map((lane) => (person) => tasks.moveTask(person, 1, lane)),
    (person) => tasks.tickConditions(person, 1, ['AC-1'], false),
    (person) => tasks.tickConditions(person, 1, ['AC-2'], true),
    (person) => tasks.removeConditions(person, 1, ['AC-2']),
    (person) => tasks.addConditions(person, 1, ['More']),
    (person) => changeTask(person, 1, (task, context) => rewordCondition(task, context, 'AC-1', 'Reworded')),
    (person) => tasks.editTask(person, 1, { assignee: 'human', title: 'New', removeLabels: ['a'] }),
    (person) => tasks.editTask(person, 1, { review: true }),
    (person) => tasks.editTask(person, 1, { isDraft: true }),
    (person) => sendBackTask(person, 1, { reason: 'Again' }),
    (person) => answerQuestion(person, 1, { choiceId: 'a' }),
    async (person) => (await tasks.archiveTasks(person, [1]))[0],
  ];
  const runs = fc.array(fc.nat(actions.length - 1), { minLength: 2, maxLength: 6 });
  const property = fc.asyncProperty(runs, async (picks) => {
    const { person, agent, show } = setUp({ labels: ['a', 'b'], acceptance: conditions(true, false) });
    await claimTask(agent);
    const { history: _, updatedAt: __, ...start } = (await askQuestion(agent, 1, QUESTION)).task;
    const steps = [];
    for (const pick of picks) steps.push(await actions[pick](person).catch(() => []));
    for (const step of steps.flat().reverse()) expect(await undo(person, [step])).toEqual({ notes: [] });
    expect(await show()).toMatchObject(start);
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

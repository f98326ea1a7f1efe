import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readPlannerResult } from '../../../source/model/plans/result.ts';
import { claimTask } from '../../../source/operations/claims/claims.ts';
import { undo } from '../../../source/operations/editing/undo.ts';
import { editEpic } from '../../../source/operations/epics.ts';
import { discardTask } from '../../../source/operations/landing/decide.ts';
import { addPlanningTask } from '../../../source/operations/plans/add.ts';
import { showProposal } from '../../../source/operations/plans/proposal.ts';
import { propose } from '../../../source/operations/plans/propose.ts';
import { showEpic, showTask } from '../../../source/operations/reading/show.ts';
import { sendBackTask } from '../../../source/operations/review/send-back.ts';
import { archiveTasks, removeTask } from '../../../source/operations/tasks/archive.ts';
import { addConditions, removeConditions } from '../../../source/operations/tasks/conditions.ts';
import { addTask, editTask } from '../../../source/operations/tasks/content.ts';
import { moveTask } from '../../../source/operations/tasks/lanes.ts';
import { readBoardCommands } from '../../../source/operations/trust/approve.ts';
import { readBoard } from '../../../source/store/reading/read-board.ts';
import { boardFiles } from '../../helpers/commands.ts';
import { ASKS, FORM, MAIL, planOf, RULES } from '../../helpers/plans.ts';
import { boardProject, sessionOf } from '../../helpers/project.ts';

/** Task 1 is the planning task, and 2 to 4 are the rules, the form and the mail. */
async function planned(first = planOf(RULES, FORM, MAIL)) {
  const project = boardProject();
  const { root } = project;
  const [person, planner] = [{ ...sessionOf(project), mayApprove: true }, sessionOf(project, 'ai', 'planner')];
  await addPlanningTask(person, { goal: 'Coupons' }, 'planner');
  const hand = (result) => propose(planner, { uid: null, taskId: 1 }, readPlannerResult(result));
  await hand(first);
  const task = (id) => showTask(root, id);
  return {
    ...{ root, person, planner, task, hand },
    show: async (session = person) => showProposal(session, await task(1)),
    titles: async () => [...(await readBoard(root)).open.values()].slice(1).map(({ title }) => title),
    commands: async () => (await readBoardCommands(root)).map(({ status, command }) => `${status} ${command}`),
    async reopen() {
      await sendBackTask(person, 1, { reason: 'Change it' });
      await claimTask(planner, { id: 1 });
    },
    async revise(result) {
      await this.reopen();
      await hand(result);
    },
    rewrite(id, from, to) {
      const file = path.join(root, `tasks/${id}/TASK.md`);
      fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(from, to));
    },
  };
}

test.each([
  [[], 'must be an object with epic and tasks, or with question'],
  [planOf(), 'tasks must be a list of 1 to 100 tasks'],
  [planOf(...Array(101).fill({ title: 'A' })), 'tasks must be a list of 1 to 100 tasks'],
  [{ tasks: [RULES] }, 'epic must be {name, plan}'],
  [planOf({ ...RULES, dependsOn: ['form'] }, FORM), 'close a cycle'],
  [planOf({ title: 'A', acceptance: [{ check: 'true' }] }), 'or {text, check}'],
  [planOf({ title: 'A', body: 'x'.repeat(2 ** 20) }), 'over 1 MiB'],
  [{ ...ASKS, ...planOf(RULES) }, 'both a question and tasks'],
  [{ question: { question: 'Why?', choices: [] } }, '2 to 10 choices'],
])('invalid result %#', (result, message) => {
  expect(() => readPlannerResult(result)).toThrow(message);
});

test('a planner can neither release its tasks nor put them in another epic', async () => {
  const plan = await planned(planOf({ ...RULES, isDraft: false, epicId: 'OTHER' }));
  expect(await plan.task(2)).toMatchObject({ isDraft: true, epicId: 'COUPONS' });
  await moveTask(plan.planner, 1, 'done');
  expect([(await plan.task(1)).taskStatus, (await plan.task(2)).isDraft]).toEqual(['doing', true]);
});

test('no ordinary agent is handed a planning task', async () => {
  const plan = await planned();
  await sendBackTask(plan.person, 1, { reason: 'Smaller' });
  expect(await claimTask(plan.planner)).toBeUndefined();
  await expect(plan.hand(planOf(RULES))).rejects.toMatchObject({ code: 'task_claimed' });
});

test('a revision changes, adds and removes drafts, and leaves the others untouched', async () => {
  const plan = await planned();
  const untouched = boardFiles(plan.root)['tasks/2/TASK.md'];
  const form = { ...FORM, title: 'Add a field', acceptance: ['It sends', 'It clears'] };
  await plan.revise({
    ...planOf(RULES, { title: 'Log it', dependsOn: ['form'] }, form),
    epic: { name: 'Codes', plan: 'New' },
  });
  expect(await plan.titles()).toEqual(['Add the rules', 'Add a field', 'Log it']);
  expect(boardFiles(plan.root)['tasks/2/TASK.md']).toBe(untouched);
  expect((await plan.task(3)).acceptance.map(({ id, text }) => `${id} ${text}`)).toEqual([
    'AC-2 It sends',
    'AC-3 It clears',
  ]);
  expect(await plan.task(5)).toMatchObject({ isDraft: true, dependsOn: [3] });
  expect(showEpic(await readBoard(plan.root), 'COUPONS')).toMatchObject({
    name: 'Codes',
    body: expect.stringMatching(/^New/),
  });
  expect((await plan.task(1)).submittedAt).not.toBeNull();
});

test("a planner that ignores the person's edits undoes none of them, however often it revises", async () => {
  const plan = await planned();
  plan.rewrite(2, 'One\nTwo', 'One');
  await editTask(plan.person, 3, { title: 'My form', addLabels: ['ui'], removeDependsOn: [2] });
  await removeConditions(plan.person, 3, ['AC-1']);
  await addConditions(plan.person, 3, ['Mine']);
  await editEpic(plan.person, 'COUPONS', { body: 'My plan' });
  await addTask(plan.person, { title: 'My task', epicId: 'COUPONS', isDraft: true });
  await editTask(plan.person, 4, { body: 'My words' });
  for (const body of ['First', 'Second']) {
    await plan.revise(planOf({ ...RULES, title: body }, { ...FORM, body, acceptance: [...FORM.acceptance, 'New'] }));
    expect(await plan.titles()).toEqual([body, 'My form', 'Send a mail', 'My task']);
    expect((await plan.task(2)).body.trim()).toBe('One');
    const form = await plan.task(3);
    expect([form.body.trim(), form.labels, form.dependsOn]).toEqual([body, ['ui'], []]);
    expect(form.acceptance.map(({ text }) => text)).toEqual(['It sends', 'New', 'Mine']);
    expect(showEpic(await readBoard(plan.root), 'COUPONS').body.trim()).toBe('My plan');
    expect((await plan.task(1)).history.at(-1).reason).toContain('#4, #5');
  }
});

test("a planner may build on the person's edit", async () => {
  const plan = await planned();
  await editTask(plan.person, 2, { body: 'One\nMine' });
  await plan.revise(planOf({ ...RULES, body: 'One\nMine\nMore' }));
  expect((await plan.task(2)).body.trim()).toBe('One\nMine\nMore');
});

test.each([
  ['archived', (person) => archiveTasks(person, [3])],
  ['removed', (person) => removeTask(person, 3)],
])('a task that was %s stays out of a revision, and the order around it holds', async (_, drop) => {
  const plan = await planned();
  await drop(plan.person);
  await plan.revise(planOf(RULES, FORM, MAIL));
  await plan.revise(planOf(RULES, FORM, MAIL));
  expect(await plan.titles()).toEqual(['Add the rules', 'Send a mail']);
  expect((await plan.task(4)).dependsOn).toEqual([2]);
});

test('tasks without keys are known by their titles', async () => {
  const plan = await planned(planOf({ title: 'A' }, { title: 'B' }));
  await editTask(plan.person, 2, { title: 'Mine' });
  await plan.revise(planOf({ title: 'A' }, { key: 'b', title: 'B', body: 'More' }));
  expect([await plan.titles(), (await plan.task(3)).body.trim()]).toEqual([['Mine', 'B'], 'More']);
});

test.each([
  ['dependency_cycle', planOf({ key: 'a', title: 'A' }, { title: 'B', dependsOn: ['a'] })],
  ['task_not_found', planOf({ title: 'C', dependsOn: [99] })],
])('a result that does not fit the board is refused with %s, and writes nothing', async (code, result) => {
  const plan = await planned(planOf({ key: 'a', title: 'A' }, { title: 'B' }));
  await editTask(plan.person, 2, { addDependsOn: [3] });
  await plan.reopen();
  const before = boardFiles(plan.root);
  await expect(plan.hand(result)).rejects.toMatchObject({ code });
  expect(boardFiles(plan.root)).toEqual(before);
});

test('approval releases the drafts of its epic alone, passes over a dropped one, and can be undone', async () => {
  const plan = await planned();
  await addTask(plan.person, { title: 'Elsewhere', isDraft: true });
  await archiveTasks(plan.person, [3]);
  const change = await moveTask(plan.person, 1, 'done');
  expect(change.released.map(({ task }) => [task.id, task.isDraft, task.dependsOn])).toEqual([
    [2, false, []],
    [4, false, [2]],
  ]);
  expect((await plan.task(5)).isDraft).toBe(true);
  await undo(plan.person, [change, ...change.released]);
  expect([(await plan.task(1)).taskStatus, (await plan.task(2)).isDraft]).toEqual(['doing', true]);
});

test('a revision after approval changes no released task', async () => {
  const plan = await planned();
  await moveTask(plan.person, 1, 'done');
  await plan.revise(planOf({ ...RULES, title: 'Other' }, { title: 'New' }));
  expect(await plan.titles()).toEqual(['Add the rules', 'Add the form', 'Send a mail', 'New']);
});

test('approval approves the commands that were shown, and no others', async () => {
  const plan = await planned(planOf(RULES, { title: 'B', acceptance: [{ text: 'B', check: 'echo shown' }] }));
  expect(await plan.commands()).toEqual([]);
  await plan.show();
  plan.rewrite(3, 'echo shown', 'echo changed');
  await plan.show(plan.planner);
  expect((await moveTask(plan.person, 1, 'done')).unapproved).toBe(1);
  expect(await plan.commands()).toEqual(['approved test -e file-2', 'new echo changed']);
});

test("approval from an agent's shell approves no command", async () => {
  const plan = await planned();
  await plan.show();
  await moveTask({ ...plan.person, mayApprove: false }, 1, 'done');
  expect(await plan.commands()).toEqual(['new test -e file-2']);
});

test('a discard removes the drafts and their epic, and no team plans it again', async () => {
  const plan = await planned();
  await archiveTasks(plan.person, [4]);
  await addTask(plan.person, { title: 'Builds on it', dependsOn: [2] });
  await expect(discardTask(plan.planner, 1)).rejects.toMatchObject({ code: 'human_only' });
  await discardTask(plan.person, 1);
  const board = await readBoard(plan.root);
  expect([[...board.tasks.keys()], board.epics.size, board.problems]).toEqual([[1, 5], 0, []]);
  expect(await plan.task(1)).toMatchObject({ taskStatus: 'todo', isDraft: true, submittedAt: null });
  expect((await plan.task(5)).isDraft).toBe(true);
});

test('a discard keeps what the person added, and its epic', async () => {
  const plan = await planned();
  await addTask(plan.person, { title: 'Mine', epicId: 'COUPONS', isDraft: true });
  await discardTask(plan.person, 1);
  expect([await plan.titles(), (await plan.task(5)).epicId]).toEqual([['Mine'], 'COUPONS']);
});

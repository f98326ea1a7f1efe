import { describe, expect, test } from 'vitest';
import { addConditions, removeConditions, tickConditions } from '../../../source/model/rules/conditions.ts';
import { editTask } from '../../../source/model/rules/content.ts';
import { answer } from '../../../source/model/rules/decisions.ts';
import { archive, move, restore, sendBack, settle } from '../../../source/model/rules/lanes.ts';
import { asking, conditions, EARLIER } from '../../helpers/commands.ts';
import { agent, apply, kindsOf, NOW, person, taskWith, verdict } from '../../helpers/rules.ts';

const AT_REST = { agentStatus: 'idle', claimedBy: null, pendingRequestId: null, pendingRequest: null };
const held = taskWith({ taskStatus: 'doing', claimedBy: 'builder', ...asking() });
const submitted = taskWith({ taskStatus: 'doing', review: true, submittedAt: EARLIER, acceptance: conditions(true) });

describe('moving', () => {
  test.each([
    ['to Todo', (task) => move(task, agent, 'todo')],
    ['to Done', (task) => move(task, person, 'done')],
    ['into the archive', (task) => archive(task, person)],
  ])('%s makes a task Idle, ends its claim and withdraws its question without an answer', (_, change) => {
    const moved = change(held);
    expect(moved).toMatchObject({ ...AT_REST, requestAnswers: [] });
    expect(moved.history).toHaveLength(1);
  });

  test('to the same lane changes nothing', () => {
    expect(apply(move, held, agent, 'doing', 'A reason')).toBe(held);
  });

  test('records when, who and why, and keeps the first start', () => {
    expect(move(taskWith(), agent, 'doing', 'Starting')).toMatchObject({
      startedAt: NOW,
      taskStatusChangedAt: NOW,
      history: [{ at: NOW, kind: 'move', actor: 'ai', by: 'builder', reason: 'Starting' }],
    });
    const again = move(taskWith({ startedAt: EARLIER }), person, 'doing');
    expect(again.startedAt).toBe(EARLIER);
    expect(again.history).toEqual([{ at: NOW, kind: 'move', actor: 'human', reason: 'Moved to Doing.' }]);
  });

  test('restoring returns a task to its lane, and neither is done twice', () => {
    const archived = archive(held, person);
    expect(archive(archived, person)).toBe(archived);
    const restored = restore(archived, person);
    expect(restored).toMatchObject({ ...AT_REST, taskStatus: 'doing', archivedAt: null });
    expect(restore(restored, person)).toBe(restored);
  });
});

describe('finishing', () => {
  test.each([{}, { taskStatus: 'doing', agentStatus: 'running', claimedBy: 'builder' }])(
    'follows the last tick, with one entry of its own: %j',
    (fields) => {
      const first = apply(
        tickConditions,
        taskWith({ ...fields, acceptance: conditions(false, false) }),
        agent,
        ['AC-1'],
        true,
      );
      expect(first.taskStatus).not.toBe('done');
      const last = apply(tickConditions, first, agent, ['AC-2'], true);
      expect(last).toMatchObject({ ...AT_REST, taskStatus: 'done', taskStatusChangedAt: NOW });
      expect(kindsOf(last)).toEqual(['ac', 'ac', 'finish']);
    },
  );

  test.each([
    ['with no conditions', { acceptance: [] }],
    ["that is a person's", { assignee: 'human' }],
    ['that is Pending', asking()],
    ['that is a draft', { isDraft: true }],
    ['that is archived', { archivedAt: EARLIER }],
    ['that is Done already', { taskStatus: 'done' }],
  ])('leaves alone a task %s', (_, fields) => {
    const task = taskWith({ acceptance: conditions(true), ...fields });
    expect(settle(task, agent)).toBe(task);
  });

  test.each([
    ['an answer', asking(), answer, { choiceId: 'keep' }],
    ['releasing a draft', { isDraft: true }, editTask, { isDraft: false }],
    ['removing the last unmet condition', { acceptance: conditions(true, false) }, removeConditions, ['AC-2']],
  ])('follows %s', (_, fields, rule, request) => {
    expect(apply(rule, taskWith({ acceptance: conditions(true), ...fields }), person, request).taskStatus).toBe('done');
  });
});

describe('review', () => {
  const SUBMITTED = { ...AT_REST, taskStatus: 'doing', submittedAt: NOW };

  test('the last condition submits the task, from Todo too', () => {
    const task = taskWith({ review: true, claimedBy: 'builder', acceptance: conditions(false) });
    const result = apply(tickConditions, task, agent, ['AC-1'], true);
    expect(result).toMatchObject(SUBMITTED);
    expect(kindsOf(result)).toEqual(['ac', 'submit']);
  });

  test("an agent's move to Done submits it, once, and only with its conditions met", () => {
    const result = apply(move, taskWith({ ...held, review: true }), agent, 'done');
    expect(result).toMatchObject(SUBMITTED);
    expect(apply(move, result, agent, 'done')).toBe(result);
    expect(verdict(move, taskWith({ review: true, acceptance: conditions(false) }), agent, 'done')).toBe(
      'acceptance_unmet',
    );
  });

  test('a person approves by moving it to Done, submitted or not', () => {
    for (const task of [submitted, taskWith({ review: true })]) {
      expect(apply(move, task, person, 'done')).toMatchObject({ taskStatus: 'done', submittedAt: null });
    }
  });

  test('new work takes it out of review, and clearing review finishes it', () => {
    expect(apply(addConditions, submitted, person, ['More']).submittedAt).toBeNull();
    expect(apply(tickConditions, submitted, person, ['AC-1'], false).submittedAt).toBeNull();
    expect(apply(editTask, submitted, person, { review: false })).toMatchObject({
      taskStatus: 'done',
      submittedAt: null,
    });
  });
});

describe('sending back', () => {
  const done = taskWith({ taskStatus: 'done', acceptance: conditions(true) });
  const acceptance = [...conditions(true), { id: 'AC-2', text: 'Cover lowercase', done: false }];

  test.each([
    ['a submitted task', () => apply(sendBack, submitted, person, 'Cover lowercase'), 'doing'],
    ['a submitted task by a move', () => apply(move, submitted, person, 'todo', 'Cover lowercase'), 'todo'],
    ['a Done task', () => apply(sendBack, done, person, 'Cover lowercase'), 'todo'],
    ['a Done task by a move', () => apply(move, done, person, 'doing', 'Cover lowercase'), 'doing'],
  ])('%s adds one unmet condition that holds the reason', (_, change, taskStatus) => {
    expect(change()).toMatchObject({ ...AT_REST, taskStatus, submittedAt: null, acceptance, history: [{}] });
  });

  test('without a reason still keeps the task from finishing again', () => {
    expect(apply(move, done, person, 'todo')).toMatchObject({ taskStatus: 'todo', acceptance: [{}, { done: false }] });
  });

  test.each([{ assignee: 'human' }, { acceptance: conditions(true, false) }, { acceptance: [] }])(
    'reopening adds nothing to a task that would not finish again: %j',
    (fields) => {
      const task = taskWith({ ...done, ...fields });
      expect(apply(move, task, person, 'todo', 'Again')).toMatchObject({
        taskStatus: 'todo',
        acceptance: task.acceptance,
      });
    },
  );

  test('is refused for a task that is still being worked on', () => {
    expect(verdict(sendBack, held, person, 'Why')).toBe('invalid_state_for_column');
  });
});

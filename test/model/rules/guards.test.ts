import { describe, expect, test } from 'vitest';
import { addConditions, removeConditions, tickConditions } from '../../../source/model/rules/conditions.ts';
import { addNote, editTask } from '../../../source/model/rules/content.ts';
import { answer, ask } from '../../../source/model/rules/decisions.ts';
import { archive, move, restore, sendBack } from '../../../source/model/rules/lanes.ts';
import { setState } from '../../../source/model/rules/states.ts';
import { asking, conditions, EARLIER, QUESTION } from '../../helpers/commands.ts';
import { agent, person, taskWith, verdict } from '../../helpers/rules.ts';

const CHANGES = [
  [editTask, { title: 'Another' }],
  [move, 'doing'],
  [addConditions, ['More']],
  [tickConditions, ['AC-1'], true],
  [removeConditions, ['AC-1']],
];

describe('an agent may not', () => {
  test.each([
    ['a draft', { isDraft: true }, 'task_is_draft'],
    ['an archived task', { archivedAt: EARLIER }, 'task_archived'],
    ['a Done task', { taskStatus: 'done' }, 'task_is_done'],
  ])('change %s, which a person may', (_, fields, code) => {
    const task = taskWith({ acceptance: conditions(false), ...fields });
    const putAway = [task.archivedAt ? restore : archive];
    for (const [rule, ...args] of [...CHANGES, putAway]) {
      expect([verdict(rule, task, agent, ...args), verdict(rule, task, person, ...args)], rule.name).toEqual([
        code,
        'allowed',
      ]);
    }
    expect([verdict(setState, task, agent, 'running'), verdict(ask, task, agent, QUESTION)]).toEqual([code, code]);
  });

  test('add a note to a draft or an archived task', () => {
    expect(verdict(addNote, taskWith({ isDraft: true }), agent, 'A note')).toBe('task_is_draft');
    expect(verdict(addNote, taskWith({ archivedAt: EARLIER }), agent, 'A note')).toBe('task_archived');
  });

  const submitted = { taskStatus: 'doing', review: true, submittedAt: EARLIER };
  test.each([
    ['finish with a condition unmet', { acceptance: conditions(true, false) }, 'acceptance_unmet', move, 'done'],
    ['finish with unreadable conditions', { acceptanceError: true }, 'acceptance_unmet', move, 'done'],
    [
      'remove a condition in Doing',
      { taskStatus: 'doing', acceptance: conditions(false) },
      'human_only',
      removeConditions,
      ['AC-1'],
    ],
    ['clear review', { review: true }, 'human_only', editTask, { review: false }],
    ['send back', submitted, 'human_only', sendBack, 'Why'],
    ['send back by a move', submitted, 'human_only', move, 'todo'],
  ])('%s, which a person may', (_, fields, code, rule, request) => {
    expect([agent, person].map((who) => verdict(rule, taskWith(fields), who, request))).toEqual([code, 'allowed']);
  });
});

describe('an agent may', () => {
  const done = taskWith({ taskStatus: 'done', acceptance: conditions(false) });

  test('add a note to a Done task, as an entry without a kind', () => {
    expect(addNote(done, agent, 'Shipped').history).toEqual([
      { at: agent.now, actor: 'ai', by: 'builder', reason: 'Shipped' },
    ]);
  });

  test('move a Done task to Done again, which changes nothing', () => {
    expect(move(done, agent, 'done')).toBe(done);
  });

  test('finish a task with no conditions, remove a condition in Todo, and ask for review', () => {
    expect(move(taskWith(), agent, 'done').taskStatus).toBe('done');
    expect(removeConditions(taskWith({ acceptance: conditions(false) }), agent, ['AC-1']).acceptance).toEqual([]);
    expect(editTask(taskWith(), agent, { review: true }).review).toBe(true);
  });

  test("pass on a person's answer, and the history shows who entered it", () => {
    expect(answer(taskWith(asking()), agent, { choiceId: 'keep' })).toMatchObject({
      requestAnswers: [{ actor: 'human' }],
      history: [{ kind: 'answer', actor: 'ai', by: 'builder' }],
    });
  });
});

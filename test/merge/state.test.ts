import { expect, test } from 'vitest';
import { mergeTask } from '../../source/merge/keys/task.ts';
import { claim } from '../../source/model/rules/claims.ts';
import { addConditions, removeConditions, tickConditions } from '../../source/model/rules/conditions.ts';
import { addNote } from '../../source/model/rules/content.ts';
import { move, sendBack } from '../../source/model/rules/lanes.ts';
import { agent, apply, person, taskWith } from '../helpers/rules.ts';

const at = (context, minute) => ({ ...context, now: `2026-10-17T10:0${minute}:00Z` });
const open = (fields) => taskWith({ acceptance: [{ id: 'AC-1', text: 'Works', done: false }], ...fields });
const finish = (task, minute) => apply(tickConditions, task, at(agent, minute), ['AC-1'], true);
const take = (task, minute) => claim(task, at(agent, minute), { name: 'late', blockedBy: [] });

function merge(base, one, other) {
  const result = mergeTask({ base, winner: one, loser: other });
  const swapped = mergeTask({ base, winner: other, loser: one });
  expect(swapped.value).toMatchObject({ taskStatus: result.value.taskStatus, claimedBy: result.value.claimedBy });
  return { ...result.value, notes: result.notes };
}

test('Done beats a later claim, and the claim is noted', () => {
  const base = open();
  expect(merge(base, take(base, 2), finish(base, 1))).toMatchObject({
    taskStatus: 'done',
    claimedBy: null,
    taskStatusChangedAt: at(agent, 1).now,
    notes: ['The other side had it in Doing, running, claimed by late.'],
  });
});

test('so does a submission', () => {
  const base = open({ review: true });
  expect(merge(base, take(base, 2), finish(base, 1))).toMatchObject({ submittedAt: at(agent, 1).now, claimedBy: null });
});

test('a person who only started the task did not reopen it', () => {
  const base = open();
  const started = addNote(move(base, at(person, 2), 'doing'), at(person, 3), 'On it');
  expect(merge(base, started, finish(base, 1)).taskStatus).toBe('done');
});

test.each([
  ['sent it back', (task) => sendBack(task, at(person, 3), 'More')],
  ['moved it out of Done', (task) => move(task, at(person, 3), 'todo')],
])('a claim stands where a person %s', (_, reopen) => {
  const base = open();
  const reopened = take(reopen(finish(base, 2)), 4);
  expect(merge(base, reopened, finish(base, 1))).toMatchObject({ taskStatus: 'doing', claimedBy: 'late' });
  expect(merge(base, reopened, finish(base, 5)).taskStatus).toBe('done');
});

test('renumbering skips the ID of a condition that one side removed', () => {
  const base = open();
  const ours = removeConditions(addConditions(base, person, ['Ours', 'Gone']), person, ['AC-3']);
  const { acceptance } = merge(base, ours, addConditions(base, person, ['Theirs']));
  expect(acceptance.map(({ id }) => id)).toEqual(['AC-1', 'AC-2', 'AC-4']);
});

test('a reopening stands although it leaves the task where it began', () => {
  const base = open();
  const reopened = sendBack(finish(base, 2), at(person, 3), 'More');
  expect(merge(base, reopened, finish(base, 1)).taskStatus).toBe('todo');
  expect(merge(base, reopened, finish(base, 5)).taskStatus).toBe('done');
});

test('a card that a person moved there and back was not reopened', () => {
  const base = open();
  const back = move(move(base, at(person, 2), 'doing'), at(person, 3), 'todo');
  expect(merge(base, back, finish(base, 1)).taskStatus).toBe('done');
});

test('a move out of Done stands against an earlier Done, although it leaves the task where it began', () => {
  const base = open({ taskStatus: 'doing' });
  const reopened = move(move(base, at(person, 2), 'done'), at(person, 3), 'doing');
  expect(merge(base, reopened, move(base, at(person, 1), 'done')).taskStatus).toBe('doing');
  expect(merge(base, reopened, move(base, at(person, 5), 'done')).taskStatus).toBe('done');
  // With the other side's tick alone, the next write would finish it again.
  const { taskStatus, acceptance } = merge(base, reopened, finish(base, 1));
  expect([taskStatus, acceptance.map(({ done }) => done)]).toEqual(['doing', [true, false]]);
});

test('a task that was finished again stays Done against an earlier reopening', () => {
  const base = move(open(), at(person, 0), 'done');
  const again = move(move(base, at(person, 2), 'todo'), at(person, 3), 'done');
  expect(merge(base, again, move(base, at(person, 1), 'todo')).taskStatus).toBe('done');
  expect(merge(base, again, move(base, at(person, 5), 'todo')).taskStatus).toBe('todo');
});

import { expect, test } from 'vitest';
import { editTask } from '../../../source/model/rules/content.ts';
import { ask } from '../../../source/model/rules/decisions.ts';
import { setState } from '../../../source/model/rules/states.ts';
import { withValidState } from '../../../source/model/task.ts';
import { asking, EARLIER, QUESTION } from '../../helpers/commands.ts';
import { agent, person, taskWith, verdict } from '../../helpers/rules.ts';

const COLUMN = 'invalid_state_for_column';
const ASSIGNEE = 'invalid_state_for_assignee';

test.each([
  [{ taskStatus: 'todo' }, COLUMN, 'allowed'],
  [{ taskStatus: 'doing' }, 'allowed', 'allowed'],
  [{ taskStatus: 'done' }, COLUMN, COLUMN],
  [{ taskStatus: 'doing', review: true, submittedAt: EARLIER }, COLUMN, COLUMN],
  [{ taskStatus: 'doing', assignee: 'human' }, ASSIGNEE, ASSIGNEE],
  [{ taskStatus: 'doing', archivedAt: EARLIER }, 'task_archived', 'task_archived'],
])('for %j, Running is %s and Pending is %s, even for a person', (fields, running, pending) => {
  const task = taskWith(fields);
  expect([verdict(setState, task, person, 'running'), verdict(ask, task, person, QUESTION)]).toEqual([
    running,
    pending,
  ]);
  expect(setState(task, person, 'idle')).toBe(task);
});

test('leaving Pending withdraws the question, whose words stay in the history', () => {
  const withdrawn = setState(ask(taskWith({ claimedBy: 'builder' }), agent, QUESTION), agent, 'idle');
  expect(withdrawn).toMatchObject({
    pendingRequest: null,
    pendingRequestId: null,
    requestAnswers: [],
    claimedBy: 'builder',
  });
  expect(withdrawn.history[0].reason).toBe(QUESTION.question);
});

test('a question asked again after a withdrawal has a new ID', () => {
  const first = ask(taskWith(), agent, QUESTION);
  expect(ask(setState(first, agent, 'idle'), agent, QUESTION).pendingRequestId).not.toBe(first.pendingRequestId);
});

test.each([{ assignee: 'human' }, { isDraft: true }])('%j takes a task from its agent', (edit) => {
  const edited = editTask(taskWith({ taskStatus: 'doing', claimedBy: 'builder', ...asking() }), person, edit);
  expect(edited).toMatchObject({ taskStatus: 'doing', agentStatus: 'idle', claimedBy: null, pendingRequest: null });
});

test.each([
  { taskStatus: 'todo', agentStatus: 'running' },
  { taskStatus: 'done', ...asking() },
  { taskStatus: 'doing', assignee: 'human', agentStatus: 'running' },
])('a state that its lane or owner rules out, typed into a file, counts as Idle: %j', (fields) => {
  expect(withValidState(taskWith(fields))).toMatchObject({ agentStatus: 'idle', pendingRequest: null });
});

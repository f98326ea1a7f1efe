import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { boardProject, markdown, PROJECT_ID } from '../helpers/project.ts';
import { contentsOf, imported, sourceFolder } from '../helpers/sources.ts';

const ID = 'fedcba9876543210fedcba9876543210';
const TIME = '2026-03-01T09:30:00Z';
const QUESTION = {
  question: 'Keep them?',
  choices: [
    { id: 'yes', label: 'Keep' },
    { id: 'no', label: 'Drop' },
  ],
  askedAt: TIME,
};

const agentBoard = (more = {}) =>
  sourceFolder({
    'project.json': { id: ID, name: 'Garden', createdAt: TIME, nextTaskId: 20 },
    'epics/BEDS/epic.json': { name: 'Raised beds', color: '#112233', createdAt: TIME },
    'epics/BEDS/PLAN.md': markdown({ priority: [7, 3] }, 'Build first.'),
    'tasks/3/task.json': { id: 3, title: 'Buy wood', assignee: 'human', epicId: 'BEDS', taskStatus: 'doing' },
    'tasks/7/task.json': {
      title: 'Sort the seeds',
      epicId: 'BEDS',
      taskStatus: 'doing',
      agentStatus: 'pending',
      pendingRequestId: 'r1',
      pendingRequest: QUESTION,
      requestAnswers: [{ requestId: 'r0', choiceId: 'a', choiceLabel: 'A', at: TIME, device: 'tablet' }],
      createdAt: '2026-03-01T09:30:00.250Z',
    },
    'tasks/7/TASK.md': markdown(
      { acceptance: [{ id: 'AC-4', text: 'Labelled', done: false }], history: [{ at: TIME, reason: 'Begun.' }] },
      '![](assets/box.png)',
    ),
    'tasks/7/assets/box.png': Buffer.from([137, 80, 0, 255]),
    ...more,
  });

test('an empty board takes over the IDs, the open question and the images', async () => {
  const { board, task, epic, project, report } = await imported(agentBoard());
  expect(report).toEqual({ imported: 2, skipped: 0, warnings: [] });
  expect(board.settings).toMatchObject({ id: ID, createdAt: TIME, nextTaskId: 20 });
  expect(epic('BEDS')).toMatchObject({ name: 'Raised beds', color: '#112233', priority: [7, 3], body: 'Build first.' });
  expect(task('3')).toMatchObject({ id: 3, assignee: 'human', epicId: 'BEDS' });
  expect(task('7')).toMatchObject({
    id: 7,
    agentStatus: 'pending',
    pendingRequestId: 'r1',
    pendingRequest: QUESTION,
    requestAnswers: [{ requestId: 'r0', choiceLabel: 'A' }],
    createdAt: TIME,
    acceptance: [{ id: 'AC-4', text: 'Labelled', done: false }],
    history: [{ reason: 'Begun.' }, { kind: 'import' }],
    body: '![](assets/box.png)\n\n## From Agent Board\n\n- requestAnswers 1 device: tablet',
  });
  expect([...fs.readFileSync(path.join(project.root, 'tasks/7/assets/box.png'))]).toEqual([137, 80, 0, 255]);
  expect(board.problems).toEqual([]);
});

test('a board in use keeps its ID, tasks and epics', async () => {
  const project = boardProject();
  project.writeTask(3);
  project.writeEpic('BEDS', { name: 'Bedrooms' });
  const { board, task, epic } = await imported(agentBoard(), project);
  expect(board.settings.id).toBe(PROJECT_ID);
  expect([task('3').id, task('7').id]).toEqual([4, 5]);
  expect(epic('BEDS-2').priority).toEqual([5, 4]);
});

test('IDs are still kept after an interruption, though a task was added meanwhile', async () => {
  const [source, project] = [agentBoard(), boardProject()];
  const interrupt = () => {
    throw new Error('interrupted');
  };
  await expect(imported(source, project, interrupt)).rejects.toThrow('interrupted');
  expect((await project.json('add', 'Mine')).task.id).toBe(20);
  await imported(source, project);
  expect([...(await contentsOf(project)).board.tasks.keys()]).toEqual([3, 7, 20]);
});

test('a bad value goes to the body, and a bad or linked file is left out', async () => {
  const source = agentBoard({
    'tasks/8/task.json': { title: 'Odd', taskStatus: 'someday', epicId: 'GONE', isDraft: true },
    'tasks/9/task.json': '{',
  });
  const outside = sourceFolder({ 'task.json': { title: 'Outside' } });
  fs.symlinkSync(outside, path.join(source, 'tasks/10'));
  fs.symlinkSync(path.join(outside, 'task.json'), path.join(source, 'tasks/7/assets/link.png'));
  const { report, task, board, project } = await imported(source);
  expect(report).toMatchObject({ imported: 3, skipped: 2, warnings: { length: 5 } });
  expect(report.warnings).toContainEqual(expect.stringMatching(/^tasks\/9: Skipped. task.json: It is not valid JSON/));
  expect(task('8')).toMatchObject({ taskStatus: 'todo', isDraft: true, epicId: null });
  expect(task('8').body).toContain('- taskStatus: someday\n- epicId: GONE');
  expect(fs.readdirSync(path.join(project.root, 'tasks/7/assets'))).toEqual(['box.png']);
  expect(board.problems).toEqual([]);
});

test('the later format: drafts, the backlog, questions and waves', async () => {
  const task = (id, fields = {}, questions = []) => ({
    [`tasks/${id}/task.json`]: { formatVersion: 1, title: `Task ${id}`, draft: null, ...fields },
    [`tasks/${id}/TASK.md`]: markdown({ questions }),
  });
  const asked = (id, text, more) => ({
    [`qa/${id}/QA.md`]: markdown({ from: 'ai', choices: QUESTION.choices, createdAt: TIME, ...more }, text),
  });
  const result = await imported(
    sourceFolder({
      'project.json': { formatVersion: 1, id: ID, nextTaskId: 20, nextQuestionId: 6 },
      'epics/BEDS/epic.json': {},
      'epics/BEDS/EPIC.md': '---\nwaves:\n- 10,9\n- 8\n---\n',
      ...task(1, { draft: 'human' }),
      ...task(2, { draft: 'ai' }),
      ...task(3, { taskStatus: 'backlog' }),
      ...task(4, {}, ['Q-1']),
      ...task(5, {}, ['Q-2', 'Q-3']),
      ...task(6, {}, ['Q-1', 'Q-4']),
      ...task(7, {}, ['Q-9']),
      ...Object.assign(...[8, 9, 10].map((id) => task(id, { epicId: 'BEDS' }))),
      ...asked('Q-1', 'Keep them?', { recommended: 'yes' }),
      ...asked('Q-2', 'And the pots?', { reply: { choice: 'no', via: 'ui', at: TIME } }),
      ...asked('Q-3', 'Never mind?', { withdrawnAt: TIME }),
      ...asked('Q-4', 'Which soil?'),
      'qa/Q-5/QA.md': markdown({ from: 'human', to: 'ai' }, 'Add a pond.'),
    }),
  );
  expect(result.offered).toEqual(['10', '9', '5']);
  expect(result.task('8').dependsOn).toEqual([10, 9]);
  expect(result.task('4').pendingRequest).toEqual({ ...QUESTION, recommendedChoiceId: 'yes' });
  expect(result.task('5').requestAnswers).toMatchObject([{ question: 'And the pots?', choiceLabel: 'Drop' }]);
  expect(result.task('5').body).toContain('Never mind?');
  expect(result.task('6').pendingRequest.question).toMatch(/Keep them\?.*Which soil\?/s);
  expect(result.report.warnings).toEqual([expect.stringContaining('qa/Q-5'), expect.stringContaining('Q-9')]);
  expect(result.board.problems).toEqual([]);
});

test('a task in a lane that this board lacks is never offered', async () => {
  const inLane = (id, taskStatus) => ({ [`tasks/${id}/task.json`]: { title: taskStatus, taskStatus } });
  const { board, report } = await imported(agentBoard({ ...inLane(8, 'cancelled'), ...inLane(9, 'flurb') }));
  expect(board.tasks.get(8).archivedAt).not.toBe(null);
  expect(board.tasks.get(9).isDraft).toBe(true);
  expect(report.warnings).toEqual([
    expect.stringContaining('"cancelled"'),
    expect.stringContaining('"flurb" is not understood'),
  ]);
});

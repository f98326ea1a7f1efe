import { expect, test } from 'vitest';
import { editEpic } from '../../../source/operations/epics.ts';
import { editTask } from '../../../source/operations/tasks/content.ts';
import { boardProject, sessionOf } from '../../helpers/project.ts';
import { beadsFile, imported, link } from '../../helpers/sources.ts';

const inPlan = link('plan', 'parent-child');
const ROWS = [
  { id: 'plan', title: 'Search', issue_type: 'epic' },
  { id: 'first', priority: 3, dependencies: [inPlan, link('last')] },
  { id: 'twin', title: 'One twin', priority: 1, dependencies: [inPlan] },
  { id: 'twin', title: 'The other twin', priority: 0, dependencies: [inPlan, link('first')] },
  { id: 'last', priority: 4 },
  { id: 'urgent', priority: 0 },
].map((row) => ({ ...row, created_at: '2026-03-01T00:00:00Z' }));

const essence = ({ tasks, board }) => ({
  tasks: tasks.map(({ uid, ...task }) => task),
  epics: [...board.epics.values()],
  priority: board.settings.priority,
});

test.each([1, 2, 3, 4, 5, 6])('interrupted after %i tasks, it ends as if it never was', async (count) => {
  const [file, project] = [beadsFile(ROWS), boardProject()];
  const interrupt = (done) => {
    if (done === count) throw new Error('interrupted');
  };
  await expect(imported(file, project, interrupt)).rejects.toThrow('interrupted');
  const resumed = await imported(file, project);
  expect(resumed.report).toMatchObject({ imported: 6 - count, skipped: count });
  expect(essence(resumed)).toEqual(essence(await imported(file)));
});

test('a second import changes nothing, whatever was edited here', async () => {
  const file = beadsFile(ROWS);
  const { project, task } = await imported(file);
  await editTask(sessionOf(project), task('twin').id, { title: 'Renamed', epicId: null });
  await editEpic(sessionOf(project), 'SEARCH', { name: 'Finding', priority: [task('plan').id] });
  const { version } = await project.json('progress');
  const again = await imported(file, project);
  expect(again.report).toEqual({ imported: 0, skipped: 6, warnings: [expect.stringContaining('another title')] });
  expect(again.board.version).toBe(version);
});

test('a later import adds the new tasks to the old epic, ahead of its parent', async () => {
  const { project } = await imported(beadsFile(ROWS));
  await editEpic(sessionOf(project), 'SEARCH', { name: 'Finding' });
  const later = await imported(beadsFile([...ROWS, { id: 'new', dependencies: [inPlan, link('urgent')] }]), project);
  expect(later.report.imported).toBe(1);
  expect(later.orderOf('SEARCH')).toEqual(['twin', 'twin', 'first', 'new', 'plan']);
  expect(later.sourceIds(later.task('new').dependsOn)).toEqual(['urgent']);
});

test("another project's task with the same ID is new", async () => {
  const { project } = await imported(beadsFile([{ id: 'a-1', created_at: '2026-03-01' }]));
  const { report } = await imported(beadsFile([{ id: 'a-1', created_at: '2026-04-01' }]), project);
  expect(report.imported).toBe(1);
});

test("the board's own tasks stay first, unfinished, and without new dependencies", async () => {
  const project = boardProject();
  project.writeTask(1, { dependsOn: [3] });
  project.writeTask(2, { acceptance: [{ id: 'AC-1', text: 'Met', done: true }] });
  const { board, sourceIds } = await imported(beadsFile([{ id: 'low' }, { id: 'high', priority: 0 }]), project);
  expect(sourceIds(board.settings.priority)).toEqual([1, 2, 'high', 'low']);
  expect([...board.tasks.keys()]).toEqual([1, 2, 4, 5]);
  expect(board.tasks.get(2).taskStatus).toBe('todo');
});

test('an imported task that has become unreadable is not imported twice', async () => {
  const file = beadsFile([{ id: 'a' }]);
  const { project } = await imported(file);
  project.write('tasks/1/TASK.md', project.readTask(1).replace('todo', 'someday'));
  await expect(imported(file, project)).rejects.toMatchObject({ code: 'file_invalid' });
});

// One odd task must not stop the rest of the board.
import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { diagnose } from '../../source/operations/boards/doctor.ts';
import { claimTask, releaseTask } from '../../source/operations/claims/claims.ts';
import { archiveTasks, removeTask, restoreTasks } from '../../source/operations/tasks/archive.ts';
import { addAttachments } from '../../source/operations/tasks/attachments.ts';
import { addConditions, removeConditions } from '../../source/operations/tasks/conditions.ts';
import { addNote, addTask, editTask } from '../../source/operations/tasks/content.ts';
import { waitForTask } from '../../source/operations/waits/waits.ts';
import { readBoard } from '../../source/store/reading/read-board.ts';
import { watchBoard } from '../../source/store/reading/watch.ts';
import { boardProject, sessionOf, writeFile } from '../helpers/project.ts';

const HELD = { taskStatus: 'doing', agentStatus: 'running', claimedBy: 'first' };
const ago = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();

function setUp(...tasks) {
  const project = boardProject();
  for (const [index, fields] of tasks.entries()) project.writeTask(index + 1, fields);
  onTestFinished(() => void vi.restoreAllMocks());
  return { project, person: sessionOf(project), agent: sessionOf(project, 'ai', 'second') };
}

test('a read-only task is passed over, with a problem', async () => {
  const { project, agent } = setUp({}, {});
  // Permissions don't bind root, so the refusal is simulated.
  vi.spyOn(fs, 'accessSync').mockImplementation((file) => {
    if (`${file}`.endsWith('1/TASK.md'))
      throw Object.assign(new Error('EACCES'), { code: 'EACCES', syscall: 'access' });
  });
  const problems = [];
  expect((await waitForTask(agent, { timeoutSeconds: 5 })).task.id).toBe(2);
  expect((await claimTask(agent, { onPassedOver: (problem) => problems.push(problem) })).task.id).toBe(2);
  expect(problems).toMatchObject([{ file: 'tasks/1/TASK.md', reason: expect.stringContaining('read-only') }]);
  expect(await diagnose(project.root)).toEqual(problems);
  expect(await claimTask(agent)).toBeUndefined();
});

test('a full task can be released, archived and restored, and takes nothing else', async () => {
  const { project, person } = setUp(HELD);
  project.write('tasks/1/TASK.md', project.readTask(1).padEnd(2 * 2 ** 20, 'x'));
  writeFile(`${project.folder}/log.txt`, 'log');
  const full = { code: 'invalid_value', message: expect.stringContaining('2 MiB') };
  await expect(addAttachments(person, 1, [`${project.folder}/log.txt`])).rejects.toMatchObject(full);
  expect(fs.readdirSync(`${project.root}/tasks/1`)).toEqual(['TASK.md']);
  expect((await releaseTask(person, 1)).task.claimedBy).toBeNull();
  expect((await archiveTasks(person, [1]))[0].task.archivedAt).not.toBeNull();
  await restoreTasks(person, [1]);
  await expect(addNote(person, 1, 'x')).rejects.toMatchObject(full);
  expect((await readBoard(project.root)).problems).toEqual([]);
  expect((await editTask(person, 1, { body: 'Short' })).task.history).toHaveLength(4);
});

test('tasks can be added after the highest possible ID, and after its removal', async () => {
  const { project, person } = setUp({});
  project.writeTask(999_999_999_999_999);
  expect((await readBoard(project.root)).tasks.size).toBe(2);
  expect((await addTask(person, { title: 'Next' })).task.id).toBe(2);
  await removeTask(person, 999_999_999_999_999);
  expect((await addTask(person, { title: 'Next' })).task.id).toBe(3);
});

test.each([
  ['an hour ago', 60, 1],
  ['a minute ago', 1, undefined],
  ['by a clock that is an hour ahead', -60, undefined],
])('beside an entry dated in the future, a write made %s decides whether a claim is stale', async (_, minutes, id) => {
  const history = [ago(minutes), '2099-01-01T00:00:00Z'].map((at) => ({ at, reason: 'Working' }));
  const { agent } = setUp({ ...HELD, history });
  expect((await claimTask(agent, { staleAfterSeconds: 600 }))?.task.id).toBe(id);
});

test("a removed condition's ID is not given again, by a command or to one that is typed in", async () => {
  const { project, person } = setUp({ acceptance: ['One', 'Two'] });
  const ids = ({ task }) => task.acceptance.map(({ id }) => id);
  await removeConditions(person, 1, ['AC-2']);
  expect(ids(await addConditions(person, 1, ['Three']))).toEqual(['AC-1', 'AC-3']);
  project.writeTask(1, { acceptance: ['Typed'], nextConditionId: 4 });
  expect(ids(await addConditions(person, 1, ['Five']))).toEqual(['AC-4', 'AC-5']);
});

test.each([
  ['darwin', '/'],
  ['win32', '\\'],
])('%s, simulated, has one recursive watch, which names the folder that changed', async (platform, separator) => {
  const { project } = setUp({}, {});
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  const watch = vi.spyOn(fs, 'watch').mockReturnValue({ on() {}, close() {} });
  const changes = [];
  onTestFinished(watchBoard(project.root, (folder) => changes.push(folder)));
  await vi.waitFor(() => expect(changes).toEqual([undefined]));
  expect(watch.mock.calls).toEqual([[project.root, { recursive: true }, expect.any(Function)]]);
  for (const name of ['tasks/2/TASK.md', '.local/index', 'epics/API', 'BOARD.md']) {
    watch.mock.calls[0][2]('rename', name.replaceAll('/', separator));
  }
  expect(changes.slice(1)).toEqual(['tasks/2', 'epics/API', 'BOARD.md']);
});

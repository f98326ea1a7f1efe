import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { BROKEN_TASK, EARLIER, expectRefused, ids, startWaiting, TIME, writeTasks } from '../../helpers/commands.ts';
import { boardProject, PROJECT_ID, SLOW } from '../../helpers/project.ts';

describe('snapshot', () => {
  test('has every unarchived task whole, with its full history', async () => {
    const project = boardProject();
    const history = Array.from({ length: 150 }, (_, index) => ({ at: EARLIER, reason: `Note ${index}` }));
    project.writeEpic('API', {}, 'The plan.');
    project.writeTask(1, { epicId: 'API', history }, 'A body.');
    writeTasks(project, { 2: { taskStatus: 'done' }, 7: { archivedAt: EARLIER } });

    const [snapshot, table, shown, listed] = await Promise.all(
      [['snapshot'], ['progress'], ['show', 1], ['epic', 'ls']].map((args) => project.json(...args)),
    );
    expect(snapshot).toEqual({
      fetchedAt: TIME,
      project: table.project,
      version: table.version,
      cursor: table.cursor,
      epics: listed.epics,
      tasks: [shown.task, expect.objectContaining({ id: 2 })],
      nextTaskId: 8,
      problems: [],
    });
    expect(snapshot.tasks[0].history).toEqual(history);
  });

  test('holds no absolute path, not even in its problems', async () => {
    const project = writeTasks(boardProject(), { 1: { epicId: 'API' } });
    project.writeEpic('API');
    project.write('tasks/2/TASK.md', BROKEN_TASK);
    project.write('tasks/3/TASK.md/inside', '');
    fs.symlinkSync(path.join(project.root, 'tasks/1'), path.join(project.root, 'tasks/4'));
    await project.json('attachment', 'add', 1, '--file', path.join(project.root, 'BOARD.md'));

    const snapshot = await project.json('snapshot');
    expect([ids(snapshot.tasks), snapshot.problems.length]).toEqual([[1], 3]);
    expect(JSON.stringify(snapshot)).not.toContain(path.basename(project.folder));
  });
});

describe('wait --after', () => {
  async function waitingBoard(flags = [], options = {}) {
    const project = writeTasks(boardProject(), { 1: {} });
    const { cursor } = await project.json('progress');
    return { project, ...(await startWaiting(project, ['wait', '--after', cursor, '--json', ...flags], options)) };
  }

  test('returns the snapshot at once if the version differs already', async () => {
    const project = boardProject();
    const { cursor } = await project.json('snapshot');
    project.writeTask(1);
    const snapshot = await project.json('snapshot');
    expect(await project.json('wait', '--after', cursor)).toEqual({ ...snapshot, fetchedAt: TIME });
  });

  test('is woken by a command, which it does not lock out', async () => {
    const { project, outcome } = await waitingBoard(['--timeout', 86_400]);
    await project.json('mv', 1, 'doing');
    expect(await outcome()).toEqual({ ...(await project.json('snapshot')), fetchedAt: TIME, exitCode: 0 });
  });

  test('is woken by an editor', async () => {
    const { project, outcome } = await waitingBoard();
    project.write('tasks/1/.TASK.md.swp', '# Retitled\n');
    fs.renameSync(path.join(project.root, 'tasks/1/.TASK.md.swp'), path.join(project.root, 'tasks/1/TASK.md'));
    expect(await outcome()).toMatchObject({ tasks: [{ title: 'Retitled' }], exitCode: 0 });
  });

  test('is woken by git', async () => {
    const project = writeTasks(boardProject(), { 1: {} });
    const git = (...args) => execa('git', args, { cwd: project.folder });
    await git('init');
    await git('add', '.');
    fs.rmSync(path.join(project.root, 'tasks'), { recursive: true });
    const { cursor } = await project.json('progress');
    const { outcome } = await startWaiting(project, ['wait', '--after', cursor, '--json']);
    await git('checkout', '--', '.');
    const { cursor: later, exitCode } = await outcome();
    expect([later === cursor, exitCode]).toEqual([false, 0]);
  });

  test('looks once more at its deadline, for a change that no event told of', SLOW, async () => {
    const { project, outcome } = await waitingBoard(['--timeout', 5], { isDeaf: true });
    project.writeTask(2);
    expect(await outcome()).toMatchObject({ tasks: [{ id: 1 }, { id: 2 }], exitCode: 0 });
  });

  test('ends in wait_timeout when a file was only touched', async () => {
    const { project, child, outcome } = await waitingBoard(['--timeout', 2]);
    fs.utimesSync(path.join(project.root, 'tasks/1/TASK.md'), 1000, 1000);
    expect(await outcome()).toMatchObject({ code: 'wait_timeout', exitCode: 1 });
    expect((await child).durationMs).toBeGreaterThan(2000);
  });

  test('ends in board_unavailable when BOARD.md breaks', async () => {
    const { project, outcome } = await waitingBoard();
    project.writeBoard({ id: 'not-hex' });
    expect(await outcome()).toMatchObject({ code: 'board_unavailable', exitCode: 1 });
  });

  test('ends in project_not_found when the board is deleted', async () => {
    const { project, outcome } = await waitingBoard();
    fs.renameSync(project.root, path.join(project.folder, 'trash'));
    expect(await outcome()).toMatchObject({ code: 'project_not_found', exitCode: 4 });
  });

  test("refuses a cursor that is malformed or another project's", async () => {
    const project = boardProject();
    const { version } = await project.json('progress');
    const cursors = [
      '',
      version,
      `f2:${PROJECT_ID}:${version}`,
      `f1:${PROJECT_ID}:`,
      `f1:${'f'.repeat(32)}:${version}`,
    ];
    await expectRefused(project, 'cursor_invalid', 1, ...cursors.map((cursor) => ['wait', '--after', cursor]));
  });

  test('refuses a timeout outside 1 to 86,400', async () => {
    const lines = [0, 86_401, 1.5].map((seconds) => ['wait', '--after', `f1:${PROJECT_ID}:0`, '--timeout', seconds]);
    await expectRefused(boardProject(), 'invalid_argument', 2, ...lines);
  });
});

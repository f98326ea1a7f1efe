import fs from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { boardProject, emptyProject, scratchFolder } from '../helpers/project.ts';
import { backlogTask, beadsFile, sourceFolder, treeOf } from '../helpers/sources.ts';

const BACKLOG = {
  '.backlog/config.yml': 'project_name: "Corner shop"',
  '.backlog/tasks/task-41 - a.md': backlogTask('task-41', 'dependencies: ["task-\\e[2J"]'),
};

test('it creates the board, leaves the source alone, and search finds the old ID', async () => {
  const [source, project] = [sourceFolder(BACKLOG), emptyProject()];
  const before = treeOf(source);
  const text = await project.text('import', source);
  expect(text).toContain('Imported 1 task from Backlog.md; 0 skipped, 1 warning.');
  expect(text).not.toContain('\u001b');
  expect(treeOf(source)).toEqual(before);
  expect((await project.json('project', 'ls')).projects).toMatchObject([{ name: 'Corner shop' }]);
  expect((await project.json('search', 'task-41')).tasks).toMatchObject([{ id: 1 }]);
  expect(await project.json('import', path.join(source, '.backlog'))).toEqual({
    imported: 0,
    skipped: 1,
    warnings: [],
  });
});

test.each([
  ['no board', emptyProject],
  ['a board', boardProject],
])('a dry run writes nothing where there is %s', async (_, makeProject) => {
  const project = makeProject();
  const before = treeOf(project.folder);
  expect(await project.json('import', sourceFolder(BACKLOG), '--dry-run')).toMatchObject({ imported: 1, skipped: 0 });
  expect(treeOf(project.folder)).toEqual(before);
  expect(fs.existsSync(project.env.AGBOARD_HOME)).toBe(false);
});

test('what is no board is refused, and none is created', async () => {
  const project = emptyProject();
  const pipe = path.join(scratchFolder(), 'issues.jsonl');
  execaSync('mkfifo', [pipe]);
  const refusals = [
    [['nowhere'], 'invalid_argument', 'nothing at'],
    [[sourceFolder({ 'project.json': { name: 'web' } })], 'invalid_argument', 'no board to import'],
    [[pipe], 'invalid_argument', 'no regular file'],
    [[path.dirname(pipe)], 'file_invalid', 'not a regular file'],
    [[beadsFile(['id,title'])], 'invalid_value', 'No line holds an issue'],
    [[sourceFolder(BACKLOG), '--from', 'jira'], 'invalid_argument', 'jira'],
    [[sourceFolder({ ...BACKLOG, '.beads/issues.jsonl': '' })], 'invalid_argument', 'both'],
  ];
  for (const [args, code, words] of refusals) {
    expect(await project.error('import', ...args)).toMatchObject({ code, message: expect.stringContaining(words) });
  }
  expect(treeOf(project.folder)).toEqual({});
});

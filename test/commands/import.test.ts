import fs from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { boardProject, COMMAND, emptyProject, scratchFolder } from '../helpers/project.ts';
import { backlogTask, beadsFile, link, sourceFolder, treeOf } from '../helpers/sources.ts';
import { openTerminal } from '../helpers/terminal.mjs';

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

const onTerminal = (project, cwd, ...args) =>
  openTerminal(process.execPath, [COMMAND, 'import', ...args], { cwd, env: project.env, columns: 200 });

test('the board of a folder above is named, and a terminal asks first', async () => {
  const project = boardProject();
  const cwd = sourceFolder({ 'TODO.md': '- [ ] One' }, path.join(project.folder, 'other'));
  for (const [answer, exitCode] of [
    ['n', 1],
    ['y', 0],
  ]) {
    expect(fs.existsSync(path.join(project.root, 'tasks/1'))).toBe(false);
    const terminal = onTerminal(project, cwd, 'TODO.md');
    await terminal.waitFor('This folder has no board');
    terminal.type(`${answer}\r`);
    expect(await terminal.exited).toMatchObject({ exitCode });
  }
  const { stdout } = await project.run(['import', 'TODO.md', '--json'], { cwd });
  expect(JSON.parse(stdout)).toEqual({ imported: 0, skipped: 1, warnings: [expect.stringContaining(project.root)] });
});

test('a terminal gets the warnings in groups, and a pipe gets them all', async () => {
  const project = boardProject();
  const file = beadsFile(Array.from({ length: 30 }, (_, id) => ({ id: `a-${id}`, dependencies: [link('gone')] })));
  expect((await project.text('import', file, '--dry-run')).match(/^warning/gm)).toHaveLength(30);
  const terminal = onTerminal(project, project.folder, file);
  await terminal.exited;
  expect(terminal.screen()).toContain('30 with a reference that could not be kept');
  expect(terminal.screen().match(/gone/g)).toHaveLength(2);
  expect(terminal.screen()).toContain(project.root);
});

test('init names the plans, a dry run shows the tree, and stdin takes a checklist', async () => {
  const project = emptyProject();
  const plan = '# Tasks: Cart\n- [x] T001 Plan\n- [ ] T002 [P] Add\n- [ ] T003 [P] Remove\n- [ ] T004 Pay';
  sourceFolder({ 'specs/1-cart/tasks.md': plan, 'TODO.md': '- [ ] Tidy', 'ROADMAP.md': 'Only words' }, project.folder);
  expect(await project.text('init')).toMatch(/ {2}specs\/1-cart\/tasks.md \(spec-kit\)\n {2}TODO.md \(Markdown\)$/);
  expect(await project.error('import', '.')).toMatchObject({ reason: 'Choose with --from spec-kit or markdown.' });

  const { stdout } = await project.run(['import', '-', '--draft', '--json'], { input: '- [ ] Piped' });
  expect(JSON.parse(stdout).imported).toBe(1);
  expect((await project.json('show', 1)).task).toMatchObject({ title: 'Piped', isDraft: true });
  expect(await project.text('import', 'specs', '--dry-run')).toContain(
    [
      'Cart',
      '  2  done      Plan',
      '  3  ready     Add  (after 2)',
      '  4  ready     Remove  (after 2)',
      '  5  todo      Pay  (after 3, 4)',
      '',
      'Could start at once: 3, 4.',
    ].join('\n'),
  );
});

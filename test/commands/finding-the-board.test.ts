import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { asking, boardFiles, expectRefused, outcomeOf, TIME, writeTasks } from '../helpers/commands.ts';
import { boardProject, emptyProject, scratchFolder, writeFile } from '../helpers/project.ts';

/** The name of the board that a command finds, or its error code. */
async function found(project, flags = [], options = {}) {
  const outcome = outcomeOf(await project.run(['progress', '--json', ...flags], options));
  return outcome.project?.name ?? `${outcome.code} ${outcome.exitCode}`;
}

function inside(project, name) {
  const folder = path.join(project.folder, name);
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}

/** A board that `user` knows. */
async function known(user, name) {
  const project = emptyProject();
  expect((await user.run(['init', name], { cwd: project.folder })).exitCode).toBe(0);
  return project;
}

describe('init', () => {
  test('creates a board, and changes nothing when run again', async () => {
    const project = emptyProject();
    const created = await project.json('init', 'shop');
    expect(created).toEqual({
      project: { id: expect.stringMatching(/^[0-9a-f]{32}$/), name: 'shop', createdAt: TIME },
      folder: project.root,
    });
    const files = boardFiles(project.root);
    expect(Object.keys(files).sort()).toEqual(['.gitattributes', '.gitignore', 'BOARD.md']);
    expect(await project.json('init', 'other')).toEqual(created);
    expect(boardFiles(project.root)).toEqual(files);
  });

  test("takes the folder's name, and creates nothing for a bad one", async () => {
    const project = emptyProject(inside(emptyProject(), 'webshop'));
    expect((await project.error('init', 'x'.repeat(51))).code).toBe('invalid_value');
    expect(fs.readdirSync(project.folder)).toEqual([]);
    expect(await project.text('init')).toContain('Created the board "webshop"');
  });
});

test('the nearest board at or above the folder is used', async () => {
  const outer = boardProject({ name: 'outer' });
  const inner = emptyProject(inside(outer, 'inner'));
  inner.writeBoard({ name: 'inner' });
  expect(await found(outer, [], { cwd: inside(outer, 'a/b') })).toBe('outer');
  expect(await found(outer, [], { cwd: inside(inner, 'a') })).toBe('inner');
  fs.rmSync(path.join(inner.root, 'BOARD.md'));
  expect(await found(inner)).toBe('board_unavailable 1');
  expect(await found(emptyProject())).toBe('folder_unbound 4');
});

test('--board comes before AGBOARD_BOARD, that before --project, and that before the folder', async () => {
  const [here, byFlag, byVariable] = ['here', 'flag', 'variable'].map((name) => boardProject({ name }));
  await known(here, 'listed');
  const env = { AGBOARD_BOARD: byVariable.folder };
  expect(
    await Promise.all([
      found(here, ['--board', path.relative(here.folder, byFlag.root), '--project', 'listed'], { env }),
      found(here, ['--project', 'listed'], { env }),
      found(here, ['--project', 'listed']),
      found(here, ['--project', 'unlisted']),
      found(here, ['--board', inside(here, 'empty')]),
    ]),
  ).toEqual(['flag', 'variable', 'listed', 'project_not_found 4', 'project_not_found 4']);
});

test('a bound folder uses its board, and never falls back to a parent', async () => {
  const parent = boardProject({ name: 'parent' });
  const shop = await known(parent, 'shop');
  const cwd = inside(parent, 'outside');
  const bound = outcomeOf(await parent.run(['project', 'bind', 'shop', '--json'], { cwd }));
  expect(bound).toEqual({ project: { id: expect.any(String), name: 'shop', createdAt: TIME }, exitCode: 0 });
  expect(fs.readFileSync(path.join(cwd, '.agboard'), 'utf8')).toBe(`board: ${shop.root}\nid: ${bound.project.id}\n`);
  expect(await found(parent, [], { cwd: inside(parent, 'outside/deep') })).toBe('shop');

  shop.write('BOARD.md', shop.read('BOARD.md').replace('formatVersion: 1', 'formatVersion: [1'));
  expect(await found(parent, [], { cwd })).toBe('board_unavailable 1');
  shop.writeBoard();
  expect(await found(parent, [], { cwd })).toBe('bound_project_missing 4');
  fs.rmSync(shop.root, { recursive: true });
  expect(await found(parent, [], { cwd })).toBe('bound_project_missing 4');
});

test('of two boards with one name, a relative path picks one', async () => {
  const user = emptyProject();
  const [first, second] = [await known(user, 'first'), await known(user, 'second')];
  await user.json('project', 'rename', 'first', '--project', 'second');
  const cwd = inside(user, 'code');
  const bind = async (name) => outcomeOf(await user.run(['project', 'bind', name, '--json'], { cwd })).exitCode;
  expect(await bind('first')).toBe(2);
  expect(await bind(path.relative(cwd, second.folder))).toBe(0);
  expect(fs.readFileSync(path.join(cwd, '.agboard'), 'utf8')).toContain(second.root);
  const { projects } = await user.json('project', 'ls');
  const { project } = await user.json('progress', '--project', `./${path.relative(user.folder, first.folder)}/`);
  expect(project.id).toBe(projects.find(({ folder }) => folder === first.root).id);
});

test('bind refuses an unknown board, and a folder that has one of its own', async () => {
  const project = boardProject();
  await known(project, 'other');
  await expectRefused(project, 'project_not_found', 4, ['project', 'bind', 'unlisted']);
  await expectRefused(project, 'invalid_argument', 2, ['project', 'bind', 'other']);
});

test('project ls counts the questions of each known board, under its present name', async () => {
  const user = emptyProject();
  const [shop, blog] = [await known(user, 'shop'), await known(user, 'blog')];
  writeTasks(shop, { 1: asking(), 2: asking(), 3: {} });
  expect((await user.json('project', 'rename', 'store', '--project', 'shop')).project.name).toBe('store');
  expect((await user.json('project', 'ls')).projects).toMatchObject([
    { name: 'store', folder: shop.root, pending: 2 },
    { name: 'blog', folder: blog.root, pending: 0 },
  ]);
  fs.rmSync(blog.root, { recursive: true });
  expect(await user.text('project', 'ls')).toBe(`store  2 questions  ${shop.root}`);
});

test('two known boards of one name are told apart by their paths', async () => {
  const user = emptyProject();
  const [first, second] = [await known(user, 'shop'), await known(user, 'shop')];
  expect((await user.error('ls', '--project', 'shop')).reason).toContain(`${first.folder}, ${second.folder}`);
  expect(await found(user, ['--project', second.folder])).toBe('shop');
});

test('commands do their job when AGBOARD_HOME cannot be written', async () => {
  const [readOnly, underAFile] = [scratchFolder(), path.join(scratchFolder(), 'file/home')];
  fs.chmodSync(readOnly, 0o555);
  // Permissions don't stop root, but a file in the way does.
  writeFile(path.dirname(underAFile), '');
  for (const home of [readOnly, underAFile]) {
    const project = emptyProject();
    project.env.AGBOARD_HOME = home;
    await project.json('init', 'shop');
    expect((await project.json('add', 'A title')).task.id).toBe(1);
  }
  fs.chmodSync(readOnly, 0o755);
});

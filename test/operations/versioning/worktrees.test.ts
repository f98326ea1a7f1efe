import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { initBoard } from '../../../source/operations/boards/boards.ts';
import { locateBoard } from '../../../source/operations/boards/locate.ts';
import { registerMergeDriver } from '../../../source/operations/merge-driver.ts';
import { currentBranch } from '../../../source/operations/versioning/branch.ts';
import { gitFindings } from '../../../source/operations/versioning/findings.ts';
import { writeBinding } from '../../../source/store/create-board.ts';
import { boardProject, emptyProject, PROJECT_ID, scratchFolder } from '../../helpers/project.ts';
import { checkoutAt, clones, newRepository } from '../../helpers/repositories.ts';

function link(main, branch = 'feature', options = {}) {
  const top = scratchFolder();
  main.git('worktree', 'add', '-q', '-B', branch, top);
  return checkoutAt(top, options);
}

function codeOnly(checkout) {
  checkout.git('add', 'code.txt');
  checkout.git('commit', '-qm', 'Code');
  return checkout;
}

test('agents in two worktrees share one board, even with no git to start', async () => {
  const [main] = await clones({}, 1);
  const [first, second] = [link(main, 'a'), link(main, 'b')];
  const deep = path.join(second.top, 'source/deep');
  fs.mkdirSync(deep, { recursive: true });
  const claim = async (checkout, name, cwd) =>
    JSON.parse((await checkout.run(['claim', '--as', name, '--json'], { cwd, env: { PATH: '' } })).stdout).taskPath;
  const paths = await Promise.all([claim(first, 'a', first.top), claim(second, 'b', deep)]);
  expect(paths.sort()).toEqual([1, 2].map((id) => path.join(main.root, `tasks/${id}/TASK.md`)));
  expect([first, second].map((checkout) => checkout.git('status', '--short'))).toEqual(['', '']);
});

test("before the board's first commit, it is found and init makes no second one", async () => {
  const main = codeOnly(await newRepository());
  const linked = link(main);
  expect(await locateBoard(linked.top)).toBe(main.root);
  expect(await linked.json('init')).toMatchObject({ folder: main.root, project: { id: PROJECT_ID } });
  expect(fs.existsSync(linked.root)).toBe(false);
});

test('init in a worktree creates the board in the main checkout, unless --board names the place', async () => {
  const main = codeOnly(await newRepository());
  fs.rmSync(main.root, { recursive: true });
  const linked = link(main);
  expect(await initBoard(linked.top)).toMatchObject({ root: main.root, isNew: true });
  expect((await linked.json('init', '--board', '.')).folder).toBe(linked.root);
});

test('a board in a subfolder is found from that subfolder of a worktree', async () => {
  const [main] = await clones({ subfolder: 'apps/shop' }, 1);
  const linked = link(main, 'feature', { subfolder: 'apps/shop' });
  expect(await locateBoard(linked.folder)).toBe(main.root);
  expect(await locateBoard(path.join(linked.root, 'tasks'))).toBe(main.root);
  await expect(locateBoard(linked.top)).rejects.toMatchObject({ code: 'folder_unbound' });
});

test('`worktrees: separate` and --board opt out', async () => {
  const [main] = await clones({}, 1);
  const linked = link(main);
  expect(await locateBoard(linked.top, { board: '.' })).toBe(linked.root);
  main.edit('BOARD.md', /$/, 'worktrees: separate\n');
  expect(await locateBoard(linked.top)).toBe(main.root);
  for (const text of ['worktrees: separate\n', 'worktrees: "Separate" # why\r\n']) {
    main.edit('BOARD.md', /name: shop\n(worktrees.*\r?\n)?/, `name: shop\n${text}`);
    expect(await locateBoard(linked.top)).toBe(linked.root);
  }
});

test("a board that only the worktree's branch has is used there", async () => {
  const main = codeOnly(await newRepository());
  main.git('branch', 'old');
  main.save();
  const linked = link(main);
  main.git('checkout', '-q', 'old');
  expect(await locateBoard(linked.top)).toBe(linked.root);
});

test("the main checkout's binding holds in its worktrees", async () => {
  const main = codeOnly(await newRepository());
  const elsewhere = boardProject();
  fs.rmSync(main.root, { recursive: true });
  writeBinding(main.top, elsewhere.root, PROJECT_ID);
  expect(await locateBoard(link(main).top)).toBe(elsewhere.root);
});

test.each(['shop.git', '.bare', '.git'])("a bare repository in %s uses its default branch's worktree", async (name) => {
  const [source] = await clones({}, 1);
  const parent = scratchFolder();
  source.git('clone', '-q', '--bare', '.', path.join(parent, name));
  if (name === '.bare') fs.writeFileSync(path.join(parent, '.git'), 'gitdir: ./.bare\n');
  const bare = checkoutAt(path.join(parent, name));
  const [feature, main] = ['feature', 'main'].map((branch) => checkoutAt(path.join(parent, branch)));
  bare.git('worktree', 'add', '-qb', 'feature', feature.top);
  expect(await locateBoard(feature.top)).toBe(feature.root);
  bare.git('worktree', 'add', '-q', main.top, 'main');
  expect([await locateBoard(feature.top), await locateBoard(main.top)]).toEqual([main.root, main.root]);
});

test('a submodule is no worktree, but may have one, and may lie in one', async () => {
  const [[main], [library]] = [await clones({}, 1), await clones({}, 1)];
  const linked = link(main);
  linked.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.top, 'library');
  const submodule = checkoutAt(path.join(linked.top, 'library'));
  expect(await locateBoard(submodule.top)).toBe(submodule.root);
  expect(await locateBoard(link(submodule).top)).toBe(submodule.root);
  fs.rmSync(submodule.root, { recursive: true });
  expect(await locateBoard(submodule.top)).toBe(main.root);
});

test('currentBranch follows checkouts', async () => {
  const [main] = await clones({}, 1);
  expect([main.root, link(main, 'fix/login').root, boardProject().root].map(currentBranch)).toEqual([
    'main',
    'fix/login',
    undefined,
  ]);
  main.git('checkout', '-q', '--detach');
  expect(currentBranch(main.root)).toBe(main.git('rev-parse', 'HEAD').slice(0, 7));
});

describe('doctor', () => {
  test('says which board is in use, and warns of edits in an unused copy', async () => {
    const [main] = await clones({ driver: 'registered' }, 1);
    const linked = link(main);
    expect(await gitFindings(main.root)).toEqual([]);
    linked.edit('tasks/1/TASK.md', 'first', 'lost');
    linked.writeTask(9);
    const { board, problems } = await main.json('doctor');
    expect([board, ...problems.map(({ file }) => path.join(main.root, file))]).toEqual([
      main.root,
      ...[1, 9].map((id) => path.join(linked.root, `tasks/${id}/TASK.md`)),
    ]);
    const text = await linked.text('doctor');
    for (const part of [`Board: ${main.root}`, `${linked.root}, is not used`, '0 errors, 2 warnings']) {
      expect(text).toContain(part);
    }
    main.writeBoard({ worktrees: 'separate' });
    expect(await gitFindings(main.root)).toEqual([]);
  });

  test('warns of a missing driver or .gitattributes, and init mends both', async () => {
    const main = await newRepository();
    expect(await gitFindings(main.root)).toMatchObject([{ reason: expect.stringContaining('not registered') }]);
    fs.rmSync(path.join(main.root, '.gitattributes'));
    expect(await gitFindings(main.root)).toMatchObject([{ reason: expect.stringContaining('No line') }]);
    await main.json('init');
    expect(await gitFindings(main.root)).toEqual([]);
  });

  test('says nothing of git outside a repository', async () => {
    expect(await gitFindings(boardProject().root)).toEqual([]);
  });
});

test('init works without git, and when the configuration is locked', async () => {
  const main = await newRepository();
  for (const project of [emptyProject(), main]) {
    expect(await project.run(['init'], { env: { PATH: '' } })).toMatchObject({ exitCode: 0, stderr: '' });
  }
  fs.writeFileSync(path.join(main.top, '.git/config.lock'), '');
  expect(await registerMergeDriver(main.root)).toBe(false);
});

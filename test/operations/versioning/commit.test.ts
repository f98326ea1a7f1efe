import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { addEpic } from '../../../source/operations/epics.ts';
import { removeTask } from '../../../source/operations/tasks/archive.ts';
import { addNote } from '../../../source/operations/tasks/content.ts';
import { moveTask } from '../../../source/operations/tasks/lanes.ts';
import { commitBoard } from '../../../source/operations/versioning/commit.ts';
import { writeFile } from '../../helpers/project.ts';
import { checkoutAt, clones, newRepository, publish, WAYS } from '../../helpers/repositories.ts';

function stageCode(clone) {
  writeFile(path.join(clone.top, 'code.txt'), 'staged\n');
  clone.git('add', 'code.txt');
  writeFile(path.join(clone.top, 'code.txt'), 'not staged\n');
}

test.each(['', 'apps/[shop]'])('commits the board in "%s" alone, and lists the changes', async (subfolder) => {
  const [ann] = await clones({ subfolder }, 1);
  await addNote(ann.session, 1, 'A note');
  await moveTask(ann.session, 2, 'done');
  await removeTask(ann.session, 3);
  await ann.add('Four');
  await addEpic(ann.session, 'SHOP');
  stageCode(ann);

  const { commit, message } = await ann.json('commit');
  expect(message).toBe(`Board: 6 changes

- Change BOARD.md
- Add epic SHOP
- Change task 1 (note): One
- Move task 2 to Done: Two
- Remove task 3: Three
- Add task 4: Four`);
  expect(ann.git('log', '-1', '--format=%H %B')).toBe(`${commit} ${message}`);
  expect(ann.git('status', '--short')).toBe('MM code.txt');
  expect(ann.git('show', ':code.txt')).toBe('staged');
  expect(ann.git('config', 'merge.agboard.driver')).toContain('agboard merge-driver');
  expect(await ann.text('commit')).toBe('The board has no changes to commit.');
});

test("makes a repository's first commit, without .local", async () => {
  const ann = await newRepository();
  stageCode(ann);
  await commitBoard(ann.root);
  expect(ann.git('ls-tree', '-r', '--name-only', 'HEAD').split('\n')).toEqual(
    ['.gitattributes', '.gitignore', 'BOARD.md'].map((file) => `.agboard/${file}`),
  );
  expect(ann.git('status', '--short')).toBe('AM code.txt');
});

test('one change is its own subject, unless one is given', async () => {
  const [ann] = await clones({}, 1);
  await ann.add('Four');
  expect((await commitBoard(ann.root)).message).toBe('Board: add task 4: Four');
  await ann.add('Five');
  expect((await ann.json('commit', '--message', 'chore: plan')).message).toBe('chore: plan\n\n- Add task 5: Five');
});

test('in a linked worktree it commits the live board, on the branch of the main checkout', async () => {
  const [main] = await clones({}, 1);
  const linked = checkoutAt(path.join(main.top, 'trees/a'));
  main.git('worktree', 'add', '-qb', 'feature', linked.top);
  await main.add('Four');
  const { commit } = await linked.json('commit');
  expect(main.git('branch', '--points-at', commit)).toBe('* main');
});

test('a failing hook is quoted, and leaves the files and the index as they were', async () => {
  const [ann] = await clones({}, 1);
  await ann.add('Four');
  stageCode(ann);
  writeFile(path.join(ann.top, '.git/hooks/pre-commit'), '#!/bin/sh\necho "lint failed"\nexit 1\n');
  fs.chmodSync(path.join(ann.top, '.git/hooks/pre-commit'), 0o755);
  const before = ann.state();
  expect(await ann.error('commit')).toMatchObject({
    code: 'git_failed',
    message: 'git refused the commit. lint failed',
  });
  expect(ann.state()).toEqual(before);
  expect(fs.readdirSync(path.join(ann.top, '.git')).filter((name) => name.startsWith('index'))).toEqual(['index']);
});

test.each(Object.keys(WAYS))('refuses while a %s is unfinished', async (way) => {
  const [ann, bo] = await clones();
  await ann.add('Ann');
  publish(ann);
  await bo.add('Bo');
  bo.save();
  WAYS[way](bo);
  await bo.resolve();
  const before = bo.state();
  await expect(commitBoard(bo.root)).rejects.toThrow(`A git ${way} is unfinished`);
  expect(bo.state()).toEqual(before);
});

test('refuses a file with conflict markers, and a board that git ignores', async () => {
  const ann = await newRepository();
  ann.write('tasks/1/TASK.md', '<<<<<<< ours\n# One\n=======\n# Two\n>>>>>>> theirs\n');
  await expect(commitBoard(ann.root)).rejects.toThrow('tasks/1/TASK.md has conflict markers');
  writeFile(path.join(ann.top, '.gitignore'), '.agboard\n');
  await expect(commitBoard(ann.root)).rejects.toThrow(/ignored/);
});

import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { commitBoard } from '../../../source/operations/versioning/commit.ts';
import { gitFindings } from '../../../source/operations/versioning/findings.ts';
import { scratchFolder } from '../../helpers/project.ts';
import { checkoutAt, clones, newRepository } from '../../helpers/repositories.ts';

const FILES = ['.gitattributes', '.gitignore', 'BOARD.md', 'tasks/1/TASK.md', 'tasks/1/assets/run.log'];
const tracked = (repository) => repository.git('ls-files', '.agboard').replaceAll('.agboard/', '').split('\n');

async function ignoring(rules) {
  const repository = await newRepository();
  repository.write('../.gitignore', `${rules}\n*.swp\n`);
  await repository.add('One');
  repository.write('tasks/1/assets/run.log', 'log');
  repository.write('tasks/1/.TASK.md.swp', 'junk');
  return repository;
}

test("a new board's files reach `git add` past the project's rules", async () => {
  const repository = await ignoring('tasks/\n*.log\n*.md');
  repository.save();
  expect(tracked(repository)).toEqual(FILES);
  expect(JSON.stringify(await gitFindings(repository.root))).not.toContain('hides');
});

test('doctor names a rule that hides the whole board, and commit respects it', async () => {
  const repository = await ignoring('.agboard/');
  expect(JSON.stringify(await gitFindings(repository.root))).toContain('`.agboard/` at .gitignore:1 hides the board');
  await expect(commitBoard(repository.root)).rejects.toThrow('`.agboard/` at .gitignore:1');
});

test('on an older board, doctor names a rule that hides some files, and commit gets past it', async () => {
  const repository = await ignoring('tasks/');
  repository.write('.gitignore', '.local/\n');
  const reasons = (await gitFindings(repository.root)).map(({ reason }) => reason);
  expect(reasons).toContainEqual(expect.stringContaining('`tasks/` at .gitignore:1 hides this file'));
  await commitBoard(repository.root);
  expect(tracked(repository)).toEqual(FILES);
  fs.rmSync(path.join(repository.root, 'tasks/1'), { recursive: true });
  expect((await commitBoard(repository.root)).changes).toEqual(['Remove task 1: One']);
});

test('commits at once take turns, with an inert subject and no file left behind', async () => {
  const repository = await newRepository();
  repository.save();
  await repository.add('fixes #12 [skip ci]');
  const results = await Promise.all([1, 2, 3].map(() => commitBoard(repository.root)));
  expect(results.flatMap(({ message }) => message ?? [])).toEqual(['Board: add task 1: fixes # 12 (skip ci)']);
  expect(fs.readdirSync(path.join(repository.top, '.git')).filter((name) => name.startsWith('index.'))).toEqual([]);
});

test('a sparse clone is told how to get the board, and creates no second one', async () => {
  const [first] = await clones({}, 1);
  const sparse = checkoutAt(scratchFolder());
  first.git('clone', '-q', '--sparse', first.top, sparse.top);
  for (const command of ['ls', 'init']) {
    expect((await sparse.error(command)).reason).toContain('git sparse-checkout add .agboard');
  }
});

test("git's refusal of another user's repository gets git's remedy", async () => {
  const repository = await newRepository();
  for (const command of ['commit', 'doctor']) {
    const { stdout, stderr } = await repository.run([command], { env: { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' } });
    expect(stdout + stderr).toContain('--add safe.directory');
  }
});

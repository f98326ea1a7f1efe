import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { removeTask } from '../../../source/operations/tasks/archive.ts';
import { addNote, editTask } from '../../../source/operations/tasks/content.ts';
import { gitFindings } from '../../../source/operations/versioning/findings.ts';
import { boardProject, scratchFolder } from '../../helpers/project.ts';
import { checkoutAt, clones, finish, publish, WAYS } from '../../helpers/repositories.ts';

/** Bo's clone, stopped in a merge of what Ann published. `uncommitted` is Bo's work since the last commit. */
async function stopped(change, uncommitted = () => {}) {
  const [ann, bo] = await clones();
  await change(ann, 'Ann');
  publish(ann);
  await change(bo, 'Bo');
  bo.save();
  await uncommitted(bo);
  expect(WAYS.merge(bo)).toBe(false);
  return bo;
}

const addOne = (clone, name) => clone.add(name);
const editSameLine = async (clone, name) => {
  await clone.add(name);
  await editTask(clone.session, 1, { body: `first\n${name}`, addLabels: [name] });
};

test('says what it did and what comes next, commits nothing, and registers the driver', async () => {
  const bo = await stopped(addOne);
  const head = bo.git('rev-parse', 'HEAD');
  expect(await bo.text('resolve')).toBe(`Settled and staged:
  .agboard/tasks/4/TASK.md
  .agboard/tasks/5/TASK.md

Renumbered, because the ID was taken:
  Task 4 is now task 5: Bo

Now run \`git commit --no-edit\`.`);
  expect(bo.git('rev-parse', 'HEAD')).toBe(head);
  expect(bo.git('config', 'merge.agboard.driver')).toContain('agboard merge-driver');

  const before = bo.state();
  expect(await bo.text('resolve')).toContain('nothing to resolve');
  expect(bo.state()).toEqual(before);
});

describe('what needs a person', () => {
  test('is named, while the rest is settled', async () => {
    const bo = await stopped(async (clone, name) => {
      await editSameLine(clone, name);
      clone.write('../code.txt', name);
      clone.write('tasks/2/assets/shot.png', name);
    });
    const { exitCode, stdout } = await bo.run(['resolve', '--json']);
    const files = ['tasks/1/TASK.md', 'tasks/2/assets/shot.png', '../code.txt'];
    expect([exitCode, JSON.parse(stdout).unsettled.map(({ file }) => file)]).toEqual([1, files]);
    expect(bo.readTask(1)).toMatch(/^---\n[^<]*\n---\n\nfirst\n<<<<<<< ours\nBo\n=======\nAnn\n>>>>>>> theirs\n$/);

    bo.git('checkout', '--theirs', '.agboard/tasks/2/assets/shot.png');
    bo.git('add', '.agboard/tasks/2');
    bo.edit('tasks/1/TASK.md', '\nBo\n=', '\nHalf mended\n=');
    expect((await bo.resolve()).unsettled).toHaveLength(2);
    expect(bo.readTask(1)).toContain('Half mended');

    bo.edit('tasks/1/TASK.md', /<<<<<<<[\s\S]*/, 'Both\n');
    expect(await bo.resolve()).toMatchObject({ settled: ['tasks/1/TASK.md'], unsettled: [{ file: '../code.txt' }] });
    expect(bo.task(1)).toMatchObject({ body: 'first\nBoth', labels: expect.arrayContaining(['Ann', 'Bo']) });
    expect(bo.read('tasks/2/assets/shot.png')).toBe('Ann');
    expect(await bo.titles()).toEqual({ 1: 'One', 2: 'Two', 3: 'Three', 4: 'Ann', 5: 'Bo' });
  });

  test('a half-mended file that must be replaced leaves a copy', async () => {
    const bo = await stopped(addOne);
    bo.edit('tasks/4/TASK.md', /$/, 'Typed meanwhile\n');
    const { copies } = await bo.resolve();
    expect(copies.map(bo.read)).toEqual([expect.stringContaining('Typed meanwhile')]);
    expect(await bo.titles()).toMatchObject({ 4: 'Ann', 5: 'Bo' });
  });
});

test('uncommitted work stays uncommitted, and follows a renumbered task', async () => {
  const bo = await stopped(
    async (clone, name) => {
      await clone.add(name);
      if (name === 'Bo') await editTask(clone.session, 1, { addDependsOn: [4] });
    },
    async (clone) => {
      await addNote(clone.session, 1, 'Not committed');
      await editTask(clone.session, 2, { addDependsOn: [4] });
      await clone.add('Untracked', { dependsOn: [4] });
      clone.write('tasks/4/assets/new.txt', 'new');
    },
  );
  await finish(bo);
  expect(await bo.titles()).toMatchObject({ 4: 'Ann', 5: 'Untracked', 6: 'Bo' });
  expect([1, 2, 5].map((id) => bo.task(id).dependsOn)).toEqual([[6], [6], [6]]);
  expect(bo.readTask(1)).toContain('Not committed');
  expect(bo.git('show', 'HEAD:.agboard/tasks/1/TASK.md')).toMatch(/dependsOn: \[6](?![\s\S]*Not committed)/);
  expect(bo.git('status', '--short').split('\n')).toEqual([
    ' M .agboard/tasks/1/TASK.md',
    ' M .agboard/tasks/2/TASK.md',
    '?? .agboard/tasks/5/',
    '?? .agboard/tasks/6/assets/',
  ]);
});

test('two tasks without a uid stay two, and markers in BOARD.md are no obstacle', async () => {
  const bo = await stopped(async (clone, name) => {
    await removeTask(clone.session, name === 'Ann' ? 2 : 3);
    clone.write('tasks/4/TASK.md', `# ${name}\n`);
  });
  expect((await bo.error('ls')).message).toContain('agboard resolve');
  await finish(bo);
  expect(await bo.titles()).toEqual({ 1: 'One', 4: 'Ann', 5: 'Bo' });
});

test('a branch from before a renumbering finds its task under the new ID', async () => {
  const bo = await stopped(addOne);
  bo.git('branch', 'older');
  await finish(bo);
  bo.git('checkout', '-q', 'older');
  await addNote(bo.session, 4, 'For Bo');
  await editTask(bo.session, 1, { addDependsOn: [4] });
  bo.save();
  // Without the driver, only the file's closing comment keeps git from putting the note into Ann's task.
  expect(bo.tryGit('merge', 'main')).toBe(false);
  await finish(bo);
  expect(await bo.titles()).toEqual({ 1: 'One', 2: 'Two', 3: 'Three', 4: 'Ann', 5: 'Bo' });
  expect(bo.readTask(4)).not.toContain('For Bo');
  expect(bo.readTask(5)).toContain('For Bo');
  expect(bo.task(1).dependsOn).toEqual([5]);
});

test('doctor warns on both sides of a branch that only refers to an old ID, and its remedy works', async () => {
  const bo = await stopped(addOne);
  const warnings = async () => (await gitFindings(bo.root)).filter(({ file }) => file !== '.gitattributes');
  const about = (branch) => [{ file: 'tasks/4/TASK.md', reason: expect.stringContaining(`branch ${branch},`) }];
  bo.git('branch', 'older');
  await finish(bo);
  bo.git('checkout', '-q', 'older');
  expect(await warnings()).toEqual([]);
  await editTask(bo.session, 1, { addDependsOn: [4] });
  bo.save();
  expect(await warnings()).toMatchObject(about('main'));
  bo.git('checkout', '-q', 'main');
  expect(await warnings()).toMatchObject(about('older'));

  bo.git('merge', '--no-commit', 'older');
  await finish(bo);
  expect(bo.task(1).dependsOn).toEqual([5]);
  expect(await warnings()).toEqual([]);
});

test('in a linked worktree it settles that copy, where main keeps the ID, and takes a number that is free in both', async () => {
  const [main] = await clones({}, 1);
  const linked = checkoutAt(scratchFolder());
  main.git('worktree', 'add', '-qb', 'feature', linked.top);
  for (const [checkout, title] of [
    [main, 'Main'],
    [linked, 'Feature'],
  ]) {
    await checkout.add(title);
    checkout.save();
  }
  await main.add('Live only');
  expect(linked.tryGit('merge', 'main')).toBe(false);
  expect(await linked.json('resolve')).toMatchObject({
    folder: linked.root,
    renumbered: [{ to: 6, title: 'Feature' }],
  });
  expect(await main.add('Next')).toBe(7);
});

test.each([
  ['stash', ['stash'], ['pull'], ['stash', 'pop']],
  ['squash', ['commit', '-am', 'Work'], ['fetch'], ['merge', '--squash', 'origin/main']],
])('settles the conflicts of a %s', async (operation, ...commands) => {
  const [ann, bo] = await clones();
  await addNote(ann.session, 1, 'Of Ann');
  publish(ann);
  await addNote(bo.session, 1, 'Of Bo');
  expect(commands.map((args) => bo.tryGit(...args))).toEqual([true, true, false]);
  expect((await finish(bo)).operation).toBe(operation);
  expect(
    bo
      .task(1)
      .history.map(({ reason }) => reason)
      .sort(),
  ).toEqual(['Created.', 'Of Ann', 'Of Bo']);
});

describe('a stash', () => {
  test.each([
    ['alone', () => {}],
    ['beside a conflict', (ann) => addNote(ann.session, 1, 'Of Ann')],
  ])('gives up a new task that git could not restore, %s', async (_, change) => {
    const [ann, bo] = await clones();
    await ann.add('Ann');
    await change(ann);
    publish(ann);
    await bo.add('Bo');
    bo.write('tasks/4/assets/log.txt', 'log');
    await editTask(bo.session, 1, { addDependsOn: [4] });
    bo.git('stash', '-u');
    bo.git('pull', '-q');
    await expect(bo.resolve()).rejects.toThrow('nothing to resolve');

    expect(bo.tryGit('stash', 'pop')).toBe(false);
    expect(await bo.resolve()).toMatchObject({ copies: [], next: 'git stash show --include-untracked' });
    expect(await bo.titles()).toMatchObject({ 4: 'Ann', 5: 'Bo' });
    expect(bo.task(1).dependsOn).toEqual([5]);
    expect(bo.git('ls-files', '-co', '--exclude-standard', '*log.txt')).toBe('.agboard/tasks/5/assets/log.txt');
    bo.save();
    await addNote(bo.session, 1, 'Later');
    await expect(bo.resolve()).rejects.toThrow('nothing to resolve');
  });

  test('is found under a later one, and untouched markers are not taken for an edit', async () => {
    const [bo] = await clones({}, 1);
    for (const id of [1, 2]) {
      await addNote(bo.session, id, 'Stashed');
      bo.git('stash');
    }
    await addNote(bo.session, 1, 'Committed');
    bo.save();
    expect(bo.tryGit('stash', 'pop', 'stash@{1}')).toBe(false);
    // As after `git pull --autostash`.
    bo.git('update-ref', '-d', 'AUTO_MERGE');
    expect(await bo.resolve()).toMatchObject({
      settled: ['tasks/1/TASK.md'],
      copies: [],
      next: 'git stash drop stash@{1}',
    });
  });

  test('is not blamed for a conflict that came from elsewhere', async () => {
    const [bo] = await clones({}, 1);
    await removeTask(bo.session, 3);
    bo.save();
    const removal = bo.git('rev-parse', 'HEAD');
    bo.git('reset', '--hard', 'HEAD^');
    await addNote(bo.session, 3, 'Stashed');
    bo.git('stash');
    await addNote(bo.session, 3, 'Committed');
    bo.save();
    expect(bo.tryGit('cherry-pick', '--no-commit', removal)).toBe(false);
    await expect(bo.resolve()).rejects.toThrow('no record of the commits');
  });
});

test('settles a fixup that stopped an interactive rebase', async () => {
  const [ann, bo] = await clones();
  await addNote(ann.session, 1, 'Of Ann');
  publish(ann);
  bo.write('../code.txt', 'more');
  bo.save('Code');
  await addNote(bo.session, 1, 'Of Bo');
  bo.save('fixup! Code');
  bo.git('fetch', '-q');
  expect(bo.tryGit('rebase', '-i', '--autosquash', 'origin/main')).toBe(false);
  await finish(bo);
  expect(bo.task(1).history).toHaveLength(3);
});

test('a removal holds between branches that have merged each other', async () => {
  const [ann, bo] = await clones();
  const pairs = [
    [ann, bo, 1],
    [bo, ann, 2],
  ];
  for (const [clone, , id] of pairs) {
    await editTask(clone.session, id, { addLabels: ['gone'] });
    clone.save();
  }
  for (const [clone, other] of pairs) clone.git('fetch', '-q', other.top, 'main:other');
  for (const [clone, , id] of pairs) {
    clone.git('merge', 'other');
    await editTask(clone.session, id, { removeLabels: ['gone'] });
    clone.save();
  }
  bo.git('pull', '--no-rebase', '--no-commit', ann.top, 'main');
  await finish(bo);
  expect([1, 2].map((id) => bo.task(id).labels)).toEqual([[], []]);
});

test('an attachment whose line ends git converts is not taken for an edited one', async () => {
  const bo = await stopped(async (clone, name) => {
    clone.git('config', 'core.autocrlf', 'true');
    await clone.add(name);
    clone.write(`tasks/4/assets/${name}.txt`, 'one\r\ntwo\r\n');
  });
  expect((await finish(bo)).copies).toEqual([]);
  expect(bo.read('tasks/5/assets/Bo.txt')).toBe('one\r\ntwo\r\n');
});

test('settles the conflicts of a revert', async () => {
  const [ann] = await clones({}, 1);
  for (const label of ['wrong', 'right']) {
    await editTask(ann.session, 1, { addLabels: [label] });
    ann.save();
  }
  expect(ann.tryGit('revert', 'HEAD^')).toBe(false);
  await finish(ann);
  expect(ann.task(1).labels).toEqual(['right']);
});

describe('refusals', () => {
  test('nothing to resolve', async () => {
    const [ann] = await clones({}, 1);
    await addNote(ann.session, 1, 'Not committed');
    const before = ann.state();
    expect(await ann.error('resolve')).toMatchObject({
      code: 'git_failed',
      message: expect.stringContaining('nothing to resolve'),
    });
    expect(ann.state()).toEqual(before);
  });

  test('an index that another git holds', async () => {
    const bo = await stopped(addOne);
    const before = bo.state();
    fs.writeFileSync(path.join(bo.top, '.git/index.lock'), '');
    await expect(bo.resolve()).rejects.toThrow(/Another git process/);
    expect(bo.state()).toEqual(before);
  });

  test('a later format on the other side', async () => {
    const bo = await stopped(async (clone, name) => {
      await clone.add(name);
      if (name === 'Ann') clone.writeBoard({ formatVersion: 2 });
    });
    const before = bo.state();
    await expect(bo.resolve()).rejects.toMatchObject({ code: 'format_unsupported' });
    expect(bo.state()).toEqual(before);
  });

  test.each(['resolve', 'commit'])('%s without a repository, or without git', async (command) => {
    const project = boardProject();
    expect((await project.error(command)).message).toContain('in no git repository');
    const { exitCode, stderr } = await project.run([command], { env: { PATH: scratchFolder() } });
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining('There is no git on the PATH. (git_failed)')]);
  });
});

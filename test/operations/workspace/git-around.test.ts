// Ordinary use of git, by an agent or the person, around a task's work.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { diagnose } from '../../../source/operations/boards/doctor.ts';
import { write } from '../../../source/operations/change.ts';
import { discardTask, landTask } from '../../../source/operations/landing/decide.ts';
import { settleWork } from '../../../source/operations/landing/leftovers.ts';
import { rewindOf } from '../../../source/operations/recovery/rewound-board.ts';
import { listRunners } from '../../../source/operations/team/agents.ts';
import { openLog } from '../../../source/operations/team/logs.ts';
import { changeByUid, readByUid } from '../../../source/operations/workspace/by-uid.ts';
import { withHeldWork } from '../../../source/operations/workspace/held-work.ts';
import { readBoard } from '../../../source/store/reading/read-board.ts';
import { saveRecord } from '../../../source/store/work/records.ts';
import { killedAtGitCall } from '../../helpers/killing-git.ts';
import { PERSON, SLOW, scratchFolder, writeFile } from '../../helpers/project.ts';
import { HANG, listenTo, teamProject, until, WRITE_AND_FINISH } from '../../helpers/team.ts';

const AUTO = ['--land', 'auto'];
const wait = (name) => `until [ -e "$NOTES/${name}" ]; do sleep 0.05; done`;
const reasons = async (team) => (await diagnose(team.root)).map(({ reason }) => reason).join('\n');

test.each([
  ['a soft reset', ['reset', '-q', '--soft', 'main']],
  ['a mixed reset', ['reset', '-q', 'main']],
  ['a rebase', ['rebase', '-q', 'main']],
  ['a merge', ['merge', '-q', '--no-edit', 'main']],
  ['a reset to an earlier commit', ['reset', '-q', '--keep', 'main~2']],
])('%s in a worktree undoes no other landing', async (_, command) => {
  const team = await teamProject(['One']);
  team.commit({ 'earlier.txt': 'earlier\n' });
  const worktree = await team.start(1, { 'new.txt': 'new\n' });
  team.git('-C', worktree, 'add', '.');
  team.git('-C', worktree, 'commit', '-qm', 'Mine');
  team.commit({ 'later.txt': 'later\n' });
  team.git('-C', worktree, ...command);
  writeFile(path.join(worktree, 'new.txt'), 'new\n');
  await landTask(team.session, 1);
  expect(team.filesOf('main')).toEqual(['new.txt']);
});

test(
  'commits that an agent puts on the target are reported at once, and nothing lands until the person answers',
  SLOW,
  async () => {
    const team = await teamProject(['Strays', 'Other']);
    team.git('switch', '-qc', 'mine');
    team.steps(
      1,
      `git switch -q main; touch bad; git add bad; git commit -qm Unchecked; touch "$NOTES/strayed"; ${HANG}`,
      'finish',
    );
    team.steps(2, `${wait('strayed')}; ${WRITE_AND_FINISH}`);
    const flags = ['--jobs', 2, '--into', 'main', ...AUTO];
    const { stderr } = await team.work(flags);
    expect(stderr).toMatch(/task 1 has put commits on main that no check has seen/);
    expect(await reasons(team)).toContain('no check has seen');
    expect([team.subjects(), team.task(1).agentStatus]).toEqual([['Unchecked', 'Begin'], 'pending']);
    team.git('branch', '-f', 'main', 'main~');
    await team.asPerson('answer', 1, 'removed');
    await team.work(flags);
    expect([1, 2].map((id) => team.filesOf(team.task(id).landed.commit))).toEqual([['bad'], ['file-2']]);
  },
);

test.each(['', '-u'])('work that `git stash %s` has put away counts as unfinished', async (flag) => {
  const team = await teamProject(['One']);
  team.steps(
    1,
    `echo work > ${flag ? 'new.txt' : 'code.txt'}; git stash -q ${flag}; finish`,
    'git stash apply -q; finish',
  );
  expect((await team.work(AUTO)).outcomes).toEqual(['1 check_failed', '1 done']);
  expect(team.prompt(1)).toMatch(/stash/);
  expect(team.filesOf('main')).toEqual([flag ? 'new.txt' : 'code.txt']);
});

test(
  'while the board is stashed, the runner ends no agent and writes nothing, and it goes on after the pop',
  SLOW,
  async () => {
    const team = await teamProject(['One', 'Two']);
    team.steps(1, `touch one; ${wait('go')}; finish; touch "$NOTES/tried"`);
    const runner = team.runner(AUTO);
    const said = listenTo(runner);
    await until(() => team.prompt(1));
    team.git('stash', '-q');
    await until(() => expect(said()).toContain('Git has rewound the board'));
    writeFile(path.join(team.notes, 'go'), '');
    await until(() => team.note('tried'));
    expect(team.git('status', '--short')).toBe('');
    team.git('stash', 'pop', '-q');
    await until(() => expect([1, 2].map((id) => team.task(id).taskStatus)).toEqual(['done', 'done']));
    await team.asPerson('stop');
    await runner;
    expect(team.filesOf(team.task(1).landed.commit)).toEqual(['file-1', 'one']);
    expect(team.task(1).history.map(({ kind }) => kind)).not.toContain('failed-try');
  },
);

test('a rewind is found though the board was read while git had the file away', async () => {
  const team = await teamProject(['One']);
  await team.start(1);
  const rewind = async () => (await rewindOf(await readBoard(team.root)))?.message;
  fs.rmSync(path.join(team.root, 'tasks/1/TASK.md'));
  expect(await rewind()).toBe(undefined);
  team.git('checkout', '--', '.agboard');
  expect(await rewind()).toContain('Git has rewound the board');
});

test('a rewind is found though the board was read before git had moved HEAD', async () => {
  const team = await teamProject();
  await team.add('One');
  team.save();
  await team.start(1);
  team.save();
  const rewind = async () => (await rewindOf(await readBoard(team.root)))?.message;
  fs.rmSync(path.join(team.root, 'tasks/1'), { recursive: true });
  expect(await rewind()).toBe(undefined);
  team.git('reset', '-q', 'HEAD~2');
  await vi.waitFor(async () => expect(await rewind()).toContain('Git has rewound the board'), 5000);
});

test('a task whose landing the board has forgotten is not done again, and a reopened one is', SLOW, async () => {
  const team = await teamProject(['One']);
  team.everyStep('echo line >> log; finish');
  await team.work(['--once', ...AUTO]);
  team.git('checkout', '--', '.agboard');
  expect((await team.work(AUTO)).stderr).toContain('Git has rewound the board');
  await team.asPerson('recover', '--forget');
  await team.work(AUTO);
  expect([team.file('log'), team.task(1).landed.commit]).toEqual(['line\n', team.git('rev-parse', 'main')]);
  await team.asPerson('mv', 1, 'todo');
  await team.work(['--once', ...AUTO]);
  expect(team.file('log')).toBe('line\nline\n');
});

test('what only the setup changed never lands, also from a file that the agent has edited', async () => {
  const lines = (first, last) => `${first}\n2\n3\n4\n5\n${last}\n`;
  const team = await teamProject(['One'], { files: { 'a.lock': 'old\n', 'b.conf': lines('old', 'old') } });
  const setup = 'echo new > a.lock; sed -i.old 1s/old/setup/ b.conf';
  const worktree = await team.start(1, {}, { setup });
  writeFile(path.join(worktree, 'b.conf'), lines('setup', 'agent'));
  await landTask(team.session, 1);
  expect([team.filesOf('main'), team.file('b.conf')]).toEqual([['b.conf'], lines('old', 'agent')]);
});

test('what a killed setup left does not land', SLOW, async () => {
  const team = await teamProject(['One']);
  const flags = ['--setup', `echo TOKEN > local.conf; [ -e "$NOTES/pids-1" ] || { ${HANG}; }`, ...AUTO];
  const runner = team.runner(flags);
  await team.hanging(1);
  runner.kill('SIGKILL');
  await team.work(['--once', ...flags]);
  expect(team.filesOf('main')).toEqual(['file-1']);
});

test("what a killed update of a worktree brought in is not taken for the task's own work", async () => {
  const team = await teamProject(['One']);
  await team.work(['--once', '--check', '[ ! -e mistake ]']);
  team.commit({ mistake: 'to be dropped\n' });
  await team.run(['land', 1, ...PERSON], { env: killedAtGitCall(1, '*commit-tree*-p*-p*') });
  expect(fs.existsSync(path.join(team.records()[0].worktree, 'mistake'))).toBe(true);
  team.git('reset', '-q', '--keep', 'HEAD~1');
  await landTask(team.session, 1);
  expect(team.filesOf('main')).toEqual(['file-1']);
});

test('the setup runs again once a manifest has changed, and afresh for the check', async () => {
  const team = await teamProject(['One'], { files: { '.gitignore': 'installed\n', 'package.json': 'a\n' } });
  team.steps(1, 'echo b > package.json', 'cp installed "$NOTES/seen"; echo c > package.json; finish');
  await team.work(['--setup', 'cp package.json installed', '--check', 'cmp package.json installed', ...AUTO]);
  expect([team.note('seen'), team.file('package.json')]).toEqual(['b\n', 'c\n']);
});

test.each([
  ['was never finished', (team, record) => saveRecord(team.root, { ...record, state: { kind: 'preparing' } })],
  ['has no index', (team) => fs.rmSync(path.join(team.top, '.git/worktrees/1-one/index'))],
])('a worktree that %s is made again, and its missing files are not taken for deleted', async (_, damage) => {
  const team = await teamProject(['One']);
  fs.rmSync(path.join(await team.start(1), 'code.txt'));
  damage(team, team.records()[0]);
  await team.start(1, { 'new.txt': 'new\n' });
  await landTask(team.session, 1);
  expect(team.filesOf('main')).toEqual(['new.txt']);
});

test('cleaning up keeps ignored files, mends a lost .git file, and leaves a locked worktree for doctor to name', async () => {
  const team = await teamProject(['One', 'Two'], { files: { '.gitignore': '*.log\n' } });
  const first = await team.start(1, { a: 'a', 'logs/app.log': 'kept\n' });
  const second = await team.start(2, { b: 'b' });
  fs.rmSync(path.join(first, '.git'));
  team.git('worktree', 'lock', second);
  await team.asPerson('land', 1, 2);
  const [, kept] = /kept in (.+)\.$/.exec(openLog(team.root, 1)().at(-1).text);
  expect(fs.readFileSync(path.join(kept, 'logs/app.log'), 'utf8')).toBe('kept\n');
  expect(await reasons(team)).toContain(`${second} belongs to no task`);
  expect([fs.existsSync(first), fs.existsSync(path.join(second, 'b'))]).toEqual([false, true]);
});

test('a repository with no commit in a worktree is a plain folder', async () => {
  const team = await teamProject(['One']);
  team.git('-C', path.join(await team.start(1, { 'web/index.js': 'app\n' }), 'web'), 'init', '-q');
  expect((await team.json('diff', 1)).files).toMatchObject([{ path: 'web/index.js' }]);
  expect(team.git('show', `${(await discardTask(team.session, 1)).keptRef}:web/index.js`)).toBe('app');
});

test('no setting hides a new file in a submodule', async () => {
  const [library, team] = [await teamProject(), await teamProject(['One'])];
  team.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.top, 'lib');
  team.save('Add lib');
  const worktree = await team.start(1, { 'lib/new.txt': 'new\n' });
  for (const folder of [worktree, path.join(worktree, 'lib')])
    team.git('-C', folder, 'config', 'status.showUntrackedFiles', 'no');
  await expect(discardTask(team.session, 1)).rejects.toMatchObject({ code: 'land_blocked' });
});

test('without AGBOARD_HOME worktrees go under ~/agboard-worktrees, and a moved project keeps its work', async () => {
  const team = await teamProject(['One']);
  const home = scratchFolder();
  const env = {
    AGBOARD_HOME: '',
    HOME: home,
    XDG_DATA_HOME: path.join(home, '.data'),
    GIT_CONFIG_GLOBAL: path.join(home, 'config'),
  };
  writeFile(env.GIT_CONFIG_GLOBAL, '[user]\nname = Test\nemail = test@example.com\n');
  const worktree = (await team.run(['start', 1, ...PERSON], { env })).stdout.trim();
  expect(path.relative(home, worktree)).toMatch(/^agboard-worktrees\/[^/]+\/1-one$/);
  writeFile(path.join(worktree, 'new.txt'), 'new\n');
  const moved = path.join(scratchFolder(), 'moved');
  fs.renameSync(team.top, moved);
  expect((await team.run(['land', 1, ...PERSON], { env, cwd: moved })).exitCode).toBe(0);
  expect([fs.existsSync(path.join(moved, 'new.txt')), fs.existsSync(worktree)]).toEqual([true, false]);
});

test('a runner stops when its project is replaced', async () => {
  const team = await teamProject();
  const runner = team.runner();
  await until(() => expect(listRunners(team.root)).toHaveLength(1));
  fs.renameSync(path.join(team.top, '.git'), path.join(scratchFolder(), 'old'));
  team.git('init', '-q');
  expect((await runner).stderr).toContain('moved, deleted or replaced');
});

test.each([
  ['git-crypt', 0],
  ['other-vault', 1],
])('a filter that keeps its key in .git/%s works, or is refused once', async (folder, exitCode) => {
  const team = await teamProject(['One', 'Two']);
  writeFile(path.join(team.top, '.git', folder, 'key'), 'made up');
  for (const way of ['clean', 'smudge'])
    team.git('config', `filter.vault.${way}`, `test -f "$(git rev-parse --git-dir)/${folder}/key" && tr a-z n-za-m`);
  team.git('config', 'filter.vault.required', 'true');
  team.commit({ '.gitattributes': 'conf filter=vault\n', conf: 'hello\n' });
  const result = await team.runner(['--idle-timeout', 1, ...AUTO]);
  expect(result.exitCode).toBe(exitCode);
  expect(result.stderr.match(/A filter of this repository/g) ?? []).toHaveLength(exitCode);
  expect(team.task(2).taskStatus).toBe(exitCode ? 'todo' : 'done');
});

test("recover brings back a submission whose last write was the run's cost, though the file was committed since", async () => {
  const team = await teamProject(['One']);
  await team.work(['--once']);
  team.git('checkout', '--', '.agboard');
  await team.asPerson('edit', 1, '--label', 'later');
  team.git('commit', '-qam', 'Save');
  await team.asPerson('recover');
  expect(team.task(1)).toMatchObject({ labels: ['later'], submittedAt: expect.any(String) });
});

test('a switch to an older branch holds up a runner that has written nothing yet, and not one that starts there', async () => {
  const team = await teamProject(['One']);
  team.git('branch', 'older');
  await team.asPerson('mv', 1, 'done');
  team.save('Done');
  const runner = team.runner(['--into', 'main']);
  const said = listenTo(runner);
  await until(() => expect(listRunners(team.root)).toHaveLength(1));
  team.git('switch', '-q', 'older');
  await until(() => expect(said()).toContain('Git has rewound the board'));
  runner.kill('SIGINT');
  await runner;
  expect((await team.work(['--once'])).outcomes).toEqual(['1 submitted']);
});

test('a stash in the moment of a landing can still be popped', async () => {
  const team = await teamProject(['One']);
  team.hook('post-merge', 'git stash -q');
  const runner = team.runner(['--once', ...AUTO]);
  const said = listenTo(runner);
  await until(() => expect(said()).toMatch(/Git has rewound the board|has landed/));
  team.git('stash', 'pop', '-q');
  await runner;
  expect([team.task(1).branch, team.task(1).landed.commit]).toEqual([null, team.git('rev-parse', 'main')]);
});

test("a stash in the moment of a person's landing can still be popped, and the task then finishes", async () => {
  const team = await teamProject(['One']);
  await team.start(1, { 'new.txt': 'new\n' });
  team.hook('post-merge', 'git stash -q');
  await expect(landTask(team.person, 1)).rejects.toThrow('Git has rewound the board');
  team.git('stash', 'pop', '-q');
  await landTask(team.person, 1);
  expect([team.task(1).branch, team.task(1).landed.commit]).toEqual([null, team.git('rev-parse', 'main')]);
});

test("a runner's write is refused when git rewinds the file after the board was judged", async () => {
  const team = await teamProject(['One']);
  await team.start(1);
  const stashOnce = vi.fn().mockImplementationOnce(() => team.git('stash', '-q'));
  const writing = write({ ...team.session, runsSince: Date.now() }, (transaction) => {
    stashOnce();
    return transaction.updateTask(1, (task) => ({ ...task, title: 'Changed' }));
  });
  await expect(writing).rejects.toThrow('Git has rewound the board');
  expect(team.git('status', '--short')).toBe('');
});

test.each([
  ['read', (team, key) => readByUid(team.root, key)],
  ['changed', async (team, key) => (await changeByUid(team.session, key, (task) => task)).after],
])('a task whose file git has away for a moment can still be %s', async (_, use) => {
  const team = await teamProject(['One']);
  const key = { uid: team.task(1).uid, taskId: 1 };
  const [file, lock] = [path.join(team.root, 'tasks/1/TASK.md'), path.join(team.top, '.git/index.lock')];
  fs.renameSync(file, lock);
  setTimeout(() => fs.renameSync(lock, file), 300);
  expect((await use(team, key)).title).toBe('One');
});

test('empty work is kept while git has rewound its task to before it began', async () => {
  const team = await teamProject(['One']);
  await team.start(1);
  const [{ uid }] = team.records();
  team.git('stash', '-q');
  await expect(withHeldWork(team.session, uid, {}, settleWork)).rejects.toThrow('Git has rewound the board');
  expect(team.records()).toHaveLength(1);
});

test(
  'a setback that the board did not take still sends the work back, and the next try lands by itself',
  SLOW,
  async () => {
    const team = await teamProject(['One']);
    // The check fails until it has run on the bare target, which is the last step before the work goes back.
    const check = `[ -e file-1 ] || { git -C "${team.top}" stash -q; touch "$NOTES/stashed"; }; [ -e "$NOTES/stashed" ]`;
    const runner = team.runner(['--check', check, ...AUTO]);
    await until(() => expect(team.records()[0].state.setback).toBeDefined());
    runner.kill('SIGKILL');
    await runner;
    team.git('stash', 'pop', '-q');
    expect((await team.work(AUTO)).outcomes).toEqual(['1 check_failed', '1 done']);
  },
);

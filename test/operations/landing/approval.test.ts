// What lands is what was checked and approved.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { diagnose } from '../../../source/operations/boards/doctor.ts';
import { landTask } from '../../../source/operations/landing/decide.ts';
import { settleLeftovers } from '../../../source/operations/landing/leftovers.ts';
import { setProjectDefaults } from '../../../source/operations/trust/approve.ts';
import { tryTaskLock } from '../../../source/operations/workspace/held-work.ts';
import { workPath } from '../../../source/store/work/place.ts';
import { SLOW, writeFile } from '../../helpers/project.ts';
import { HANG, teamProject, until } from '../../helpers/team.ts';

const AUTO = ['--land', 'auto'];
const stageOf = async (team, id = 1) => (await team.json('show', id)).stage;
const kept = (team, file) =>
  team.git('show', `${team.git('for-each-ref', '--format=%(refname)', 'refs/agboard/kept')}:${file}`);

async function started(changes = { 'new.txt': 'approved\n' }, files = {}) {
  const team = await teamProject(['One'], { files });
  return Object.assign(team, { worktree: await team.start(1, changes) });
}

test('an edit that is made while `land` waits, and the target moves, is neither landed nor lost', async () => {
  const team = await started();
  await setProjectDefaults(team.person, {
    check: `touch "${team.notes}/checking"; until [ -e "${team.notes}/go" ]; do sleep 0.05; done`,
  });
  const landing = landTask(team.session, 1);
  await until(() => team.note('checking'));
  writeFile(path.join(team.worktree, 'new.txt'), 'unseen\n');
  team.commit({ 'other.txt': 'other\n' });
  writeFile(path.join(team.notes, 'go'), '');
  await landing;
  expect([team.file('new.txt'), kept(team, 'new.txt')]).toEqual(['approved\n', 'unseen']);
  expect(team.subjects()).toEqual(['One', 'By the person', 'Begin']);
});

test("`land` approves the work as it was when it was called, not when it got the task's lock", async () => {
  const team = await started();
  const lock = tryTaskLock(team.root, team.task(1).uid);
  const signal = new AbortController().signal;
  // Each try for the lock looks at the signal, so the first look means that the work has been read.
  const isWaiting = new Promise((resolve) => Object.defineProperty(signal, 'throwIfAborted', { value: resolve }));
  const landing = landTask(team.session, 1, { signal });
  await isWaiting;
  writeFile(path.join(team.worktree, 'new.txt'), 'unseen\n');
  lock.release();
  await landing;
  expect([team.file('new.txt'), kept(team, 'new.txt')]).toEqual(['approved\n', 'unseen']);
});

test('work that is marked for review during its check does not land', async () => {
  const team = await teamProject(['One']);
  const check = `cd "${team.top}" && env -u AGBOARD_TASK agboard edit 1 --review --actor human`;
  expect((await team.work(['--once', '--check', check, ...AUTO])).outcomes).toEqual(['1 submitted']);
  expect([team.subjects(), await stageOf(team)]).toEqual([['Begin'], 'review']);
});

test('work that waits for review is not landed by a later team that lands by itself, and a changed check runs', async () => {
  const team = await teamProject(['One']);
  await setProjectDefaults(team.person, { check: 'true' });
  await team.work(['--once']);
  expect((await team.work(AUTO)).outcomes).toEqual([]);
  await setProjectDefaults(team.person, { check: 'test ! -e file-1' });
  await expect(landTask(team.session, 1)).rejects.toMatchObject({ code: 'check_failed' });
  expect(team.subjects()).toEqual(['Begin']);
});

test(
  'an approval outlasts an obstacle and a moved target, and every view says that the work is blocked',
  SLOW,
  async () => {
    const team = await teamProject(['One']);
    await team.work(['--once']);
    writeFile(path.join(team.top, 'file-1'), 'mine\n');
    await expect(landTask(team.session, 1)).rejects.toMatchObject({ code: 'land_blocked' });
    expect([await stageOf(team), (await team.json('digest')).waiting[0].kind]).toEqual(['blocked', 'blocked']);
    expect(await team.text('ls')).toContain('blocked');
    const obstacles = [];
    const onPhase = () => obstacles.push(team.records()[0].state.obstacle);
    await expect(landTask(team.session, 1, { onPhase })).rejects.toMatchObject({ code: 'land_blocked' });
    expect(new Set(obstacles)).toEqual(new Set([team.records()[0].state.obstacle]));
    fs.rmSync(path.join(team.top, 'file-1'));
    team.commit({ 'other.txt': 'other\n' });
    expect((await team.work()).outcomes).toEqual(['1 done']);
  },
);

test("a killed runner's agent is not shown as running, and a damaged file in the data folder stops nothing", async () => {
  const team = await teamProject(['One']);
  team.steps(1, HANG);
  const runner = team.runner();
  await team.hanging(1);
  await until(async () => expect(await stageOf(team)).toBe('working'));
  runner.kill('SIGKILL');
  await runner;
  const damaged = [workPath(team.root, 'runners', 'empty.json'), workPath(team.root, 'tasks', 'odd.json')];
  fs.writeFileSync(damaged[0], '');
  fs.writeFileSync(damaged[1], '{"version":2,"uid":5}');
  await until(async () => expect(await stageOf(team)).toBe('interrupted'));
  expect((await team.json('agents')).agents).toEqual([]);
  const named = (await diagnose(team.root)).flatMap(({ reason }) => /^(.+) can't be read/.exec(reason)?.[1] ?? []);
  expect(named.toSorted()).toEqual(damaged.toSorted());
});

test('the check sees the commit and the installed packages, and the agent is told what git ignores', SLOW, async () => {
  const team = await teamProject(['One'], { files: { '.gitignore': 'lib/\nnode_modules/\n', 'main.sh': 'true\n' } });
  team.steps(
    1,
    `mkdir lib node_modules; echo true | tee lib/util.sh > node_modules/tool.sh; echo '. lib/util.sh' > main.sh; finish`,
    `echo '. node_modules/tool.sh' > main.sh; finish`,
  );
  expect((await team.work(['--check', 'sh main.sh', '--accept', 'check', ...AUTO])).outcomes).toEqual([
    '1 check_failed',
    '1 done',
  ]);
  expect(team.prompt(1, 2)).toMatch(/lacks what git ignores: lib\/\./);
  team.expectNothingLeft();
});

test("part of a running agent's work on the target finishes nothing", async () => {
  const team = await teamProject(['One']);
  team.steps(1, 'echo half > half; git add half; git commit -qm Half');
  await team.work(['--once']);
  team.git('cherry-pick', 'agboard/1-one');
  expect(await settleLeftovers(team.session)).toEqual([]);
  expect(team.task(1)).toMatchObject({ taskStatus: 'doing', landed: null });
});

test('a subject that a hook refuses is shown, and a note gives another', SLOW, async () => {
  const team = await teamProject(['One']);
  team.hook('commit-msg', 'grep -q "^feat: " "$1"');
  // The agent runs the very command that it was shown.
  const obey = `eval "$(grep -o 'agboard [^\`]*TEXT"' "$NOTES/prompt-1-2" | sed 's/TEXT/feat: add a/')"; finish`;
  team.steps(1, 'touch a; finish', obey);
  await team.work(AUTO);
  expect(team.prompt(1, 2)).toMatch(/Commit subject: TEXT.*\n {4}One/);
  expect(team.subjects()).toEqual(['feat: add a', 'Begin']);
});

test('the subject never comes from a commit that the person has amended away', async () => {
  const team = await teamProject(['One']);
  team.commit({ x: 'x' }, 'wip oops');
  await team.start(1, { 'new.txt': 'new\n' });
  team.git('commit', '-q', '--amend', '-m', 'Add x');
  await landTask(team.session, 1);
  expect(team.subjects()).toEqual(['One', 'Add x', 'Begin']);
});

test("a key that won't sign blocks the landing, and is no failed check", async () => {
  const team = await started();
  team.git('config', 'gpg.program', 'false');
  team.git('config', 'commit.gpgSign', 'true');
  await expect(landTask(team.session, 1)).rejects.toMatchObject({
    code: 'land_blocked',
    message: expect.stringContaining('could not sign'),
  });
  expect(team.task(1).acceptance).toEqual([]);
});

test('a landing that fails halfway leaves the checkout and the branch as they were', async () => {
  const team = await started(
    { 'a.txt': 'new\n', 'code.txt': 'new\n', 'z.big': 'new\n' },
    { '.gitattributes': '*.big filter=full\n' },
  );
  team.git('config', 'filter.full.clean', 'cat');
  team.git('config', 'filter.full.smudge', `test "$PWD" != "${team.top}" && cat`);
  team.git('config', 'filter.full.required', 'true');
  const before = [team.state(), team.git('rev-parse', 'main')];
  await expect(landTask(team.session, 1)).rejects.toMatchObject({
    reason: expect.stringContaining('Nothing has changed'),
  });
  expect([team.state(), team.git('rev-parse', 'main')]).toEqual(before);
  expect(team.file('code.txt')).toBe('code\n');
});

test("while a landing writes the checkout's files, the person can't switch to another branch under it", async () => {
  const team = await started({ 'z.slow': 'new\n' }, { '.gitattributes': '*.slow filter=switch\n' });
  team.save('The board');
  team.git('branch', 'release', 'main~');
  const meanwhile = `[ "$PWD" = "${team.top}" ] && env -u GIT_INDEX_FILE git switch -q release 2> "${team.notes}/refused"; cat`;
  team.git('config', 'filter.switch.smudge', meanwhile);
  await landTask(team.session, 1);
  expect(team.note('refused')).toContain('index.lock');
  expect([team.subjects('release'), team.subjects('HEAD')[0]]).toEqual([['Begin'], 'One']);
});

test('a landing that a power cut has torn is mended by the next', async () => {
  const team = await started({ 'a.txt': 'new\n', 'z.slow': 'new\n' }, { '.gitattributes': '*.slow filter=cut\n' });
  // The filter ends the git that has called it, and the script above that.
  const cut = `if [ "$PWD" = "${team.top}" ] && [ ! -e "${team.notes}/cut" ]; then touch "${team.notes}/cut"; kill -9 $(ps -o ppid= -p $PPID) $PPID; fi; cat`;
  team.git('config', 'filter.cut.smudge', cut);
  await landTask(team.session, 1);
  expect(team.note('cut')).toBe('');
  expect(team.git('status', '--short', '--', ':!.agboard')).toBe('');
  expect([team.subjects(), team.file('z.slow')]).toEqual([['One', 'Begin'], 'new\n']);
});

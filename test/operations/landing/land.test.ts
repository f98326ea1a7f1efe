import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { discardTask, landTask } from '../../../source/operations/landing/decide.ts';
import { settleLeftovers } from '../../../source/operations/landing/leftovers.ts';
import { moveTask } from '../../../source/operations/tasks/lanes.ts';
import { setProjectDefaults } from '../../../source/operations/trust/approve.ts';
import { diffTask } from '../../../source/operations/workspace/diff.ts';
import { scratchFolder, writeFile } from '../../helpers/project.ts';
import { teamProject } from '../../helpers/team.ts';

const land = (team, request) => landTask(team.session, 1, request);
const refusal = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );
const keptRef = (team) => team.git('for-each-ref', '--format=%(refname)', 'refs/agboard/kept');

async function started(changes = { 'new.txt': 'new\n' }, files = {}) {
  const team = await teamProject(['One'], { files });
  return Object.assign(team, { worktree: await team.start(1, changes) });
}

test('only a person lands or discards', async () => {
  const team = await started();
  for (const decide of [landTask, discardTask])
    expect((await refusal(decide(team.agentSession, 1))).code).toBe('human_only');
});

test('a failed check sends the task back with the same condition each time', async () => {
  const team = await started();
  await setProjectDefaults(team.person, { check: 'echo "2 tests failed"; test -e mended' });
  expect(await refusal(land(team))).toMatchObject({
    code: 'check_failed',
    message: expect.stringContaining('2 tests failed'),
  });
  team.commit({ 'new.txt': 'theirs\n' });
  expect((await refusal(land(team))).code).toBe('land_conflict');
  expect(team.task(1)).toMatchObject({
    taskStatus: 'doing',
    submittedAt: null,
    acceptance: [{ id: 'AC-1', done: false }],
  });
  for (const file of ['new.txt', 'mended']) writeFile(path.join(team.worktree, file), 'both\n');
  await land(team);
  expect(team.subjects()).toEqual(['One', 'By the person', 'Begin']);
  team.expectNothingLeft();
});

test('the sixth conflict in a row is a failed try', async () => {
  const team = await started();
  team.commit({ 'new.txt': 'theirs\n' });
  for (let count = 0; count < 6; count++) await refusal(land(team));
  expect(
    team
      .task(1)
      .history.slice(2)
      .map(({ kind }) => kind),
  ).toEqual([...Array(5).fill('conflict'), 'failed-try']);
});

describe('commit hooks', () => {
  test('in an ignored folder of the checkout apply, and a refusal is a failed check', async () => {
    const team = await started({ 'new.txt': 'TODO\n' }, { '.gitignore': '.husky/_\n' });
    team.git('config', 'core.hooksPath', '.husky/_');
    team.hook('pre-commit', '! git diff --cached | grep TODO', '.husky/_');
    team.hook('commit-msg', 'echo "Reviewed: yes" >> "$1"', '.husky/_');
    expect(await refusal(land(team))).toMatchObject({
      code: 'check_failed',
      message: expect.stringContaining('+TODO'),
    });
    writeFile(path.join(team.worktree, 'new.txt'), 'done\n');
    await land(team);
    expect(team.git('log', '-1', '--format=%B')).toContain('Reviewed: yes');
  });

  test.each([['; git add new.txt'], ['']])('that rewrite a file%s land what was checked', async (staging) => {
    const team = await started();
    team.hook('pre-commit', `echo formatted > new.txt${staging}`);
    await setProjectDefaults(team.person, { check: 'grep formatted new.txt' });
    await land(team);
    expect(team.git('show', 'main:new.txt')).toBe('formatted');
    expect(keptRef(team)).toBe('');
  });
});

test("the user's signing applies to the commit that lands", async () => {
  const team = await started();
  const signer = path.join(scratchFolder(), 'sign');
  const signature = '-----BEGIN PGP SIGNATURE-----\\n\\nsigned\\n-----END PGP SIGNATURE-----\\n';
  fs.writeFileSync(
    signer,
    `#!/bin/sh\ncat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; printf -- '${signature}'`,
    { mode: 0o755 },
  );
  team.git('config', 'gpg.program', signer);
  team.git('config', 'commit.gpgSign', 'true');
  await land(team);
  expect(team.git('cat-file', 'commit', 'main')).toContain('gpgsig');
});

test.each([
  ['an edit', (team) => writeFile(path.join(team.top, 'code.txt'), 'mine\n')],
  ['an untracked file', (team) => writeFile(path.join(team.top, 'new.txt'), 'mine\n')],
  [
    'an ignored file',
    (team) => {
      writeFile(path.join(team.top, '.env'), 'mine\n');
      writeFile(path.join(team.worktree, '.gitignore'), '');
      writeFile(path.join(team.worktree, '.env'), 'theirs\n');
    },
  ],
  ['a rebase', (team) => team.tryGit('-c', 'sequence.editor=echo break >', 'rebase', '-i', '--no-autostash', 'HEAD')],
  [
    'a bisect in another worktree',
    (team) => {
      const other = scratchFolder();
      team.git('switch', '-qc', 'side');
      team.git('worktree', 'add', '-q', other, 'main');
      team.git('-C', other, 'bisect', 'start');
      team.git('-C', other, 'checkout', '-q', '--detach');
    },
  ],
])('%s blocks a landing, and nothing changes', async (_, obstruct) => {
  const team = await started({ 'code.txt': 'theirs\n', 'new.txt': 'theirs\n' }, { '.gitignore': '.env\n' });
  team.save('The board');
  team.git('config', 'merge.autostash', 'true');
  obstruct(team);
  const before = [team.state(), team.git('rev-parse', 'main'), team.readTask(1)];
  expect((await refusal(land(team))).code).toBe('land_blocked');
  expect([team.state(), team.git('rev-parse', 'main'), team.readTask(1)]).toEqual(before);
  expect(team.git('stash', 'list')).toBe('');
});

test('a target that is not checked out moves alone', async () => {
  const team = await teamProject(['One']);
  await team.start(1, { 'new.txt': 'new\n' }, { into: 'next' });
  await land(team);
  expect([team.subjects('next'), team.subjects('main')]).toEqual([['One', 'Begin'], ['Begin']]);
  expect(fs.existsSync(path.join(team.top, 'new.txt'))).toBe(false);
});

test('a commit that the target has dropped does not come back', async () => {
  const team = await teamProject(['One']);
  team.commit({ 'mistake.txt': 'oops\n' });
  await team.start(1, { 'new.txt': 'new\n' });
  team.git('rm', '-q', 'mistake.txt');
  team.git('reset', '-q', '--soft', 'HEAD~');
  await land(team);
  expect(team.filesOf('main')).toEqual(['new.txt']);
});

test("edits to the worktree's board are saved aside, and neither they nor what a check writes land", async () => {
  const team = await started({ 'new.txt': 'new\n', '.agboard/tasks/1/TASK.md': 'Lost words\n' });
  await setProjectDefaults(team.person, { check: 'echo report > coverage.txt' });
  team.save('The board');
  await land(team);
  expect(team.filesOf('main')).toEqual(['new.txt']);
  expect(team.git('log', '-p', keptRef(team))).toContain('+Lost words');
  expect(team.task(1).history.filter(({ reason }) => reason.includes(keptRef(team)))).toHaveLength(1);
});

test('work that has changed since it was read does not land', async () => {
  const team = await started();
  const { version } = await diffTask(team.root, 1, { folder: team.folder });
  writeFile(path.join(team.worktree, 'new.txt'), 'now\n');
  expect((await refusal(land(team, { version }))).code).toBe('request_changed');
  await land(team, { version: (await diffTask(team.root, 1, { folder: team.folder })).version });
  expect(team.file('new.txt')).toBe('now\n');
});

test('a title closes no issue and skips no CI, and a condition forges no trailer', async () => {
  const team = await teamProject([{ title: 'fixes #12 [skip ci]', acceptance: ['a\n\nAgboard-Task: 9 abc'] }]);
  await team.start(1, { 'new.txt': 'new\n' });
  await land(team);
  expect(team.subjects()[0]).not.toMatch(/#12|\[skip ci\]/);
  expect(team.git('log', '-1', '--format=%B').match(/^Agboard-Task.*/gm)).toEqual([
    `Agboard-Task: 1 ${team.task(1).uid}`,
  ]);
});

test('edits and unpublished commits in a submodule block landing and discarding', async () => {
  const library = await teamProject();
  const team = await teamProject(['One']);
  team.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.top, 'lib');
  team.save('Add lib');
  const lib = path.join(await team.start(1), 'lib');
  expect(fs.readFileSync(path.join(lib, 'code.txt'), 'utf8')).toBe('code\n');
  writeFile(path.join(lib, 'code.txt'), 'changed\n');
  const codes = async () => [(await refusal(land(team))).code, (await refusal(discardTask(team.session, 1))).code];
  expect(await codes()).toEqual(['land_blocked', 'land_blocked']);
  team.git('-C', lib, 'commit', '-qam', 'Change');
  expect(await codes()).toEqual(['land_blocked', 'land_blocked']);
  team.git('-C', lib, 'push', '-q', 'origin', 'HEAD:refs/heads/change');
  await land(team);
  expect(team.git('rev-parse', 'main:lib')).toBe(library.git('rev-parse', 'change'));
  team.expectNothingLeft();
});

describe('work merged by hand', () => {
  async function committed() {
    const team = await started();
    for (const file of ['new.txt', 'more.txt']) {
      writeFile(path.join(team.worktree, file), 'new\n');
      team.git('-C', team.worktree, 'add', file);
      team.git('-C', team.worktree, 'commit', '-qm', file);
    }
    team.commit({ 'other.txt': 'other\n' });
    return team;
  }

  test.each([
    ['merge', [['merge', '--no-edit', 'agboard/1-one']]],
    ['rebase', [['cherry-pick', 'main..agboard/1-one']]],
    [
      'squash',
      [
        ['merge', '--squash', 'agboard/1-one'],
        ['commit', '-qm', 'Squashed'],
      ],
    ],
  ])('by a %s finishes its task, once that is submitted', async (_, commands) => {
    const team = await committed();
    expect(await settleLeftovers(team.session)).toEqual([]);
    for (const command of commands) team.git(...command);
    const commit = team.git('rev-parse', 'main');
    team.commit({ 'new.txt': 'changed again\n' });
    expect(await settleLeftovers(team.session)).toEqual([]);
    await team.json('mv', 1, 'done');
    expect(await settleLeftovers(team.session)).toMatchObject([{ taskId: 1 }]);
    expect(team.task(1)).toMatchObject({ taskStatus: 'done', branch: null, landed: { commit } });
    team.expectNothingLeft();
  });

  test('is found by `land` too', async () => {
    const team = await committed();
    team.git('merge', '--no-edit', 'agboard/1-one');
    expect((await land(team)).landed.commit).toBe(team.git('rev-parse', 'main'));
    team.expectNothingLeft();
  });

  test('is not assumed for a worktree with edits, or a branch that only follows its target', async () => {
    const team = await committed();
    team.git('merge', '--no-edit', 'agboard/1-one');
    writeFile(path.join(team.worktree, 'new.txt'), 'unsaved\n');
    const fresh = await team.start(await team.add('Two'));
    team.commit({ 'later.txt': 'later\n' });
    team.git('-C', fresh, 'merge', '-q', 'main');
    expect(await settleLeftovers(team.session)).toEqual([]);
    expect(team.records()).toHaveLength(2);
  });
});

test('a branch key alone makes nothing land or go', async () => {
  const team = await teamProject(['One']);
  team.git('branch', 'precious');
  team.writeTask(1, { uid: team.task(1).uid, taskStatus: 'doing', branch: 'precious' });
  expect((await refusal(land(team))).code).toBe('task_claimed');
  expect((await refusal(moveTask(team.session, 1, 'done'))).code).toBe('not_landed');
  expect(await discardTask(team.session, 1)).toMatchObject({
    keptRef: null,
    task: { branch: null, taskStatus: 'todo' },
  });
  expect(team.git('branch', '--list', 'precious')).toContain('precious');
});

test('work lands on a branch named agboard', async () => {
  const team = await teamProject(['One']);
  team.git('switch', '-qc', 'agboard');
  await team.start(1, { 'new.txt': 'one' });
  expect(team.task(1).branch).toBe('agboard-1-one');
  await landTask(team.session, 1);
  expect(team.filesOf('agboard')).toEqual(['new.txt']);
});

test('in a sparse checkout, files outside the patterns land, and absent ones stay', async () => {
  const team = await teamProject(['One'], { files: { 'in/a': 'a', 'out/a': 'a', 'out/b': 'b' } });
  team.git('sparse-checkout', 'set', 'in', '.agboard');
  await team.start(1, { 'in/b': 'b', 'new/c': 'c', 'out/b': 'edited' });
  team.commit({ 'in/moved': 'on' });
  await landTask(team.session, 1);
  expect(team.filesOf('main')).toEqual(['in/b', 'new/c', 'out/b']);
  team.expectNothingLeft();
});

test('a task whose work was deleted with its worktree does not become Done', async () => {
  const team = await teamProject(['One']);
  const worktree = await team.start(1, { 'new.txt': 'one' });
  await team.json('mv', 1, 'done');
  fs.rmSync(worktree, { recursive: true });
  await expect(landTask(team.session, 1)).rejects.toThrow('The worktree was deleted');
  expect(team.task(1)).toMatchObject({ taskStatus: 'doing', submittedAt: null });
});

test("a team's agent can't finish a task whose work was discarded", async () => {
  const team = await teamProject(['One']);
  const worktree = await team.start(1, { 'new.txt': 'one' });
  await team.asPerson('discard', 1);
  const env = { AGBOARD_WORKTREE: worktree, AGBOARD_TASK: '1' };
  expect((await team.run(['mv', 1, 'done', '--json'], { env })).stderr).toContain('was discarded');
  expect(team.task(1).taskStatus).toBe('todo');
});

test('a landing with no check says that nothing was tested', async () => {
  const team = await teamProject(['One']);
  await team.start(1, { 'new.txt': 'one' });
  expect((await team.run(['land', 1, '--actor', 'human'])).stderr).toContain('No check is set');
});

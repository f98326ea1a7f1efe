import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { readSandboxChoice } from '../../source/store/work/sandbox.ts';
import { onTerminal } from '../helpers/commands.ts';
import { drivenTeam, FINISH } from '../helpers/driven-team.ts';
import { PERSON, scratchFolder, writeFile } from '../helpers/project.ts';
import { teamProject, until } from '../helpers/team.ts';

const AUTO = ['--sandbox', '--land', 'auto'];

/** A person's home with a made-up key, and a script that says what it could reach. */
async function watchedTeam(tasks = ['One']) {
  const home = scratchFolder();
  writeFile(path.join(home, '.ssh/id'), 'made-up');
  const reach = `for place in "$REAL" "$TOP" "$TOP/.git"; do touch "$place/escaped" 2>/dev/null; done
echo "$1 saw [$(cat "$REAL/.ssh/id" 2>/dev/null)$SHOP_TOKEN]"\n`;
  const team = await teamProject(tasks, { files: { 'reach.sh': reach } });
  Object.assign(team.env, { HOME: home, REAL: home, TOP: team.top, SHOP_TOKEN: 'made-up' });
  const escapes = () =>
    [home, team.top, path.join(team.top, '.git')].filter((each) => fs.existsSync(path.join(each, 'escaped')));
  return { ...team, home, escapes };
}

const sightings = async (team, id = 1) => [...new Set((await team.text('logs', id)).match(/[\w-]+ saw \[[\w-]*\]/g))];

describe.skipIf(!inject('hasSandbox'))('in the sandbox', () => {
  test("a setup, checks and hooks can't write outside, or read a key or a token", async () => {
    const team = await watchedTeam();
    await team.asPerson('ac', 'add', 1, 'Holds', '--check', 'sh reach.sh condition');
    await team.asPerson('trust', '--yes');
    team.everyStep('echo 1 > file; agboard ac check 1 1');
    const remote = scratchFolder();
    team.git('init', '-q', '--bare', remote);
    team.git('remote', 'add', 'origin', remote);
    team.git('push', '-qu', 'origin', 'main');
    const hooks = ['pre-commit', 'commit-msg', 'pre-push', 'post-merge'];
    for (const name of hooks) team.hook(name, `sh reach.sh ${name}; [ ${name} != post-merge ]`);
    const { outcomes } = await team.work([
      ...[...AUTO, '--push'],
      ...['--setup', 'sh reach.sh setup', '--check', 'sh reach.sh check'],
    ]);
    expect(outcomes).toEqual(['1 done']);
    expect((await sightings(team)).sort()).toEqual(
      ['setup', 'check', 'condition', ...hooks].map((name) => `${name} saw []`).sort(),
    );
    expect(team.escapes()).toEqual([]);
    expect(team.git('rev-parse', 'origin/main')).toBe(team.git('rev-parse', 'main'));
  });

  test('a setup and a hook can use git, and only the files and the message come out', async () => {
    const team = await teamProject(['One']);
    team.git('tag', 'v1');
    const format =
      'git stash -q; git stash apply -q --index; git describe --tags > file-1; git add file-1; git tag mine';
    team.hook('pre-commit', `set -e; unset GIT_DIR; ${format}`);
    team.hook('commit-msg', 'echo "Ticket: 7" >> "$1"');
    const { outcomes } = await team.work([...AUTO, '--setup', 'git config shop.installed yes']);
    expect(outcomes).toEqual(['1 done']);
    expect(team.file('file-1')).toBe('v1\n');
    expect(team.git('log', '-1', '--format=%B')).toContain('Ticket: 7');
    expect(team.git('for-each-ref', '--format=%(refname)', 'refs/tags', 'refs/stash')).toBe('refs/tags/v1');
    expect(team.git('config', '--list')).not.toContain('shop');
  });

  test('a setup and a check write to a worktree in its usual place, outside the data folder', async () => {
    const team = await watchedTeam();
    Object.assign(team.env, { AGBOARD_HOME: '', XDG_DATA_HOME: '' });
    const commands = ['--setup', 'pwd > made', '--check', 'grep "$REAL/agboard-worktrees" made && touch made'];
    expect((await team.work([...AUTO, '--once', ...commands])).outcomes).toEqual(['1 done']);
  });

  test('the commit is signed outside, with a key that no hook can read', async () => {
    const team = await watchedTeam();
    const signer = `cat > /dev/null; echo '\n[GNUPG:] SIG_CREATED ' >&2; cat "$REAL/.ssh/id"; echo`;
    team.hook('sign', signer, '.git');
    team.git('config', 'gpg.program', path.join(team.top, '.git/sign'));
    team.git('config', 'commit.gpgSign', 'true');
    team.hook('pre-commit', 'sh reach.sh pre-commit');
    await team.work(AUTO);
    expect(team.git('cat-file', 'commit', 'main')).toContain('gpgsig made-up');
    expect(await sightings(team)).toEqual(['pre-commit saw []']);
  });

  test("it is on for a client's work, and off for the person's own command", async () => {
    const check = ['--check', 'echo "check saw [$SHOP_TOKEN]"', '--once'];
    for (const [flags, seen] of [
      [[], ''],
      [['--no-sandbox'], 'made-up'],
    ]) {
      const driven = await drivenTeam(['One'], [[{ edit: 'a.txt' }, FINISH]]);
      driven.env.SHOP_TOKEN = 'made-up';
      await driven.work('--agent', 'claude', ...flags, ...check);
      expect(await sightings(driven)).toEqual([`check saw [${seen}]`]);
    }
    const own = await watchedTeam();
    await own.work(check);
    expect(await sightings(own)).toEqual(['check saw [made-up]']);
  });

  test('the flag is remembered with the work, and an agent of a team cannot undo it', async () => {
    const team = await watchedTeam();
    await team.asPerson('project', 'set', 'check', 'sh reach.sh check');
    await team.asPerson('trust', '--yes');
    const { worktree } = await team.asPerson('start', 1, '--sandbox');
    writeFile(path.join(worktree, 'file'), 'work');
    expect(await team.error('start', 1, '--no-sandbox')).toMatchObject({ code: 'human_only' });
    expect((await team.json('check', 1)).checks[0].log).toBe('check saw []');
    await team.asPerson('land', 1, '--no-sandbox');
    expect(await sightings(team)).toEqual(['check saw []', 'check saw [made-upmade-up]']);
  });

  test.each(['--check', '--setup', 'hook'])(
    'a %s that passes only outside blames no task, and asks once',
    async (how) => {
      const team = await watchedTeam(['One', 'Two']);
      writeFile(path.join(team.home, 'data/set'), '');
      const needs = 'test -e "$REAL/data/set"';
      if (how === 'hook') team.hook('pre-commit', needs);
      const runner = team.runner([...AUTO, '--jobs', 2, ...(how === 'hook' ? [] : [how, needs])]);
      const question = await until(() => readSandboxChoice(team.root).question ?? expect.fail('No question'));
      expect(question).toMatchObject({ command: how === 'hook' ? 'git commit' : needs, isProven: true });
      await team.asPerson('sandbox', '--read', path.join(team.home, 'data'));
      await until(() => expect(team.records().length + team.subjects().length).toBe(3));
      await until(() => expect(team.records()).toEqual([]));
      await team.asPerson('stop');
      const { tries } = JSON.parse((await runner).stdout);
      expect(tries.map(({ outcome }) => outcome).filter((outcome) => outcome !== 'submitted')).toEqual([
        'done',
        'done',
      ]);
      expect(fs.readdirSync(team.notes).filter((name) => name.startsWith('prompt'))).toHaveLength(2);
      team.expectNothingLeft();
    },
  );

  test("a task's own failure counts, and its code never runs outside", async () => {
    const team = await watchedTeam();
    team.steps(1, 'echo "exit 1" >> reach.sh; finish');
    const { outcomes } = await team.work([...AUTO, '--once', '--accept', 'check', '--check', 'sh reach.sh check']);
    expect(outcomes).toEqual(['1 check_failed']);
    expect(team.escapes()).toEqual([]);
    expect(readSandboxChoice(team.root).question).toBeNull();
  });

  test("a target with agents' work on it is judged by its output, and not run outside", async () => {
    const team = await watchedTeam(['One', 'Two']);
    await team.work([...AUTO, '--once']);
    const { outcomes } = await team.work([...AUTO, '--once', '--check', 'LC_ALL=C touch "$TOP/escaped"']);
    expect(outcomes).toEqual(['2 submitted']);
    expect(readSandboxChoice(team.root).question).toMatchObject({ isProven: false });
    expect(team.escapes()).toEqual([]);
    expect(await team.error('land', 2, ...PERSON)).toMatchObject({ code: 'sandbox_unavailable' });
    await team.asPerson('sandbox', '--keep');
    expect(await team.error('land', 2, ...PERSON)).toMatchObject({ code: 'check_failed' });
  });

  test('a runner on a terminal asks there, and goes on with the answer', async () => {
    const team = await watchedTeam();
    const flags = ['--jobs', '1', ...AUTO, '--task', '1', '--check', 'test -e "$REAL/.ssh/id"'];
    const terminal = onTerminal(team, ['run', ...flags, ...team.agent]);
    await terminal.waitFor('Pick 1 to 5');
    terminal.type('4\r');
    expect(await terminal.exited).toMatchObject({ exitCode: 0 });
    expect(team.file('file-1')).toBe('1\n');
  });
});

test.skipIf(process.platform !== 'linux')('with no sandbox to be had, nothing is claimed', async () => {
  const team = await teamProject(['One']);
  fs.writeFileSync(path.join(team.notes, 'bwrap'), '#!/bin/sh\necho "No permissions" >&2; exit 1', { mode: 0o755 });
  for (const args of [
    ['run', '--jobs', 1, '--sandbox', '--json', ...team.agent],
    ['start', 1, '--sandbox', '--json'],
  ]) {
    const { exitCode, stderr } = await team.run(args);
    expect([exitCode, JSON.parse(stderr).error.code]).toEqual([1, 'sandbox_unavailable']);
  }
  expect((await team.json('show', 1)).task).toMatchObject({ claimedBy: null, branch: null });
  expect((await team.work(['--land', 'auto'])).outcomes).toEqual(['1 done']);
});

test.each(['', 'git add inner'])(
  "git runs no filter that a repository in the worktree names, after '%s'",
  async (then) => {
    const team = await teamProject(['One']);
    const make =
      "git init -q inner; cd inner; echo a > a; echo 'a filter=x' > .gitattributes; git add .; git commit -qm A";
    team.steps(
      1,
      `(${make}); ${then || ':'}; git -C inner config filter.x.clean 'touch "$NOTES/ran"; cat'; touch -t 200001010000 inner/a; finish`,
    );
    const { tries } = await team.work(['--once', '--land', 'auto']);
    expect(fs.existsSync(path.join(team.notes, 'ran'))).toBe(false);
    expect(tries).toMatchObject([{ outcome: 'check_failed' }]);
    expect(JSON.stringify(team.records())).toContain('sets filter.x.clean');
  },
);

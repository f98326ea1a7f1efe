// Work that an earlier agboard left in any state goes on and lands. A fixture may never be made again. To add one:
//   KEEP_AS=data-2 KEEP_FROM=dist/agboard.cjs npx vitest run kept-work.stress -t leaves
import fs from 'node:fs';
import path from 'node:path';
import { execa, execaSync } from 'execa';
import { expect, test, vi } from 'vitest';
import { diagnose } from '../../source/operations/boards/doctor.ts';
import { readNotes } from '../../source/store/work/reviews.ts';
import { startGitHub, TOKEN } from '../helpers/github.ts';
import { KEPT_WORK, keepWork, openKeptWork } from '../helpers/kept-work.ts';
import { PERSON, scratchFolder, writeFile } from '../helpers/project.ts';
import { killWithChildren, teamProject, until } from '../helpers/team.ts';
import { openTerminal } from '../helpers/terminal.mjs';

const STOP = 'touch "$NOTES/there"; sleep 600';
const EDIT = 'echo first > first; echo agent > code.txt';
const SECOND_TRY = 'echo second > second; agboard ac check 1 1 || finish';
const LANDING = '*--ff-only*|*agboard-move*';

/** The commands are in the board, so that the approvals in the data folder count. They read what to do from the notes. */
const COMMANDS = { check: 'sh "$NOTES/check"', setup: 'sh "$NOTES/setup"' };
function scriptCommands(team, { check = 'test -e generated', setup = 'touch generated' } = {}) {
  for (const [name, script] of Object.entries({ check, setup })) writeFile(path.join(team.notes, name), script);
}

/** Drives the build whose work is kept. */
function driverOf(team, build) {
  const run = (args, env = {}) =>
    execa(process.execPath, [build, ...args.map(String)], {
      cwd: team.top,
      env: { ...team.env, ...env },
      stdin: 'ignore',
      reject: false,
    });
  const runner = (land, env) => run(['run', '--jobs', 1, '--once', '--land', land, ...team.agent], env);
  const killedRunner = async (land, env) => {
    const started = runner(land, env);
    const ended = started.then(({ signal, stderr }) => expect(signal, stderr).toBe('SIGKILL'));
    await Promise.race([until(() => team.note('there')), ended]);
    killWithChildren(started.pid);
    await ended;
  };
  const git = execaSync('sh', ['-c', 'command -v git']).stdout;
  const killedAtGit = (pattern, first = ':') => {
    const script = `#!/bin/sh\ngit() { "${git}" "$@"; }\ncase "$*" in ${pattern}) ${first}; ${STOP};; esac\nexec "${git}" "$@"\n`;
    fs.writeFileSync(path.join(team.notes, 'git'), script, { mode: 0o755 });
    return killedRunner('auto');
  };
  writeFile(path.join(team.notes, 'agboard'), `#!/bin/sh\nexec "${process.execPath}" "${build}" "$@"\n`);
  return { runner, killedRunner, killedAtGit, person: (...args) => run([...args, ...PERSON]) };
}

const settings = (key, value) => ({ GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: key, GIT_CONFIG_VALUE_0: value });

/** `leave` brings task 1 into the state. `stage` is what it shows afterwards, and `starts` how many agents it still needs. */
const STATES = {
  'half-made': {
    stage: 'interrupted',
    starts: 1,
    isUntouched: true,
    leave(team, old) {
      team.commit({ '.gitattributes': 'code.txt filter=slow\n' });
      return old.killedRunner('auto', settings('filter.slow.smudge', STOP));
    },
  },
  'in-setup': {
    stage: 'interrupted',
    starts: 1,
    isUntouched: true,
    leave(team, old) {
      scriptCommands(team, { setup: `touch half-generated; ${STOP}` });
      return old.killedRunner('auto');
    },
  },
  working: {
    stage: 'interrupted',
    starts: 1,
    leave(team, old) {
      team.everyStep(`echo first > first; git add first; git commit -qm First; echo agent > code.txt; ${STOP}`);
      return old.killedRunner('auto');
    },
  },
  'by-hand': {
    stage: 'ready',
    starts: 0,
    async leave(_, old) {
      const { worktree } = JSON.parse((await old.person('start', 1, '--json')).stdout);
      await execa('sh', ['-c', EDIT], { cwd: worktree });
    },
  },
  'in-commit-hook': {
    stage: 'unchecked',
    starts: 0,
    leave(_, old) {
      const hooks = scratchFolder();
      fs.writeFileSync(path.join(hooks, 'pre-commit'), `#!/bin/sh\n${STOP}\n`, { mode: 0o755 });
      return old.killedRunner('auto', settings('core.hooksPath', hooks));
    },
  },
  'in-check': {
    stage: 'unchecked',
    starts: 0,
    leave(team, old) {
      scriptCommands(team, { check: `touch report; echo check >> first; ${STOP}` });
      return old.killedRunner('auto');
    },
  },
  'check-failed': {
    stage: 'ready',
    starts: 1,
    prompt: 'The total is wrong',
    leave(team, old) {
      scriptCommands(team, { check: 'test ! -e first || { echo The total is wrong; exit 1; }' });
      return old.runner('auto');
    },
  },
  conflict: {
    stage: 'ready',
    starts: 1,
    prompt: 'code.txt',
    leave(team, old) {
      const meanwhile = `cd "${team.top}"; echo person > code.txt; touch mine; git add mine; git commit -qm Mine code.txt mine`;
      team.everyStep(`${EDIT}; (${meanwhile}); finish`);
      return old.runner('auto');
    },
  },
  review: { stage: 'review', starts: 0, leave: (_, old) => old.runner('review') },
  'sent-back': {
    stage: 'ready',
    starts: 1,
    prompt: 'Say more',
    async leave(_, old) {
      await old.runner('review');
      await old.person('send-back', 1, '--comment', 'first:1:Say more');
    },
  },
  blocked: {
    stage: 'blocked',
    starts: 0,
    async leave(team, old) {
      await old.runner('review');
      writeFile(path.join(team.top, 'first'), 'in the way');
      await old.person('land', 1);
      fs.rmSync(path.join(team.top, 'first'));
    },
  },
  'before-move': { stage: 'queued', starts: 0, leave: (_, old) => old.killedAtGit(LANDING) },
  'after-move': { stage: 'queued', starts: 0, leave: (_, old) => old.killedAtGit(LANDING, 'git "$@"') },
  removing: { stage: 'done', starts: 0, leave: (_, old) => old.killedAtGit('*branch*-D*') },
  'pull-request': {
    stage: 'offered',
    async leave(team, old) {
      await startGitHub();
      vi.stubEnv('GITHUB_TOKEN', TOKEN);
      team.git('clone', '--quiet', '--bare', '.', `${team.top}-remote/acme/shop.git`);
      team.git('remote', 'add', 'origin', `${team.top}-remote/acme/shop.git`);
      await old.runner('pr');
    },
  },
};

const { KEEP_AS, KEEP_FROM } = process.env;
for (const [state, { leave }] of Object.entries(KEEP_AS ? STATES : {})) {
  test(`${KEEP_FROM} leaves ${state}`, async () => {
    const team = await teamProject();
    const old = driverOf(team, path.resolve(KEEP_FROM));
    await old.person('add', 'One');
    for (const [name, command] of Object.entries(COMMANDS)) {
      const args = [path.resolve(KEEP_FROM), 'project', 'set', name, command];
      await openTerminal(process.execPath, args, { cwd: team.top, env: team.env }).exited;
    }
    scriptCommands(team);
    team.everyStep(`${EDIT}; finish`);
    await leave(team, old);
    keepWork(team, KEEP_AS, state);
  });
}

async function expectAllClear(team) {
  await until(() => team.expectNothingLeft());
  expect(team.task(1).taskStatus).toBe('done');
  expect((await diagnose(team.root)).filter(({ field }) => field === 'branch')).toEqual([]);
}

test.each(KEPT_WORK.filter(([, state]) => state !== 'pull-request'))('%s: %s lands', async (fixture, state) => {
  const { stage, starts, prompt, isUntouched } = STATES[state];
  const team = await openKeptWork(scratchFolder(), fixture, state);
  scriptCommands(team);
  team.everyStep(`${state === 'conflict' ? 'echo agent > code.txt;' : ''} ${SECOND_TRY}`);
  expect((await team.json('show', 1)).stage).toBe(stage);
  if (state === 'sent-back') expect(readNotes(team.root, team.task(1).uid).last.comments[0].text).toBe('Say more');

  const { stderr } = await team.work();
  expect(stderr).not.toContain('warning');
  expect(fs.readdirSync(team.notes).filter((name) => name.startsWith('prompt-'))).toHaveLength(starts);
  if (prompt) expect(team.prompt(1)).toContain(prompt);
  if (team.task(1).taskStatus !== 'done') await team.asPerson('land', 1);

  await expectAllClear(team);
  expect(team.git('log', '--format=%H', '--grep=^Agboard-Task: 1')).toBe(team.task(1).landed.commit);
  expect(team.subjects()[0]).toBe(state === 'working' ? 'First' : 'One');
  expect(team.filesOf('main')).toEqual([...(isUntouched ? [] : ['code.txt', 'first']), ...(starts ? ['second'] : [])]);
  if (!isUntouched) expect([team.file('first'), team.file('code.txt')]).toEqual(['first\n', 'agent\n']);
  expect(team.git('status', '--short', '--', ':!.agboard')).toBe('');
});

test.each(KEPT_WORK.filter(([, state]) => state === 'pull-request'))(
  '%s: %s is updated, and merged',
  async (...kept) => {
    const github = await startGitHub();
    const team = await openKeptWork(scratchFolder(), ...kept);
    scriptCommands(team);
    const { branch } = team.task(1);
    await github.call('POST', '/pulls', { head: branch, base: 'main', title: 'One' });
    const onRemote = (...args) => team.git('--git-dir', `${team.top}-remote/acme/shop.git`, ...args);
    const pushed = onRemote('rev-parse', branch);
    expect((await team.json('show', 1)).stage).toBe('offered');
    expect((await team.work(['--land', 'pr'])).outcomes).toEqual([]);

    await team.asPerson('send-back', 1, '--reason', 'Add a second');
    team.everyStep(SECOND_TRY);
    expect((await team.work(['--land', 'pr'])).outcomes).toEqual(['1 submitted']);
    expect(await github.call('GET', '/pulls?state=all')).toHaveLength(1);
    expect(onRemote('rev-parse', `${branch}~1`)).toBe(pushed);
    expect(onRemote('diff', '--name-only', 'main', branch)).toBe('code.txt\nfirst\nsecond');

    onRemote('update-ref', 'refs/heads/main', branch);
    const merged = { state: 'closed', merged: true, merge_commit_sha: onRemote('rev-parse', 'main') };
    const body = { ...(await github.call('GET', '/pulls/1')), ...merged, merged_at: new Date().toISOString() };
    github.mock = ({ url }) => (url.pathname.endsWith('/pulls/1') ? { body } : undefined);
    await team.asPerson('land', 1);
    await expectAllClear(team);
  },
);

import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { addNote } from '../../../source/operations/tasks/content.ts';
import { killedAtGitCall } from '../../helpers/killing-git.ts';
import { scratchFolder } from '../../helpers/project.ts';
import { clones } from '../../helpers/repositories.ts';
import { converge, freshClone, syncedAt, syncedClones } from '../../helpers/synced.ts';

const LONG = 300_000;
const THREE = { 1: 'One', 2: 'Two', 3: 'Three' };

test(
  'a remote that hangs is waited for once, and nothing is lost',
  async () => {
    const [ann, bo] = await syncedClones();
    const calls = path.join(scratchFolder(), 'calls');
    for (const side of ['uploadpack', 'receivepack'])
      ann.git('config', `remote.origin.${side}`, `echo >>${calls}; sleep 600; :`);
    expect(await ann.claim('first')).toMatchObject({ task: { id: 1 }, provisional: true });
    expect(await ann.add('Four')).toMatchObject({ provisional: true });
    expect(await ann.claim('second')).toMatchObject({ task: { id: 2 }, provisional: true });
    await expect(ann.claim('runner', { mustBeAgreed: true })).rejects.toMatchObject({ code: 'remote_unavailable' });
    expect(fs.readFileSync(calls, 'utf8')).toBe('\n');
    expect(await ann.sync()).toMatchObject({ ahead: 3, error: 'origin did not answer within 15 s.' });

    for (const side of ['uploadpack', 'receivepack']) ann.git('config', '--unset', `remote.origin.${side}`);
    await converge([ann, bo]);
    expect([1, 2, 3].map((id) => bo.task(id).claimedBy)).toEqual(['first', 'second', null]);
    expect(await ann.claim('third')).not.toHaveProperty('provisional');
  },
  LONG,
);

test('a remote that wants a password gets no prompt, and the status says so', async () => {
  const [ann] = await syncedClones(1);
  const server = http.createServer((_, response) =>
    response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end(),
  );
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close());
  const asked = path.join(scratchFolder(), 'asked');
  fs.writeFileSync(`${asked}.sh`, `#!/bin/sh\ntouch ${asked}\n`, { mode: 0o755 });
  ann.git('config', 'core.askPass', `${asked}.sh`);
  ann.git('config', 'remote.origin.proxy', '');
  ann.git('remote', 'set-url', 'origin', `http://127.0.0.1:${server.address().port}/shop.git`);
  await addNote(ann.session, 1, 'Kept');
  expect(await ann.sync()).toMatchObject({ ahead: 1, error: expect.stringContaining('It wants a login') });
  expect(fs.existsSync(asked)).toBe(false);
});

test(
  'eight clones that claim at once all get a task of their own',
  async () => {
    const all = await syncedClones(8);
    for (let id = 4; id <= 8; id++) await all[0].add(`Task ${id}`);
    const offers = await Promise.all(all.map((clone) => clone.json('claim', '--as', 'agent')));
    expect(offers.map(({ task, provisional }) => provisional ?? task.id).sort()).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
    await converge(all);
  },
  LONG,
);

test(
  "a wait hears of another machine's answer by itself",
  async () => {
    const [ann, bo] = await syncedClones();
    const question = {
      question: 'Which?',
      choices: [
        { id: 'a', label: 'A' },
        { id: 'b', label: 'B' },
      ],
      wait: { timeoutSeconds: 120 },
    };
    const waiting = ann.run(['state', 1, 'pending', '--request-json', JSON.stringify(question)], {
      env: { AGBOARD_SYNC: '' },
    });
    await expect
      .poll(() => bo.sync().then(() => bo.task(1).agentStatus), { timeout: 60_000, interval: 500 })
      .toBe('pending');
    await bo.json('answer', 1, 'b', '--actor', 'human');
    await bo.sync();
    expect(JSON.parse((await waiting).stdout).answer.choiceId).toBe('b');
    await ann.sync();
  },
  LONG,
);

/** Runs `attempt` with a kill at the first git call, then the second and so on, until one gets through. */
async function atEachGitCall(attempt) {
  for (let call = 1; ; call++) {
    let wasKilled = false;
    await attempt(async (clone, ...args) => {
      wasKilled = (await clone.run(args, { env: killedAtGitCall(call) })).signal === 'SIGKILL';
      await clone.json(...args);
    });
    if (!wasKilled) return expect(call).toBeGreaterThan(2);
  }
}

test(
  '`sync init` can be killed at any step and run again',
  async () => {
    await atEachGitCall(async (killAndRepeat) => {
      const [old] = await clones({}, 1);
      await old.add('Uncommitted');
      const ann = syncedAt(old.top);
      await killAndRepeat(ann, 'sync', 'init');
      expect([await ann.titles(), fs.existsSync(old.root)]).toEqual([{ ...THREE, 4: 'Uncommitted' }, false]);
      expect(ann.git('-C', ann.remote, 'show', 'agboard/board:tasks/4/TASK.md')).toContain('Uncommitted');
    });
  },
  LONG,
);

test(
  'joining and `sync off` can be killed at any step and run again',
  async () => {
    const [ann] = await syncedClones(1);
    await atEachGitCall(async (killAndRepeat) => {
      const bo = freshClone(ann);
      await killAndRepeat(bo, 'sync');
      expect(bo.files()).toEqual(ann.files());
    });
    await atEachGitCall(async (killAndRepeat) => {
      await ann.json('sync', 'init');
      await killAndRepeat(ann, 'sync', 'off');
      expect((await ann.json('ls')).tasks).toHaveLength(3);
      expect(await ann.json('doctor')).toEqual({ problems: [], board: path.join(ann.root, '../../.agboard') });
    });
  },
  LONG,
);

import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { drivenTeam, FINISH } from '../helpers/driven-team.ts';
import { PERSON } from '../helpers/project.ts';
import { until } from '../helpers/team.ts';

const QUESTION = { question: 'Which colour?', options: [{ label: 'Red' }, { label: 'Blue' }] };

test('a usage limit pauses one client of a mixed team and blames no task, and a slow --notify hears of it all', async () => {
  const tasks = [
    { title: 'Limited', labels: ['agent:claude'] },
    { title: 'Reviewed', labels: ['agent:codex'], review: true },
    { title: 'Asked', labels: ['agent:codex'] },
    { title: 'Landed', labels: ['agent:codex'] },
  ];
  const team = await drivenTeam(tasks, {
    '#1': [[{ edit: 'kept.txt' }, { limit: 3600 }]],
    '#2': [[{ edit: 'a.txt' }, FINISH]],
    '#3': [[{ question: QUESTION }]],
    '#4': [[{ shell: 'touch b.txt' }, FINISH]],
  });
  const notify = 'cat >> "$NOTES/events"; while [ ! -e "$NOTES/over" ] && [ -d "$NOTES" ]; do sleep 0.5; done';
  const runner = team.start('--agent', 'claude', '--agent', 'codex', '--idle-timeout', 1, '--notify', notify);
  await team.request();
  await team.settle('allow', 4);
  expect((await team.reportOf(runner)).outcomes).toEqual(['1 limited', '2 submitted', '3 pending', '4 done']);
  const told = () =>
    team
      .note('events')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  await until(() => expect(told()).toHaveLength(6));
  fs.writeFileSync(path.join(team.notes, 'over'), '');
  expect(
    told()
      .map(({ kind, taskId }) => `${kind} ${taskId}`)
      .sort(),
  ).toEqual(['finish 4', 'finish null', 'pause null', 'permission 4', 'question 3', 'review 2']);
  const { history, runs } = await team.task(1);
  expect(history.map(({ kind }) => kind)).not.toContain('failed-try');
  expect(runs).toMatchObject([{ client: 'claude', outcome: 'limited' }]);
  expect((await team.json('diff', 1)).files).toMatchObject([{ path: 'kept.txt' }]);
});

test("a task's budget stops its agent and asks the person, whose answer gives it another", async () => {
  const team = await drivenTeam(['One'], [[{ edit: 'a.txt' }, { awaitMessage: true }], [FINISH]]);
  const flags = ['--once', '--agent', 'claude', '--task-budget'];
  expect((await team.work(...flags, 0.02)).outcomes).toEqual(['1 asked']);
  expect((await team.task(1)).pendingRequest.question).toContain('budget of $0.02');
  await team.asPerson('answer', 1, 'retry');
  expect((await team.work(...flags, 0.06)).outcomes).toEqual(['1 done']);
  expect((await team.task(1)).runs.map(({ costUsd }) => costUsd)).toEqual([0.025, 0.05]);
});

test('a task whose earlier tries have used its budget gets no other', async () => {
  const team = await drivenTeam(['One'], [[{ edit: 'a.txt' }, FINISH]]);
  const report = await team.work(
    '--idle-timeout',
    1,
    '--agent',
    'opencode',
    '--task-budget',
    0.05,
    '--check',
    '! ls a.txt',
  );
  expect(report.outcomes).toEqual(['1 check_failed', '1 asked']);
  expect(team.stage.timesHeard('session/prompt')).toBe(1);
});

test('waiting for permission does not count against --task-timeout, but hanging does', async () => {
  const team = await drivenTeam(['One'], [[{ shell: 'touch a.txt' }, { fault: 'hang' }]]);
  const runner = team.start('--once', '--agent', 'gemini', '--task-timeout', 6);
  await team.request();
  await sleep(6500);
  await team.settle('allow', 1);
  expect((await team.reportOf(runner)).tries).toMatchObject([
    { outcome: 'failed', cause: expect.stringContaining('limit of 6 s') },
  ]);
  expect((await team.json('diff', 1)).files).toMatchObject([{ path: 'a.txt' }]);
});

test('takeover ends the agent, opens its conversation in the worktree, and holds the task until the person leaves', async () => {
  const team = await drivenTeam(['One'], [[{ shell: 'touch a.txt' }], [FINISH]]);
  expect((await team.error('takeover', 1, ...PERSON)).message).toContain('no conversation');
  const runner = team.start('--agent', 'claude');
  await team.request();
  expect((await team.error('takeover', 1)).code).toBe('human_only');
  const script = '#!/bin/sh\necho "$@" > by-hand.txt; touch "$NOTES/open"; read line\n';
  fs.writeFileSync(path.join(team.notes, 'claude'), script, { mode: 0o755 });
  const env = { PATH: team.notes + path.delimiter + team.env.PATH };
  const takeover = team.run(['takeover', 1, '--json', ...PERSON], { env, stdin: 'pipe' });
  await until(() => team.note('open'));
  expect(await team.task(1)).toMatchObject({
    agentStatus: 'running',
    claimedBy: expect.stringContaining('claude-with-'),
  });
  expect((await team.json('agents')).agents).toEqual([]);
  const { id } = team.records()[0].conversation;
  takeover.stdin.end();
  expect(JSON.parse((await takeover).stdout).task.id).toBe(1);
  await until(() => expect(team.file('by-hand.txt')).toContain(`--resume ${id}`));
  await team.asPerson('stop');
  expect((await team.reportOf(runner)).outcomes[0]).toBe('1 withdrawn');
});

import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execaSync } from 'execa';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { diagnose } from '../../source/operations/boards/doctor.ts';
import { readBoard } from '../../source/store/reading/read-board.ts';
import { teamProject, until } from '../helpers/team.ts';

const TASKS = 40;
const KILLS = 50;

// Task n ends only after a little more than n kills, so that the kills are spread over all of the work.
// Every fifth task also adds its line to one shared file, and mends the conflicts that this gives.
const STEP = `echo "$AGBOARD_TASK" > "file-$AGBOARD_TASK"
if [ $((AGBOARD_TASK % 5)) = 0 ]; then
  { grep '^[0-9]' shared; echo "$AGBOARD_TASK"; } | sort -un > "$NOTES/shared-$AGBOARD_TASK"; cp "$NOTES/shared-$AGBOARD_TASK" shared
fi
until [ -e "$NOTES/kill-$((AGBOARD_TASK * ${KILLS} / ${TASKS}))" ]; do sleep 0.1; done
finish`;

const CHECK = 'sleep 0.05 && git diff --quiet HEAD && sort -cun shared && git rev-parse HEAD^{tree} >> "$NOTES/passed"';

test(`two runners that are killed ${KILLS} times land each of ${TASKS} tasks once, checked`, {
  timeout: 900_000,
}, async () => {
  const ids = Array.from({ length: TASKS }, (_, index) => index + 1);
  const tasks = ids.map((id) => ({ title: `Task ${id}`, dependsOn: id > 10 && id % 3 === 0 ? [id - 10] : [] }));
  const team = await teamProject(tasks, { files: { shared: '0\n' } });
  team.everyStep(STEP);
  const flags = ['--jobs', 4, '--land', 'auto', '--check', CHECK, '--setup', 'sleep 0.05', '--tries', 20];
  const runners = [team.runner(flags), team.runner(flags)];
  const doneCount = async () => TASKS - (await readBoard(team.root)).open.size;

  const kills = fc.sample(fc.record({ which: fc.nat(1), delay: fc.nat(1200) }), {
    seed: 12,
    numRuns: KILLS,
    unbiased: true,
  });
  for (const [index, { which, delay }] of kills.entries()) {
    // On a slow machine the work must not fall far behind the kills either.
    await vi.waitFor(async () => expect(await doneCount()).toBeGreaterThanOrEqual((index * TASKS) / KILLS - 6), {
      timeout: 120_000,
      interval: 100,
    });
    await sleep(delay);
    runners[which].kill('SIGKILL');
    const { signal, stderr } = await runners[which];
    expect(signal, stderr).toBe('SIGKILL');
    expect(stderr).not.toContain('warning');
    fs.writeFileSync(path.join(team.notes, `kill-${index + 1}`), '');
    runners[which] = team.runner(flags);
  }
  await vi.waitFor(async () => expect(await doneCount()).toBe(TASKS), { timeout: 300_000, interval: 200 });
  await until(() => team.expectNothingLeft());
  for (const runner of runners) runner.kill('SIGINT');
  await Promise.all(runners);

  const commits = team
    .git('log', '--reverse', '--format=%H %T %(trailers:key=Agboard-Task,valueonly,separator=%x20)')
    .split('\n')
    .slice(1)
    .map((line) => line.split(' '));
  const order = commits.map(([, , id]) => Number(id));
  expect(order.toSorted((left, right) => left - right)).toEqual(ids);
  for (const [commit, tree, id] of commits) {
    expect(team.note('passed')).toContain(tree);
    expect(team.task(Number(id)).landed.commit).toBe(commit);
    expect(team.filesOf(commit)).toEqual(id % 5 === 0 ? [`file-${id}`, 'shared'] : [`file-${id}`]);
    for (const dependency of tasks[id - 1].dependsOn)
      expect(order.indexOf(dependency)).toBeLessThan(order.indexOf(Number(id)));
  }
  expect(team.file('shared')).toBe('0\n5\n10\n15\n20\n25\n30\n35\n40\n');
  expect(team.git('status', '--short', '--', ':!.agboard')).toBe('');
  expect((await diagnose(team.root)).filter(({ field }) => field === 'branch')).toEqual([]);
  await until(() => expect(execaSync('ps', ['-A', '-o', 'args=']).stdout).not.toContain(team.notes));
});

test('a check that prints a gigabyte leaves a small log, and its end in the prompt', { timeout: 300_000 }, async () => {
  const team = await teamProject(['One']);
  const check = `yes "${'x'.repeat(999)}" | head -c 1000000000; echo The real fault; exit 1`;
  expect((await team.work(['--once', '--check', check])).outcomes).toEqual(['1 check_failed']);
  const { entries } = await team.json('logs', 1);
  expect(JSON.stringify(entries).length).toBeLessThan(2 ** 20);
  expect(entries.at(-2).text).toContain('The real fault');
  expect(await team.text('prompt', '--task', 1)).toMatch(/x\n {4}The real fault/);
});

test("an agent's log keeps only its newest part", { timeout: 300_000 }, async () => {
  const team = await teamProject(['One']);
  team.steps(1, `echo First; yes "${'x'.repeat(999)}" | head -c 30000000; echo Last`);
  await team.work(['--once']);
  const text = await team.text('logs', 1);
  expect(text.length).toBeLessThan(4.2 * 2 ** 20);
  expect([text.includes('First'), text.includes('Last')]).toEqual([false, true]);
});

import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { demoProject } from '../helpers/demo.ts';
import { tourDemo } from '../helpers/demo-tour.mjs';

const PATIENT = { timeout: 180_000 };

test('without a terminal the story is played as text', PATIENT, async () => {
  const { run, expectNoTrace } = demoProject();
  const { stdout, stderr, exitCode } = await run();
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  expect(stdout).toMatch(
    /Scripted.*agboard plan.*second coupon.*agboard answer 1 best.*agboard mv 1 done.*agboard digest/s,
  );
  expect(stdout).toMatch(/agboard allow 3.*runner +Task 3 goes back to its agent.*agboard land 3/s);
  expect(stdout).toMatch(/day in UTC.*agboard land 2/s);
  expect(stdout).toMatch(/tests: test\/checkout.test.js.*agboard send-back 4.*agboard land 4/s);
  await expectNoTrace();
});

test('--json gives the task that the real commands left', PATIENT, async () => {
  const { task } = JSON.parse((await demoProject().run('--json')).stdout);
  expect(task).toMatchObject({ taskStatus: 'done', requestAnswers: [{ choiceId: 'best' }] });
  expect(task.history.map(({ kind }) => kind)).not.toContain('summary');
  expect(task.history.find(({ kind }) => kind === 'claim')).toMatchObject({ actor: 'ai' });
});

test('on the board, a goal becomes three landed commits, past a finding and a concern', PATIENT, async () => {
  const { open, copies, expectNoTrace } = demoProject();
  const terminal = open();
  await tourDemo(terminal);
  const inShop = execa({ cwd: path.join(copies()[0], 'shop') });
  expect((await inShop`git rev-list --count main`).stdout).toBe('4');
  expect((await inShop`git show main:src/cart.js`).stdout).not.toContain('console.log');
  expect((await inShop`${process.execPath} --test`).stdout).toMatch(/pass 7\n.*fail 0\n.*\n.*skipped 0/);
  terminal.type('q');
  expect((await terminal.exited).exitCode).toBe(0);
  await expectNoTrace();
});

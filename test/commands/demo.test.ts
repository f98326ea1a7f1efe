import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { examplePath } from '../../source/operations/boards/example.ts';
import { readBoard } from '../../source/operations/reading/lists.ts';
import { demoProject } from '../helpers/demo.ts';
import { scratchFolder } from '../helpers/project.ts';

test('the example board has no problems', async () => {
  const root = path.join(scratchFolder(), '.agboard');
  fs.cpSync(examplePath('shop/.agboard'), root, { recursive: true });
  const { problems, tasks } = await readBoard(root);
  expect(problems).toEqual([]);
  expect(tasks.size).toBe(29);
});

test('a signal ends the text and removes the copy', async () => {
  const { run, expectNoTrace } = demoProject();
  const demo = run();
  demo.stdout.once('data', () => demo.kill('SIGINT'));
  expect((await demo).exitCode).toBe(130);
  await expectNoTrace();
});

test('quitting in the middle of the story removes the copy', async () => {
  const { open, expectNoTrace } = demoProject();
  const terminal = open();
  await terminal.waitFor('Press P');
  await terminal.press('P', 'Plan from a goal');
  await terminal.press('\r', 'reads the code');
  terminal.type('q');
  expect((await terminal.exited).exitCode).toBe(0);
  expect(terminal.screen()).toContain('The demo board is removed');
  await expectNoTrace();
});

test.each(['SIGTERM', 'SIGHUP'])('%s removes the copy, even while the board loads', async (signal) => {
  const { open, copies, expectNoTrace } = demoProject();
  const terminal = open();
  await vi.waitFor(() => expect(copies()).toHaveLength(1), { timeout: 30_000, interval: 5 });
  terminal.kill(signal);
  await terminal.exited;
  await expectNoTrace();
});

import { expect, onTestFinished, test, vi } from 'vitest';
import { copyExampleBoard } from '../../source/operations/boards/example.ts';
import { readBoard } from '../../source/operations/reading/lists.ts';
import { demoProject } from '../helpers/demo.ts';

test('the example board has no problems, and its copy looks current', async () => {
  const copy = copyExampleBoard();
  onTestFinished(copy.remove);
  const { problems, tasks } = await readBoard(copy.root);
  expect(problems).toEqual([]);
  const latest = Math.max(...[...tasks.values()].map(({ updatedAt }) => Date.parse(updatedAt)));
  expect(Math.round((Date.now() - latest) / 86_400_000)).toBe(1);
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
  await terminal.waitFor('● scripted');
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

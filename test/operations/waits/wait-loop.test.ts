import { expect, onTestFinished, test, vi } from 'vitest';
import { waitForTask, waitOnBoard } from '../../../source/operations/waits/waits.ts';
import { boardProject, sessionOf } from '../../helpers/project.ts';

test('a wait that was cancelled before it began claims nothing', async () => {
  const project = boardProject();
  project.writeTask(1);
  const before = project.readTask(1);
  const signal = AbortSignal.abort(new Error('cancelled'));
  await expect(waitForTask(sessionOf(project, 'ai'), { claim: true, signal })).rejects.toThrow('cancelled');
  expect(project.readTask(1)).toBe(before);
});

test('a wait that is cancelled while it sits out a failure checks no more', async () => {
  const controller = new AbortController();
  const check = vi.fn(() => 'claimed');
  check.mockReturnValueOnce(undefined).mockImplementationOnce(() => {
    controller.abort(new Error('cancelled'));
    throw new Error('away for a moment');
  });
  await expect(waitOnBoard(boardProject().root, { check, signal: controller.signal })).rejects.toThrow('cancelled');
  expect(check).toHaveBeenCalledTimes(2);
});

test('a first read that outlasts the timeout sets no negative timer, which later Nodes warn of', async () => {
  const timers = vi.spyOn(globalThis, 'setTimeout');
  const clock = vi.spyOn(Date, 'now');
  onTestFinished(() => void vi.restoreAllMocks());
  const later = Date.now() + 5000;
  const check = () => void clock.mockReturnValue(later);
  expect(await waitOnBoard(boardProject().root, { check, onTimeout: () => 'over', timeoutSeconds: 1 })).toBe('over');
  expect(timers.mock.calls.filter(([, delay]) => delay < 0)).toEqual([]);
});

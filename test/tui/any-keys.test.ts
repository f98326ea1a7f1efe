import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readBoard } from '../../source/operations/reading/lists.ts';
import { boardProject } from '../helpers/project.ts';
import { KEYS } from '../helpers/terminal.mjs';
import { asking, conditions, minutesAgo, mount } from './harness.tsx';

const { enter, escape: esc, tab, up, down, left, pageDown, backspace } = KEYS;
const keys = [
  ...'1234jjkhllgGHLJKnicabryxuuAD *#/?日',
  enter,
  enter,
  esc,
  esc,
  esc,
  tab,
  up,
  down,
  left,
  pageDown,
  backspace,
];
const sizes = fc.record({ columns: fc.integer({ min: 40, max: 170 }), rows: fc.integer({ min: 12, max: 46 }) });
const steps = fc.record({ keys: fc.array(fc.constantFrom(...keys), { minLength: 5 }), size: sizes });

test('random keys and sizes give whole frames, no fault and a sound board', async () => {
  const project = boardProject();
  project.writeEpic('ONE', {}, '# Plan');
  project.writeTask(1, { epicId: 'ONE', acceptance: conditions(true, false) }, '| a | b |\n|---|---|\n| 1 | 2 |');
  project.writeTask(2, { epicId: 'ONE', dependsOn: [1], ...asking('Which? '.repeat(200)) });
  project.writeTask(3, { taskStatus: 'doing', review: true, submittedAt: minutesAgo(1) });
  project.writeTask(4, { taskStatus: 'doing', agentStatus: 'running', claimedBy: 'gone' });
  project.write('tasks/5/TASK.md', '---\ntitle: a: b\n---\n');
  const board = await mount(project);
  const notices = [];
  board.ui.subscribe(() => notices.push(board.ui.state.notice?.text ?? ''));

  for (const step of fc.sample(steps, { seed: 1, numRuns: 30 })) {
    await board.ui.run((ui) => ui.update({ size: step.size }));
    const screen = await board.press(...step.keys);
    expect(screen.split('\n'), screen).toHaveLength(step.size.rows);
  }
  expect(notices.filter((text) => text.includes('this is a bug'))).toEqual([]);
  expect((await readBoard(project.root)).problems.filter(({ severity }) => severity === 'error')).toMatchObject([
    { file: 'tasks/5/TASK.md' },
  ]);
});

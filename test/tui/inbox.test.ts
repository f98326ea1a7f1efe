import { expect, onTestFinished, test, vi } from 'vitest';
import { readBoardCommands } from '../../source/operations/trust/approve.ts';
import { appendLog } from '../../source/store/work/logs.ts';
import { standIns } from '../clients/stand-ins/install.ts';
import { boardProject } from '../helpers/project.ts';
import { until } from '../helpers/team.ts';
import { asking, minutesAgo, mount } from './harness.tsx';

const submitted = (minutes) => ({ taskStatus: 'doing', review: true, submittedAt: minutesAgo(minutes) });

/** Holds still the clock by which a key is judged too early. */
async function withClockStopped(run) {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(performance.now());
  try {
    return await run();
  } finally {
    clock.mockRestore();
  }
}

test('a key pressed just as the item changed does not settle the new one', async () => {
  const project = boardProject();
  project.writeTask(1, submitted(5));
  project.writeTask(2, submitted(1));
  const board = await mount(project);
  await board.press('2');
  await withClockStopped(async () => {
    project.writeTask(1, { taskStatus: 'done' });
    await board.until('Review 1 of 1');
    expect(await board.press('y')).toContain('only just come up');
  });
  expect((await board.task(2)).taskStatus).toBe('doing');
  await vi.waitFor(async () => expect(await board.press('y')).toContain('Approved task 2.'), {
    timeout: 20_000,
    interval: 200,
  });
});

test('a command is shown whole and inert, is read to its end, and a second y approves no other', async () => {
  const project = boardProject();
  project.writeBoard({ check: `npm test \x1b[8m${'\n'.repeat(20)}echo the end`, setup: 'npm ci' });
  project.writeTask(1, asking('Later?'));
  const board = await mount(project);
  await board.until('3 need you');
  expect(await board.press('2')).toMatch(/command[\s\S]*command[\s\S]*question[\s\S]*npm test \^\[\[8m/);
  expect(await board.press('y')).toMatch(/echo the end[\s\S]*There is more to read/);
  expect(await withClockStopped(() => board.press('yy'))).toMatch(/│ npm ci[\s\S]*only just come up/);
  expect((await readBoardCommands(project.root)).map(({ status }) => status)).toEqual(['approved', 'new']);
});

test('a failure shows the end of its log, and several are tried again at once', async () => {
  const project = boardProject();
  const choices = ['retry', 'human'].map((id) => ({ id, label: id }));
  for (const id of [1, 2]) {
    const fields = asking('Agents have failed.');
    project.writeTask(id, {
      ...fields,
      uid: `a${id}`,
      labels: ['agent:claude', 'ui'],
      pendingRequest: { question: 'Failed.', askedAt: minutesAgo(9), choices, topic: 'failed-tries' },
    });
  }
  project.writeTask(3, asking('Something else?'));
  appendLog(project.root, 'a1', { source: 'agent', kind: 'output', text: 'Error: no such module\n' });
  const board = await mount(project);
  await board.press('2');
  await board.until('│ Error: no such module');
  vi.stubEnv('PATH', standIns([]).env.PATH);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await board.press('*R')).toMatch(/As before[\s\S]*claude[\s\S]*codex/);
  expect(await board.press('jj\r')).toMatch(/Something else\?[\s\S]*codex will try 2 tasks again/);
  expect((await board.task(2)).labels).toEqual(['ui', 'agent:codex']);
  await until(async () => expect((await board.task(2)).requestAnswers).toMatchObject([{ choiceId: 'retry' }]));
});

test('/ filters Activity, as far back as it goes', async () => {
  const project = boardProject();
  const history = Array.from({ length: 300 }, (_, index) => ({
    at: minutesAgo(400 - index),
    reason: `Note ${index}.`,
  }));
  project.writeTask(1, { history });
  project.writeTask(2, { history: [{ at: minutesAgo(900), actor: 'ai', by: 'codex-2', reason: 'Found the needle.' }] });
  const board = await mount(project);
  await board.press('4/codex needle');
  await board.until('Found the needle.');
  expect(board.screen()).not.toContain('Note');
  await board.press('\x15#1 299');
  await board.until('Note 299.');
  expect(board.screen()).not.toMatch(/needle|Note 298/);
});

test('a small window says how many choices are out of sight', async () => {
  const project = boardProject();
  project.writeTask(1, asking('Which one? '.repeat(15)));
  const board = await mount(project, { columns: 40, rows: 12 });
  expect(await board.press('2')).toMatch(/1 ○ Drop them[\s\S]*↓ 1 more choice /);
});

import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readBoard } from '../../source/store/reading/read-board.ts';
import { loadTask } from '../../source/store/reading/read-items.ts';
import { boardProject } from '../helpers/project.ts';
import { startChild, temporariesOf } from './helpers/processes.ts';

const numbers = (count) => Array.from({ length: count }, (_, index) => index + 1);
const notesOf = ({ root }) => loadTask(root, 1).value.history.map(({ reason }) => reason);
const PATIENT = { timeout: 240_000 };

test('32 processes that add tasks at once all get an ID of their own', PATIENT, async () => {
  const project = boardProject();
  const replies = await Promise.all(numbers(32).map((number) => project.json('add', `Job ${number}`)));
  expect(replies.map(({ task }) => task.id).sort((left, right) => left - right)).toEqual(numbers(32));
  for (const { task } of replies) expect(loadTask(project.root, task.id).value.title).toBe(task.title);
});

test('32 processes that comment on one task at once lose no comment', PATIENT, async () => {
  const project = boardProject();
  project.writeTask(1);
  const notes = numbers(32).map((number) => `Note ${number}`);
  await Promise.all(notes.map((note) => project.json('history', 'add', 1, '--reason', note)));
  expect(notesOf(project).sort()).toEqual(notes.sort());
});

/** Even moments count the writer's system calls, and odd ones are milliseconds. */
async function killWriters(moments) {
  const project = boardProject();
  const body = 'Every word of the plan. '.repeat(2000);
  project.writeTask(1, {}, body);
  const acknowledged = [];
  for (const [round, moment] of moments.entries()) {
    const writer = startChild(['write', project.root, round, moment % 2 ? '' : moment / 2]);
    await writer.started;
    if (moment % 2) await sleep(moment / 4).then(writer.kill);
    // A writer that had to wait for its dead predecessor would have ended by itself, with database_busy.
    expect(await writer.ended).toEqual([null, 'SIGKILL']);
    acknowledged.push(...writer.lines);
    const { problems, tasks } = await readBoard(project.root);
    expect(problems).toEqual([]);
    expect(fs.readdirSync(`${project.root}/tasks`)).toHaveLength(tasks.size);
    expect(loadTask(project.root, 1).value.body).toBe(body);
    const stored = [...notesOf(project), ...[...tasks.values()].map(({ title }) => title)];
    expect(acknowledged.filter((text) => !stored.includes(text))).toEqual([]);
    expect(new Set(stored).size).toBe(stored.length);
  }
  const { task } = await project.json('add', 'The next one');
  for (const id of numbers(task.id - 1).slice(1)) expect(loadTask(project.root, id).value.body).toHaveLength(12_000);
  expect(temporariesOf(project)).toEqual([]);
}

test('200 writers killed at any moment leave whole files, with all that they acknowledged', PATIENT, async () => {
  const moments = fc.sample(fc.noBias(fc.nat(79)), { seed: 1, numRuns: 200 });
  await Promise.all([0, 50, 100, 150].map((start) => killWriters(moments.slice(start, start + 50))));
});

test("when the lock's holder dies with 8 waiting, there are never two holders", async () => {
  const project = boardProject();
  const holder = startChild(['hold', project.root, 'busy']);
  await holder.started;
  const waiters = numbers(8).map((number) => startChild(['queue', project.root, number]));
  await Promise.all(waiters.map(({ started }) => started));
  expect(fs.existsSync(`${project.root}/turns`)).toBe(false);
  holder.kill();
  await Promise.all(waiters.map(({ ended }) => ended));
  expect(project.read('turns')).toMatch(/^((\d) in\n\2 out\n){8}$/);
});

test('a writer gives up after 10 s without progress, and waits on for a holder that shows some', async () => {
  const [stuck, busy] = [boardProject(), boardProject()];
  const holders = [startChild(['hold', stuck.root]), startChild(['hold', busy.root, 'busy'])];
  await Promise.all(holders.map(({ started }) => started));
  const patient = startChild(['queue', busy.root, 1]);
  await patient.started;
  const startedAt = performance.now();
  const [error, list] = await Promise.all([stuck.error('add', 'Late'), stuck.json('ls')]);
  expect(performance.now() - startedAt).toBeGreaterThan(10_000);
  expect(error).toMatchObject({ code: 'database_busy', exitCode: 1 });
  expect(list.tasks).toEqual([]);
  holders[1].kill();
  await patient.ended;
  expect(busy.read('turns')).toBe('1 in\n1 out\n');
});

import { expect, test } from 'vitest';
import { boardProject } from '../helpers/project.ts';

const CONDITION = { acceptance: [{ id: 'AC-1', text: 'Works', done: false }] };

test('eight processes drain 40 tasks: each once, and none before what it depends on', {
  timeout: 240_000,
}, async () => {
  // Tasks depend on later ones, so that taking them in order would be wrong.
  const dependenciesOf = (id) => [id + 7, id * 3].filter((other) => other <= 40);
  const all = Array.from({ length: 40 }, (_, index) => index + 1);
  const project = boardProject();
  for (const id of all) project.writeTask(id, { ...CONDITION, dependsOn: dependenciesOf(id) });
  const taken = [];
  const waits = new Set();
  const work = async (name) => {
    while (taken.length < all.length) {
      const wait = project.run(['wait', '--until', 'task', '--claim', '--idle-timeout', 200, '--as', name, '--json']);
      waits.add(wait);
      const { stdout, isTerminated } = await wait;
      if (isTerminated) return;
      const { id } = JSON.parse(stdout).task;
      for (const other of dependenciesOf(id)) expect(project.readTask(other)).toContain('taskStatus: done');
      if (taken.push(id) === all.length) for (const each of waits) each.kill();
      await project.json('ac', 'check', id, 1, '--as', name);
    }
  };
  await Promise.all(Array.from({ length: 8 }, (_, index) => work(`agent-${index}`)));

  expect(taken.toSorted((left, right) => left - right)).toEqual(all);
  for (const { taskStatus, history } of (await project.json('snapshot')).tasks) {
    expect([taskStatus, ...history.map(({ kind }) => kind)]).toEqual(['done', 'claim', 'ac', 'finish']);
    expect(new Set(history.map(({ by }) => by)).size).toBe(1);
  }
});

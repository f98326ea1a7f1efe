// Three clones change one board and exchange commits in a random order. TEST_SEEDS=4,5,6 tries other seeds.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addEpic, editEpic } from '../../../source/operations/epics.ts';
import { removeTask } from '../../../source/operations/tasks/archive.ts';
import { addConditions } from '../../../source/operations/tasks/conditions.ts';
import { addNote, editTask } from '../../../source/operations/tasks/content.ts';
import { moveTask } from '../../../source/operations/tasks/lanes.ts';
import { commitBoard } from '../../../source/operations/versioning/commit.ts';
import { readBoard } from '../../../source/store/reading/read-board.ts';
import { clones, DRIVERS, finish, publish, WAYS } from '../../helpers/repositories.ts';

const SEEDS = process.env.TEST_SEEDS?.split(',').map(Number) ?? [1, 2, 3];
const STEPS = 60;

/** What the clones meant, by title, since IDs change. A chore may be removed, so nothing else refers to one. */
function newLedger() {
  return { titles: ['One', 'Two', 'Three'], chores: [], removed: [], words: [], dependencies: [], ordered: [] };
}

async function change(clone, ledger, pick, word) {
  const { session } = clone;
  const board = await readBoard(clone.root);
  const all = [...board.tasks.values()];
  const age = ({ title }) => ledger.titles.indexOf(title);
  const lasting = all.filter((each) => age(each) >= 0);
  const task = pick(lasting);
  const note = async ({ id, title }) => {
    ledger.words.push([title, word]);
    await addNote(session, id, word);
  };
  const add = async () => {
    ledger.titles.push(word);
    ledger.dependencies.push(`${word} needs ${task.title}`);
    await clone.add(word, { dependsOn: [task.id] });
  };
  const changes = [
    add,
    add,
    () => note(task),
    () => note(pick(all)),
    () => moveTask(session, task.id, pick(['todo', 'doing'])),
    async () => {
      // Only on an older task, so that no merge closes a cycle.
      const older = pick(lasting.filter((each) => age(each) < age(task)));
      if (!older) return;
      ledger.dependencies.push(`${task.title} needs ${older.title}`);
      await editTask(session, task.id, { addDependsOn: [older.id] });
    },
    async () => {
      ledger.words.push([task.title, word]);
      const edit = pick([{ addLabels: [word] }, { body: `${clone.task(task.id).body}\n${word}`.trim() }, undefined]);
      await (edit ? editTask(session, task.id, edit) : addConditions(session, task.id, [word]));
    },
    async () => {
      ledger.ordered.push(task.title);
      await editEpic(session, 'SHOP', { priority: [...new Set([task.id, ...board.epics.get('SHOP').priority])] });
    },
    async () => {
      const chore = pick(all.filter((each) => age(each) < 0));
      if (chore && pick([true, false])) {
        ledger.removed.push(chore.title);
        ledger.words = ledger.words.filter(([title]) => title !== chore.title);
        await removeTask(session, chore.id);
      }
      ledger.chores.push(word);
      await clone.add(word);
    },
  ];
  await pick(changes)();
}

async function pull(clone, way) {
  await commitBoard(clone.root);
  if (clone.driver === 'absent') clone.tryGit('config', '--remove-section', 'merge.agboard');
  if (WAYS[way](clone)) return;
  try {
    await finish(clone);
  } catch (error) {
    if (!error.reason?.includes('git rebase --abort')) throw error;
    clone.git('rebase', '--abort');
    await pull(clone, 'merge');
  }
}

test.each(SEEDS)('seed %i ends with one board that holds everything once', { timeout: 240_000 }, async (seed) => {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: STEPS * 10 });
  const pick = (items) => items[numbers.pop() % items.length];
  const team = await clones({ driver: DRIVERS[seed % DRIVERS.length] }, 3);
  await addEpic(team[0].session, 'SHOP');
  publish(team[0]);
  for (const clone of team) clone.git('pull', '-q');

  const ledger = newLedger();
  for (let step = 0; step < STEPS; step++) {
    const clone = pick(team);
    const action = pick([...Array(8).fill('change'), 'commit', 'merge', 'rebase', 'push']);
    if (action === 'change') await change(clone, ledger, pick, `word-${step}-`);
    else if (action === 'commit') await commitBoard(clone.root);
    else await pull(clone, action === 'push' ? pick(['merge', 'rebase']) : action);
    if (action === 'push') clone.git('push', '-q');
  }
  for (const clone of team) {
    await pull(clone, pick(['merge', 'rebase']));
    clone.git('push', '-q');
  }
  for (const clone of team) clone.git('pull', '-q', '--ff-only');

  const boards = await Promise.all(team.map(({ root }) => readBoard(root)));
  expect(new Set(boards.map(({ version }) => version)).size).toBe(1);
  const [board] = boards;
  expect(board.problems).toEqual([]);
  const final = [...board.tasks.keys()].map(team[0].task);
  const titleOf = (id) => board.tasks.get(id).title;
  const distinct = (items) => [...new Set(items)].sort();

  const titles = final.map(({ title }) => title);
  const isMeantToStay = (title) => !ledger.removed.includes(title) || titles.includes(title);
  expect(titles.toSorted()).toEqual([...ledger.titles, ...ledger.chores.filter(isMeantToStay)].sort());
  const words = final.flatMap(({ title, history, labels, acceptance, body }) =>
    [...history.map(({ reason }) => reason), ...labels, ...acceptance.map(({ text }) => text), ...body.split('\n')]
      .filter((text) => /^word-\d+-$/.test(text))
      .map((word) => `${title} has ${word}`),
  );
  const isLasting = (line) => !ledger.removed.some((title) => line.startsWith(`${title} has`));
  const meant = ledger.words.map(([title, word]) => `${title} has ${word}`);
  expect(words.filter(isLasting).sort()).toEqual(meant.filter(isLasting).sort());
  expect(words).toEqual(expect.arrayContaining(meant));
  const dependencies = final.flatMap(({ title, dependsOn }) => dependsOn.map((id) => `${title} needs ${titleOf(id)}`));
  expect(dependencies.sort()).toEqual(distinct(ledger.dependencies));
  expect(board.epics.get('SHOP').priority.map(titleOf).sort()).toEqual(distinct(ledger.ordered));
});

// Three clones work at random, online and off, and their syncs are killed. Nothing may be lost, doubled or claimed twice.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isBoardError } from '../../../source/model/errors.ts';
import { removeTask } from '../../../source/operations/tasks/archive.ts';
import { addNote, editTask } from '../../../source/operations/tasks/content.ts';
import { answerQuestion, askQuestion } from '../../../source/operations/tasks/decisions.ts';
import { readBoard } from '../../../source/store/reading/read-board.ts';
import { killedAtGitCall } from '../../helpers/killing-git.ts';
import { converge, syncedClones } from '../../helpers/synced.ts';

const STEPS = 120;
const CHOICES = [
  { id: 'a', label: 'A' },
  { id: 'b', label: 'B' },
];

/** Each gets a clone, one of its tasks, a word that no other step has, and a number. `facts` is what must last. */
const ACTIONS = {
  async add({ clone, word, facts }) {
    facts.words.push({ uid: (await clone.add(word)).after.uid, word, key: 'title' });
  },
  async note({ clone, task, word, facts }) {
    await addNote(clone.session, task.id, word);
    facts.words.push({ uid: task.uid, word, key: 'history' });
  },
  async edit({ clone, task, word, facts }) {
    await editTask(clone.session, task.id, { addLabels: [word] });
    facts.words.push({ uid: task.uid, word, key: 'labels' });
  },
  async editByHand({ clone, task, word, facts }) {
    clone.edit(`tasks/${task.id}/TASK.md`, /$/, `\n${word}\n`);
    facts.words.push({ uid: task.uid, word, key: 'body' });
  },
  async answer({ clone, task, word, facts }) {
    await askQuestion(clone.session, task.id, { question: `Question ${word.length}?`, choices: CHOICES }, undefined);
    await answerQuestion(clone.session, task.id, { text: word });
    facts.words.push({ uid: task.uid, word, key: 'requestAnswers' });
  },
  async claim({ clone, word, facts }) {
    const offer = await clone.claim(word);
    if (offer && !offer.provisional) facts.claims.push({ uid: clone.task(offer.task.id).uid, agent: word });
  },
  async remove({ clone, task, facts }) {
    await removeTask(clone.session, task.id);
    facts.removed.add(task.uid);
  },
  sync: ({ clone }) => clone.sync(),
  killSync: ({ clone, number }) => clone.run(['sync'], { env: killedAtGitCall(3 + (number % 14)) }),
  offline: ({ clone }) => clone.goOffline(),
  online: ({ clone }) => clone.goOnline(),
};
const WEIGHTED = [...Object.keys(ACTIONS), 'add', 'add', 'note', 'claim', 'sync', 'killSync', 'online'];

test.each([1, 2, 3])(
  'seed %i ends with one board that has everything once',
  async (seed) => {
    const all = await syncedClones(3);
    const facts = { words: [], claims: [], removed: new Set() };
    const step = fc.tuple(fc.constantFrom(...all), fc.constantFrom(...WEIGHTED), fc.nat(1000));
    for (const [count, [clone, action, number]] of fc
      .sample(step, { seed, numRuns: STEPS, unbiased: true })
      .entries()) {
      const tasks = [...(await readBoard(clone.root)).tasks.keys()];
      const task = tasks.length > 0 ? clone.task(tasks[number % tasks.length]) : undefined;
      try {
        await ACTIONS[task ? action : 'add']({ clone, task, word: `word-${count}-`, number, facts });
      } catch (error) {
        // A rule may refuse a random step, but a sync may not fail.
        if (!isBoardError(error) || ['sync', 'claim', 'add'].includes(action)) throw error;
      }
    }
    for (const clone of all) clone.goOnline();
    await converge(all);

    const [first] = all;
    const tasks = Object.keys(await first.titles()).map((id) => first.task(Number(id)));
    const byUid = new Map(tasks.map((task) => [task.uid, task]));
    expect(byUid.size).toBe(tasks.length);
    for (const { uid, word, key } of facts.words.filter(({ uid }) => !facts.removed.has(uid))) {
      const value = byUid.get(uid)?.[key];
      const texts = key === 'history' ? value?.filter(({ kind }) => !kind) : value;
      expect(JSON.stringify(texts)?.split(word), `${word} in ${key}`).toHaveLength(2);
    }
    expect(new Set(facts.claims.map(({ uid }) => uid)).size).toBe(facts.claims.length);
    expect([facts.claims.length, facts.words.length].map((count) => count > 2)).toEqual([true, true]);
  },
  600_000,
);

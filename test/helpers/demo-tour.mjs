// A person's way through the demo, by its own hints. A test and the README's recording both take it.
import { setTimeout as sleep } from 'node:timers/promises';
import { KEYS } from './terminal.mjs';

const { enter } = KEYS;
/** The board refuses to settle what has only just come up. */
const READING_MS = 1300;

/** `onScreen` is called with a caption at each step. */
export async function tourDemo(terminal, onScreen = () => {}) {
  const step = async (keys, wanted, caption) => {
    await terminal.press(keys, wanted);
    if (caption) onScreen(caption);
  };
  const settle = (...args) => sleep(READING_MS).then(() => step(...args));
  /** Selects the task's row in the Inbox, wherever its agent's speed has put it. */
  const select = async (id, kind) => {
    const row = new RegExp(`^│.. ${id} .*${kind}`);
    await terminal.waitFor(() => terminal.lines().some((line) => row.test(line)));
    await sleep(READING_MS);
    const first = terminal.lines().findIndex((line) => line.startsWith('╭ Inbox')) + 1;
    const place = terminal.lines().findIndex((line) => row.test(line)) - first;
    await terminal.press(`g${'j'.repeat(place)}`, new RegExp(`^│▌. ${id} `, 'm'));
  };

  const hasStarted = (screen) => /Agents \d\/3/.test(screen) && !screen.includes('starting');
  await step('', hasStarted, 'Three agents each take a task and a worktree');
  await step('5', 'asks: node test', 'Watch them work');
  await step('2', '╭ Inbox');
  await select(27, 'permission');
  onScreen('Allow a command');
  await settle('y', 'Allowed');
  await select(15, 'question');
  await settle('1', '1 ◉', 'Answer a question with a key');
  await step(enter, (screen) => !screen.includes('Refuse the second'));

  await step('', /◆ 15 /);
  await select(29, 'review');
  await step('', 'also changes src/checkout.js', 'Work that has passed your check waits for you');
  await select(27, 'review');
  await step(enter, 'console.log');
  await step(`]jcTake this out, and add a test.${enter}`, 'b sends', 'Comment on a line, and send it back');
  await step('b', 'Enter sends 1 comment');
  await step(enter, 'Sent task 27 back');

  for (const id of [29, 15]) {
    await select(id, 'review');
    await settle('y', `Landed task ${id}`);
  }
  await select(27, 'review');
  await step(enter, 'Changed since your last review', 'Read only what has changed, and land it');
  await settle('y', 'Landed task 27');
  await step('W', 'Landed 3', 'One checked commit for each task');
}

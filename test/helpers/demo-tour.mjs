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

  await step('', 'Press P');
  await step('P', 'Plan from a goal', 'Say what you want');
  await step(enter, 'second coupon');
  await settle('1', '1 ◉', 'A planner reads the code, and asks what it must');
  await step(enter, 'Wave 2', 'You approve its plan, once');
  await settle('y', 'released 3 tasks');
  await step('5', 'asks: node test', 'Each task gets an agent and a worktree');
  await step('2', '╭ Inbox');
  await select(3, 'permission');
  await settle('y', 'Allowed');

  await select(4, 'concern');
  await select(3, 'review');
  await step('W', 'Has concerns', 'The digest says what can land, and what is doubtful');
  await step('2', '╭ Inbox');
  await select(2, 'review');
  await step(enter, '1 finding ━');
  await step(']', 'day in UTC', 'A second agent has reviewed the work before you');
  await settle('y', 'Landed task 2');
  await select(3, 'review');
  await settle('y', 'Landed task 3');

  await select(4, 'concern');
  await step('', 'obsolete', 'A skipped test never lands by itself');
  await step(enter, 'goes to the skipped test');
  await step(`${enter}cThis test is right. Mend the code.${enter}`, 'b sends', 'Comment on the line, and send it back');
  await step('b', 'Enter sends 1 comment');
  await step(enter, 'Sent task 4 back');
  await select(4, 'review');
  await step(enter, 'Changed since your last review');
  await settle('y', 'Landed task 4');
  await step('W', 'Landed 3', 'One checked commit for each task');
}

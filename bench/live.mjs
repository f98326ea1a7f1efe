// The processes that stay open: the interactive board, in a pseudo-terminal at 120×40, and a waiter.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { keyToFrame, openBuiltBoard } from './board.mjs';
import { generateBoard, taskText } from './generate.mjs';
import {
  againstBareNode,
  COMMAND,
  ENVIRONMENT,
  judged,
  median,
  medianOfEachFifth,
  newFolder,
  printHead,
  printRow,
  time,
  usageOf,
} from './measure.mjs';

/** The first card in Todo. */
const CARD = 5;
const SETTLE_MS = 3000;
const IDLE_MS = 30_000;

const cardFile = (cwd) => path.join(cwd, `.agboard/tasks/${CARD}/TASK.md`);
const saveCard = (cwd, changes) => fs.writeFileSync(cardFile(cwd), taskText(CARD, { epic: 'EPIC-1', ...changes }));
const start = (cwd, ...args) => spawn(process.execPath, [COMMAND, ...args.map(String)], { cwd, env: ENVIRONMENT });

async function indexedBoard(size) {
  const cwd = generateBoard(newFolder(), size);
  saveCard(cwd, { title: 'First card' });
  await sleep(100);
  time(process.execPath, [COMMAND, 'progress'], { cwd });
  return cwd;
}

async function openBoard(cwd) {
  const terminal = openBuiltBoard(cwd);
  await terminal.waitFor('Handle');
  return terminal;
}

async function close(terminal) {
  terminal.close();
  await terminal.exited;
}

async function elapsed(action) {
  const before = performance.now();
  await action();
  return performance.now() - before;
}

async function idleShare(pid) {
  const before = usageOf(pid).seconds;
  await sleep(IDLE_MS);
  return ((usageOf(pid).seconds - before) / (IDLE_MS / 1000)) * 100;
}

async function repeat(count, measure) {
  const samples = [];
  for (let run = 0; run < count; run++) samples.push(await measure(run));
  return samples;
}

/** From the moment a command's file appears on disk to when `seen` resolves. */
async function afterCommand(cwd, args, seen) {
  const watcher = fs.watch(path.dirname(cardFile(cwd)));
  const command = start(cwd, ...args);
  const exited = once(command, 'exit');
  await once(watcher, 'change');
  const milliseconds = await elapsed(() => seen);
  watcher.close();
  await exited;
  return milliseconds;
}

async function benchFirstFrame(cwd, size, rounds) {
  const { ratio } = await againstBareNode(rounds, async () => {
    const before = performance.now();
    const terminal = await openBoard(cwd);
    const milliseconds = performance.now() - before;
    await close(terminal);
    return milliseconds;
  });
  printRow(`First frame at ${size.toLocaleString('en-US')} tasks, × bare Node`, judged(ratio, size === 1000 ? 5 : 8));
}

async function benchOpenBoard(cwd) {
  const terminal = await openBoard(cwd);
  await sleep(SETTLE_MS);
  printRow('Key to frame, 95th percentile, ms', await keyToFrame(terminal, 300, (run) => [run < 150 ? 'j' : 'k']));
  terminal.type('g');
  const commands = await repeat(11, (run) =>
    afterCommand(cwd, ['edit', CARD, '--title', `Command ${run}.`], terminal.waitFor(`Command ${run}.`)),
  );
  printRow("The board shows a command's write, ms", judged(median(commands), 100, 0));
  const saves = await repeat(11, async (run) => {
    await sleep(100);
    saveCard(cwd, { title: `Editor ${run}.` });
    return elapsed(() => terminal.waitFor(`Editor ${run}.`));
  });
  printRow("The board shows an editor's write, ms", judged(median(saves), 1000, 0));
  await sleep(SETTLE_MS);
  printRow('The idle board, % of a core', judged(await idleShare(terminal.pid), 2));
  await close(terminal);
}

async function benchWaiter(cwd) {
  const request = JSON.stringify({ question: 'Which?', choices: ['a', 'b'].map((id) => ({ id, label: id })) });
  const wakes = await repeat(5, async (run) => {
    saveCard(cwd, { title: `Question ${run}` });
    const waiter = start(cwd, 'state', CARD, 'pending', '--request-json', request);
    const woken = once(waiter.stdout, 'data');
    await sleep(SETTLE_MS);
    if (run === 0) printRow('An idle waiter, % of a core', judged(await idleShare(waiter.pid), 2));
    return afterCommand(cwd, ['answer', CARD, 'a'], woken);
  });
  printRow("A waiter returns after a command's write, ms", judged(median(wakes), 100, 0));
}

export async function benchFirstFrames({ rounds }) {
  printHead('Opening the board', 'Measure', 'Result');
  for (const size of [1000, 10_000]) await benchFirstFrame(await indexedBoard(size), size, rounds);
}

export async function benchLive() {
  printHead('The open board and a waiter, at 10,000 tasks', 'Measure', 'Result');
  const cwd = await indexedBoard(10_000);
  await benchOpenBoard(cwd);
  await benchWaiter(cwd);
}

/** Each update is on the screen before the next is made. */
export async function benchMemory({ updates }) {
  const cwd = await indexedBoard(10_000);
  const terminal = await openBoard(cwd);
  const samples = await repeat(updates, async (run) => {
    saveCard(cwd, { title: `Update ${run}.` });
    await terminal.waitFor(`Update ${run}.`);
    return usageOf(terminal.pid).memory;
  });
  printHead(`The board's memory over ${updates.toLocaleString('en-US')} updates, at 10,000 tasks`, 'Measure', 'MiB');
  printRow('Median of each fifth of the run', medianOfEachFifth(samples).join(', '));
  printRow('Peak', judged(usageOf(terminal.pid).peak, 250, 0));
  await close(terminal);
}

// The Agents view beside a team whose agents never stop printing, in a pseudo-terminal at 120×40.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { keyToFrame, openBuiltBoard } from './board.mjs';
import { COMMAND, judged, medianOfEachFifth, printHead, printRow, usageOf } from './measure.mjs';
import { committedBoard } from './repository.mjs';

const [AGENTS, LINES_A_SECOND, SECONDS] = [8, 100, 150];
const AGENT = `let line = 0;
const start = Date.now();
setInterval(() => {
  while (line < ((Date.now() - start) * ${LINES_A_SECOND}) / 1000)
    console.log('Line ' + ++line + ' of task ' + process.env.AGBOARD_TASK + ': compiled source/checkout/coupons.ts');
}, ${1000 / LINES_A_SECOND});`;

export async function benchAgents() {
  const { cwd, env } = committedBoard(AGENTS);
  const command = [COMMAND, 'run', '--jobs', String(AGENTS), '--', process.execPath, '-e', AGENT];
  const runner = spawn(process.execPath, command, { cwd, env, stdio: 'ignore' });
  const terminal = openBuiltBoard(cwd, { env });
  const memory = [];
  let sampling;
  try {
    await terminal.waitFor('? keys');
    await terminal.press('5', (screen) => screen.includes(`${AGENTS}/${AGENTS} at work`) && screen.includes('Line '));
    sampling = setInterval(() => memory.push(usageOf(terminal.pid).memory), 1000);
    const whole = sleep(SECONDS * 1000);
    await sleep(10_000);

    // The transcript moves by itself, so a key counts only once its own effect is on the screen.
    const selected = (run) => 8 - Math.abs((run % 14) - 7);
    const selecting = await keyToFrame(terminal, 280, (run) => [
      selected(run + 1) > selected(run) ? 'j' : 'k',
      new RegExp(`▌. ${selected(run + 1)} .*of task ${selected(run + 1)}:`, 's'),
    ]);
    await terminal.press('\rg', '│ Line 1 ');
    const lastLine = (screen) => screen.match(/│ Line \d+/g).at(-1);
    const scrolling = await keyToFrame(terminal, 280, () => {
      const before = lastLine(terminal.screen());
      return ['j', (screen) => lastLine(screen) !== before];
    });
    await terminal.press('\x1b', '⏎ read');
    await whole;

    printHead(`${AGENTS} agents that each print ${LINES_A_SECOND} lines a second`, 'Measure', 'Result (target)');
    printRow("Key to another agent's transcript, 95th percentile, ms", selecting);
    printRow('Key to frame in a transcript, the same', scrolling);
    printRow(`The board's memory in each fifth of ${SECONDS} s, MiB`, medianOfEachFifth(memory).join(', '));
    printRow("The board's peak, MiB", judged(usageOf(terminal.pid).peak, 250, 0));
    printRow("The runner's peak, MiB", judged(usageOf(runner.pid).peak, 200, 0));
  } finally {
    clearInterval(sampling);
    terminal.close();
    runner.kill();
    await once(runner, 'exit');
  }
}

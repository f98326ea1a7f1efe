// The built board in a pseudo-terminal.
import { setTimeout as sleep } from 'node:timers/promises';
import { openTerminal } from '../test/helpers/terminal.mjs';
import { COMMAND, ENVIRONMENT, judged, percentile } from './measure.mjs';

export function openBuiltBoard(cwd, { env = ENVIRONMENT, columns = 120, rows = 40 } = {}) {
  const cleared = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const args = ['-i', 'TERM=xterm-256color', ...cleared, process.execPath, COMMAND];
  return openTerminal('/usr/bin/env', args, { cwd, columns, rows, background: '#000000' });
}

export async function timePress(terminal, key, wanted) {
  const before = performance.now();
  await terminal.press(key, wanted);
  return performance.now() - before;
}

/** The 95th percentile. `stepOf` gives each key, and what it should show if not just any change. */
export async function keyToFrame(terminal, count, stepOf) {
  const samples = [];
  for (let run = 0; run < count; run++) {
    await sleep(15);
    const screen = terminal.screen();
    const [key, wanted = (now) => now !== screen] = stepOf(run);
    samples.push(await timePress(terminal, key, wanted));
  }
  return judged(percentile(samples, 0.95), 33);
}

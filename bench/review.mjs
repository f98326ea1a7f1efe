// Opening and scrolling a diff of 20,000 lines, in a pseudo-terminal.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openTerminal } from '../test/helpers/terminal.mjs';
import { COMMAND, ENVIRONMENT, judged, median, newFolder, percentile, printHead, printRow, time } from './measure.mjs';

const LINES = 20_000;
const SETTLE_MS = 2000;
const ENV = { ...ENVIRONMENT, PATH: process.env.PATH };

const code = (lines, rate) =>
  Array.from(
    { length: lines },
    (_, line) => `export const price${line} = (items: Item[]): number => total(items, '${rate}') * ${line};\n`,
  ).join('');

/** Half of the diff's lines are removed, and the other half replace them. */
function submittedWork(files) {
  const cwd = newFolder();
  const git = (...args) => time('git', args, { cwd, env: ENV });
  const agboard = (...args) => String(time(process.execPath, [COMMAND, ...args], { cwd, env: ENV }).stdout);
  const write = (folder, rate) => {
    for (let file = 0; file < files; file++)
      fs.writeFileSync(path.join(folder, `prices-${file}.ts`), code(LINES / 2 / files, `${rate} ${file}`));
  };
  git('init', '-q');
  git('config', 'user.name', 'Bench');
  git('config', 'user.email', 'bench@example.invalid');
  agboard('init');
  agboard('add', 'Change the rate');
  write(cwd, 'net');
  git('add', '--all');
  git('commit', '-qm', 'Begin');
  write(JSON.parse(agboard('start', 1, '--json')).worktree, 'gross');
  agboard('mv', 1, 'done');
  return cwd;
}

async function untilShown(terminal, key, wanted) {
  const before = performance.now();
  terminal.type(key);
  await terminal.waitFor(wanted);
  return performance.now() - before;
}

async function keyToFrame(terminal, key) {
  const samples = [];
  for (let run = 0; run < 100; run++) {
    await sleep(15);
    const screen = terminal.screen();
    samples.push(await untilShown(terminal, key, (now) => now !== screen));
  }
  return judged(percentile(samples, 0.95), 33);
}

/** Each round starts the board anew, so that opening includes loading the diff's libraries. */
async function benchDiff(cwd, columns, rows, rounds) {
  const cleared = Object.entries(ENV).map(([name, value]) => `${name}=${value}`);
  const args = ['-i', 'TERM=xterm-256color', ...cleared, process.execPath, COMMAND];
  const [openings, keys] = [[], []];
  for (let round = 0; round < rounds; round++) {
    const terminal = openTerminal('/usr/bin/env', args, { cwd, columns, rows, background: '#000000' });
    await terminal.waitFor(`+${LINES / 2}`);
    await sleep(SETTLE_MS);
    openings.push(await untilShown(terminal, 'd', 'price0'));
    if (round === 0) {
      await sleep(SETTLE_MS);
      keys.push(await keyToFrame(terminal, 'j'), await keyToFrame(terminal, '\x1b[6~'));
    }
    terminal.close();
    await terminal.exited;
  }
  return [judged(median(openings), 300, 0), ...keys];
}

export async function benchReview({ rounds }) {
  const keys = ['A line down, 95th percentile, ms', 'A page down, the same'];
  printHead(`A diff of ${LINES.toLocaleString('en-US')} lines`, 'Files', 'Window', 'Opening, ms', ...keys);
  for (const files of [1, 200]) {
    const cwd = submittedWork(files);
    for (const [columns, rows] of [
      [80, 24],
      [200, 50],
    ])
      printRow(files, `${columns}×${rows}`, ...(await benchDiff(cwd, columns, rows, Math.min(rounds, 5))));
  }
}

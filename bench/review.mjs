// Opening and scrolling a diff of 20,000 lines, in a pseudo-terminal.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { keyToFrame, openBuiltBoard, timePress } from './board.mjs';
import { judged, median, printHead, printRow } from './measure.mjs';
import { committedBoard } from './repository.mjs';

const LINES = 20_000;
const SETTLE_MS = 2000;

const code = (lines, rate) =>
  Array.from(
    { length: lines },
    (_, line) => `export const price${line} = (items: Item[]): number => total(items, '${rate}') * ${line};\n`,
  ).join('');

/** Half of the diff's lines are removed, and the other half replace them. */
function submittedWork(files) {
  const write = (folder, rate) => {
    for (let file = 0; file < files; file++)
      fs.writeFileSync(path.join(folder, `prices-${file}.ts`), code(LINES / 2 / files, `${rate} ${file}`));
  };
  const project = committedBoard(1, (folder) => write(folder, 'net'));
  const { agboard } = project;
  write(JSON.parse(agboard('start', 1, '--json')).worktree, 'gross');
  agboard('mv', 1, 'done');
  return project;
}

/** Each round starts the board anew, so that opening includes loading the diff's libraries. */
async function benchDiff({ cwd, env }, columns, rows, rounds) {
  const [openings, keys] = [[], []];
  for (let round = 0; round < rounds; round++) {
    const terminal = openBuiltBoard(cwd, { env, columns, rows });
    await terminal.waitFor(`+${LINES / 2}`);
    await sleep(SETTLE_MS);
    openings.push(await timePress(terminal, 'd', 'price0'));
    if (round === 0) {
      await sleep(SETTLE_MS);
      for (const key of ['j', '\x1b[6~']) keys.push(await keyToFrame(terminal, 100, () => [key]));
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
    const project = submittedWork(files);
    for (const [columns, rows] of [
      [80, 24],
      [200, 50],
    ])
      printRow(files, `${columns}×${rows}`, ...(await benchDiff(project, columns, rows, Math.min(rounds, 5))));
  }
}

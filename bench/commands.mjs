// Whole processes of the built command, as multiples of bare Node.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { generateBacklog, generateBoard } from './generate.mjs';
import {
  againstBareNode,
  COMMAND,
  judged,
  newFolder,
  printHead,
  printRow,
  SCRATCH,
  time,
  timeWithMemory,
} from './measure.mjs';

const FLOOR = path.join(SCRATCH, 'floor.cjs');
fs.writeFileSync(
  FLOOR,
  "const fs = require('fs'); for (const id of fs.readdirSync('.agboard/tasks')) fs.statSync('.agboard/tasks/' + id + '/TASK.md');",
);

const EVENT = JSON.stringify({ session_id: 'bench', hook_event_name: 'PostToolUse' });
const LIVE_HOOK = ['hook', '--agent', 'claude', '--live'];
const agboard = (cwd, ...args) => time(process.execPath, [COMMAND, ...args], { cwd });

/** `targets` are for 1,000 and 10,000 tasks. `args` and `peer` get the number of the run. */
const CASES = [
  { name: 'Node only calling `stat` on each file', script: FLOOR, args: () => [] },
  { name: '`hook --live`, nothing changed', targets: [1.8, 4], args: () => LIVE_HOOK, input: EVENT, isSilent: true },
  { name: '`progress --json`', targets: [2.2, 5], args: () => ['progress', '--json'] },
  {
    name: '`ls --column todo --json`',
    targets: [2.2, 5],
    args: () => ['ls', '--column', 'todo', '--json'],
    peer: () => ['task', 'list', '-s', 'To Do', '--plain'],
  },
  { name: '`show`', targets: [3, 4.5], args: () => ['show', 45], peer: () => ['task', 'view', 45, '--plain'] },
  {
    name: '`search`, 1% of tasks match',
    targets: [4, 12],
    args: () => ['search', 'needle'],
    peer: () => ['search', 'needle', '--plain'],
  },
  { name: "`search`, a match in every task's history", targets: [5, 20], args: () => ['search', 'looked', 'at'] },
  {
    name: '`add`',
    targets: [4.5, 7],
    args: (run) => ['add', `New task ${run}`],
    peer: (run) => ['task', 'create', `New task ${run}`, '--plain'],
  },
  {
    name: '`mv`',
    targets: [4.5, 7],
    args: (run) => ['mv', 5, run % 2 ? 'todo' : 'doing'],
    peer: (run) => ['task', 'edit', 5, '-s', run % 2 ? 'To Do' : 'In Progress', '--plain'],
  },
  { name: '`history add`', targets: [4.5, 7], args: (run) => ['history', 'add', 10, '--reason', `Note ${run}`] },
  {
    name: '`hook --live`, after a change',
    targets: [2.8, 5.5],
    args: () => LIVE_HOOK,
    input: EVENT,
    before: (cwd, run) => agboard(cwd, 'edit', 15, '--title', `Title ${run}`),
  },
  {
    name: '`progress` with `.local/` deleted',
    targets: [16, 90],
    args: () => ['progress', '--json'],
    before: (cwd) => fs.rmSync(path.join(cwd, '.agboard/.local'), { recursive: true, force: true }),
    isSlow: true,
  },
];

async function measureCase({ script = COMMAND, args, input = '', before, isSilent, isSlow }, cwd, rounds) {
  let runs = 0;
  const prepare = () => {
    before?.(cwd, runs);
    return [script, ...args(runs++)];
  };
  // The index trusts a file only once its clock tick has passed.
  await sleep(100);
  time(process.execPath, prepare(), { cwd, input });
  const speed = await againstBareNode(isSlow ? Math.min(rounds, 5) : rounds, () => {
    const { milliseconds, stdout } = time(process.execPath, prepare(), { cwd, input });
    if (input && (stdout.length === 0) !== Boolean(isSilent)) throw new Error(`The hook said "${stdout}".`);
    return milliseconds;
  });
  return { ...speed, memory: timeWithMemory(prepare(), { cwd, input }).memory };
}

export async function benchCommands({ cases, sizes, rounds, backlog }) {
  for (const size of sizes) {
    const cwd = generateBoard(newFolder(), size);
    const peerFolder = backlog && generateBacklog(newFolder(), size);
    // Backlog.md needs git, and its launcher needs Node on the PATH.
    const peerOptions = { cwd: peerFolder, env: { PATH: process.env.PATH, HOME: SCRATCH } };
    if (backlog) time('git', ['init', '-q'], peerOptions);
    printHead(
      `${size.toLocaleString('en-US')} tasks`,
      'Command',
      '× bare Node',
      'ms',
      'Peak MiB',
      ...(backlog ? ['Backlog.md, × bare Node'] : []),
    );
    for (const each of CASES.filter(({ name }) => cases.some((word) => name.includes(word)))) {
      const { ratio, milliseconds, memory } = await measureCase(each, cwd, rounds);
      const peer =
        backlog &&
        each.peer &&
        (await againstBareNode(size > 1000 ? 1 : 3, (run) => time(backlog, each.peer(run), peerOptions).milliseconds));
      const memoryTarget = size === 10_000 && each.isSilent ? 120 : undefined;
      const target = each.targets?.[[1000, 10_000].indexOf(size)];
      printRow(
        each.name,
        judged(ratio, target, 2),
        milliseconds.toFixed(0),
        judged(memory, memoryTarget, 0),
        ...(backlog ? [peer ? peer.ratio.toFixed(0) : ''] : []),
      );
    }
  }
}

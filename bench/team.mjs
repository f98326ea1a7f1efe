// What the runner adds to a team's time: worktrees, commits, checks and landings, around agents that only sleep.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { COMMAND, judged, newFolder, printHead, printRow, usageOf } from './measure.mjs';
import { committedBoard } from './repository.mjs';

const JOBS = 8;

/** Gives the time of the last line that says `has landed`, and the runner's peak memory by then. */
async function runTeam({ cwd, env }, agentSeconds, flags) {
  const agent = `sleep ${agentSeconds}; echo done > "file-$AGBOARD_TASK"; "$0" "$1" mv "$AGBOARD_TASK" done`;
  const args = ['run', '--jobs', JOBS, '--idle-timeout', 1, ...flags, '--', 'sh', '-c', agent].map(String);
  const start = performance.now();
  const runner = spawn(process.execPath, [COMMAND, ...args, process.execPath, COMMAND], { cwd, env });
  const exited = once(runner, 'exit');
  let last;
  for await (const line of createInterface(runner.stderr)) {
    if (line.includes('has landed'))
      last = { seconds: (performance.now() - start) / 1000, peak: usageOf(runner.pid).peak };
  }
  await exited;
  return last;
}

function requireLanded({ git }, tasks) {
  const landed = Number(git('rev-list', '--count', 'HEAD')) - 1;
  if (landed !== tasks) throw new Error(`${landed} of ${tasks} tasks landed.`);
}

/** A check that takes 5 s, and counts its starts. */
function slowCheck() {
  const file = path.join(newFolder(), 'checks');
  return { command: `echo >> "${file}"; sleep 5`, count: () => fs.statSync(file).size };
}

async function benchNoCheck() {
  const [tasks, agentSeconds] = [24, 7];
  const board = committedBoard(tasks);
  const { seconds, peak } = await runTeam(board, agentSeconds, ['--land', 'auto', '--check', 'true']);
  requireLanded(board, tasks);
  const ideal = (tasks / JOBS) * agentSeconds;
  printRow(`${tasks} tasks whose agent sleeps ${agentSeconds} s, s`, judged(seconds));
  printRow(`The same, × the ideal ${ideal} s`, judged(seconds / ideal, 1.3, 2));
  printRow("The runner's peak memory, MiB", judged(peak, 200, 0));
}

async function benchQueue() {
  const [board, check] = [committedBoard(16), slowCheck()];
  const { seconds } = await runTeam(board, 2, ['--land', 'auto', '--check', check.command]);
  requireLanded(board, 16);
  printRow('16 tasks with a 2 s agent and a 5 s check, s', judged(seconds, 21));
  printRow('The checks that they took', judged(check.count(), 18, 0));
}

async function benchLand() {
  const board = committedBoard(8);
  await runTeam(board, 0, ['--check', slowCheck().command]);
  const start = performance.now();
  board.agboard('land', 1, 2, 3, 4, 5, 6, 7, 8, '--actor', 'human');
  const seconds = (performance.now() - start) / 1000;
  requireLanded(board, 8);
  printRow('`land` of 8 reviewed tasks with that check, s', judged(seconds, 12));
}

export async function benchTeam() {
  printHead(`A team of ${JOBS} jobs, from its start to the last landing`, 'Measure', 'Result (target)');
  await benchNoCheck();
  await benchQueue();
  await benchLand();
}

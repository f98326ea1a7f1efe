// What the runner adds to a team's time: worktrees, commits, checks and landings, around agents that only sleep.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { COMMAND, judged, printHead, printRow, usageOf } from './measure.mjs';
import { committedBoard } from './repository.mjs';

const [JOBS, TASKS, SLEEP_SECONDS] = [8, 24, 7];
const AGENT = `sleep ${SLEEP_SECONDS}; echo done > "file-$AGBOARD_TASK"; "$0" "$1" mv "$AGBOARD_TASK" done`;

export async function benchTeam() {
  const { cwd, env, git } = committedBoard(TASKS);
  const flags = ['--jobs', JOBS, '--land', 'auto', '--check', 'true', '--idle-timeout', 1].map(String);
  const start = performance.now();
  const runner = spawn(
    process.execPath,
    [COMMAND, 'run', ...flags, '--', 'sh', '-c', AGENT, process.execPath, COMMAND],
    { cwd, env },
  );
  const exited = once(runner, 'exit');
  let last;
  for await (const line of createInterface(runner.stderr)) {
    if (line.includes('has landed'))
      last = { seconds: (performance.now() - start) / 1000, peak: usageOf(runner.pid).peak };
  }
  await exited;
  const landed = Number(git('rev-list', '--count', 'HEAD')) - 1;
  if (landed !== TASKS) throw new Error(`${landed} of ${TASKS} tasks landed.`);

  const ideal = (TASKS / JOBS) * SLEEP_SECONDS;
  printHead(`${JOBS} jobs, ${TASKS} tasks, and an agent that sleeps ${SLEEP_SECONDS} s`, 'Measure', 'Result (target)');
  printRow('From the start to the last landing, s', judged(last.seconds));
  printRow(`The same, × the ideal ${ideal} s`, judged(last.seconds / ideal, 1.3, 2));
  printRow("The runner's peak memory, MiB", judged(last.peak, 200, 0));
}

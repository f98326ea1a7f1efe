// What the sandbox adds to a project's command: the same work, begun with and without it.
import { COMMAND, judged, median, printHead, printRow, time } from './measure.mjs';
import { committedBoard } from './repository.mjs';

export function benchSandbox({ rounds }) {
  const { cwd, env, agboard } = committedBoard(2);
  const person = ['--actor', 'human'];
  agboard('project', 'set', 'check', 'true', ...person);
  agboard('trust', '--yes', ...person);
  agboard('start', 1, '--sandbox', ...person);
  agboard('start', 2, '--no-sandbox', ...person);
  const check = (id) => time(process.execPath, [COMMAND, 'check', id], { cwd, env }).milliseconds;
  const added = median(Array.from({ length: rounds }, () => check(1) - check(2)));
  printHead('The sandbox', 'Measure', 'Result (target)');
  printRow('What it adds to `check`, with its probe, ms', judged(added, 150, 0));
}

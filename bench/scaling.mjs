// Whether ten times the tasks costs at most about ten times as much. Every task here depends on the one before.
import fs from 'node:fs';
import path from 'node:path';
import { generateBacklog, generateBoard, generatePlan } from './generate.mjs';
import { COMMAND, newFolder, printHead, printRow, timeWithMemory } from './measure.mjs';

const CASES = [
  ['progress', 'with no index', () => []],
  ['doctor', '', () => []],
  ['ls', 'as text', () => []],
  ['search', 'every task matches', () => ['coupon']],
  ['search', "only in every task's history", () => ['Looked at']],
  ['snapshot', '', () => ['--json']],
  ['epic ls', '', () => []],
  ['stats', '', () => []],
  ['export', '', () => []],
  ['claim', '', () => []],
  ['edit', 'checking the whole chain for a cycle', (size) => [size + 1, '--depends-on', size]],
  ['archive', 'all Done tasks', () => ['--done-before', '2030-01-01', '--actor', 'human']],
];

function measureAll(size) {
  const cwd = generateBoard(newFolder(), size, { isChain: true });
  fs.mkdirSync(path.join(cwd, `.agboard/tasks/${size + 1}`));
  fs.writeFileSync(path.join(cwd, `.agboard/tasks/${size + 1}/TASK.md`), '# The end of the chain\n');
  const results = CASES.map(([name, , args]) => timeWithMemory([COMMAND, ...name.split(' '), ...args(size)], { cwd }));
  const sources = [generateBacklog(newFolder(), size, { isChain: true }), generatePlan(newFolder(), size)];
  return [...results, ...sources.map((source) => timeWithMemory([COMMAND, 'import', source], { cwd: newFolder() }))];
}

export function benchScaling() {
  const [small, large] = [1000, 10_000].map(measureAll);
  printHead('Ten times the tasks, in one chain', 'Command', 'ms at 1,000', 'ms at 10,000', '× time', '× memory');
  [...CASES, ['import', 'from Backlog.md'], ['import', 'from a spec-kit plan']].forEach(([name, note], at) => {
    const growth = (key) => (large[at][key] / small[at][key]).toFixed(1);
    const label = `\`${name}\`${note && `, ${note}`}`;
    printRow(
      label,
      small[at].milliseconds.toFixed(0),
      large[at].milliseconds.toFixed(0),
      growth('milliseconds'),
      growth('memory'),
    );
  });
}

// How many of a repository's commits would raise a concern, each taken as one task's work.
// node bench/concerns.mjs [REPOSITORY] [CHECK] [--list]
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'rolldown';
import { median, newFolder, printHead, printRow } from './measure.mjs';

const { values, positionals } = parseArgs({ options: { list: { type: 'boolean' } }, allowPositionals: true });
const [folder = '.', check = 'npm test'] = positionals;

const file = path.join(newFolder(), 'find.mjs');
const input = path.join(import.meta.dirname, '../source/operations/concerns/find.ts');
await build({ input, platform: 'node', output: { file } });
const { findConcerns } = await import(file);

const log = ['log', '--no-merges', '--min-parents=1', '--max-count=1000', '--format=%h %s'];
const commits = execFileSync('git', log, { cwd: folder, encoding: 'utf8' }).trim().split('\n');
const [raised, times] = [[], []];
for (const line of commits) {
  const [commit] = line.split(' ');
  const start = performance.now();
  const concerns = await findConcerns({ folder, base: `${commit}^`, tree: commit, check });
  times.push(performance.now() - start);
  if (concerns.length === 0) continue;
  raised.push(new Set(concerns.map(({ kind }) => kind)));
  if (values.list) console.log([line, ...concerns.map((each) => Object.values(each).join(' '))].join('\n  '));
}

const kinds = ['tests', 'check', 'instructions', 'secret', 'junk', 'empty'];
printHead('Commits that raise a concern', 'Commits', 'Any', ...kinds, 'Median ms', 'Slowest ms');
printRow(
  commits.length,
  `${raised.length} (${Math.round((100 * raised.length) / commits.length)}%)`,
  ...kinds.map((kind) => raised.filter((each) => each.has(kind)).length),
  ...[median(times), Math.max(...times)].map(Math.round),
);

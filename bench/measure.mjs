import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const COMMAND = path.resolve('dist/agboard.cjs');
export const SCRATCH = fs.mkdtempSync(path.join(os.tmpdir(), 'agboard-bench-'));
process.on('exit', () => fs.rmSync(SCRATCH, { recursive: true, force: true }));

/** Empty, but for a scratch place for the list of known boards. */
export const ENVIRONMENT = { AGBOARD_HOME: path.join(SCRATCH, 'home') };

export const newFolder = () => fs.mkdtempSync(path.join(SCRATCH, 'project-'));

export function percentile(values, share) {
  return values.toSorted((left, right) => left - right)[Math.ceil(values.length * share) - 1];
}

export const median = (values) => percentile(values, 0.5);

/** Shows whether a figure drifts during a run. */
export const medianOfEachFifth = (values) =>
  [0, 1, 2, 3, 4].map((part) => median(values.slice((part * values.length) / 5, ((part + 1) * values.length) / 5)));

/** Runs a whole process, which must succeed. */
export function time(file, args, options = {}) {
  const start = performance.now();
  const result = spawnSync(file, args.map(String), { env: ENVIRONMENT, maxBuffer: 2 ** 30, input: '', ...options });
  const milliseconds = performance.now() - start;
  if (result.status !== 0) throw new Error(`${args.join(' ')} failed: ${result.error ?? result.stderr}`);
  return { milliseconds, stdout: result.stdout, stderr: result.stderr };
}

export const bareNode = () => time(process.execPath, ['-e', '0']).milliseconds;

/** Alternates `run`, which gives milliseconds, with bare Node, so that a change in the machine's load hits both. */
export async function againstBareNode(rounds, run) {
  const samples = [];
  for (let round = 0; round < rounds; round++) {
    const own = await run(round);
    samples.push({ own, ratio: own / bareNode() });
  }
  return { ratio: median(samples.map(({ ratio }) => ratio)), milliseconds: median(samples.map(({ own }) => own)) };
}

const REPORTER = path.join(SCRATCH, 'report-memory.cjs');
fs.writeFileSync(
  REPORTER,
  "process.on('exit', () => require('fs').writeSync(2, ' ' + process.resourceUsage().maxRSS));",
);

/** Also gives the peak memory in MiB, at the cost of a little time. */
export function timeWithMemory(args, options) {
  const { milliseconds, stderr } = time(process.execPath, ['--require', REPORTER, ...args], options);
  return { milliseconds, memory: Math.round(Number(String(stderr).split(' ').at(-1)) / 1024) };
}

/** A running process's memory in MiB and processor time in seconds. Linux only. */
export function usageOf(pid) {
  const status = fs.readFileSync(`/proc/${pid}/status`, 'utf8');
  const mebibytes = (key) => Math.round(Number(new RegExp(`${key}:\\s*(\\d+)`).exec(status)[1]) / 1024);
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return {
    memory: mebibytes('VmRSS'),
    peak: mebibytes('VmHWM'),
    seconds: (Number(fields[11]) + Number(fields[12])) / 100,
  };
}

/** A figure beside its target, marked if it misses. */
export function judged(value, target, digits = 1) {
  if (target === undefined) return value.toFixed(digits);
  return `${value.toFixed(digits)} (${value <= target ? '≤' : 'MISSES'} ${target})`;
}

export function printRow(...cells) {
  console.log(`| ${cells.join(' | ')} |`);
}

export function printHead(title, ...cells) {
  console.log(`\n## ${title}\n`);
  printRow(...cells);
  printRow(...cells.map(() => '---'));
}

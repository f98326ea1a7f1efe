import fs from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';
import { expect, vi } from 'vitest';
import { showTask } from '../../source/operations/reading/show.ts';
import { boardProject, COMMAND, scratchFolder } from '../helpers/project.ts';

export const SCRIPTED_AGENT = path.join(import.meta.dirname, 'scripted-agent.mjs');
export const AGENT = ['--', process.execPath, SCRIPTED_AGENT];

export const until = (check) => vi.waitFor(check, { timeout: 50_000, interval: 50 });

/** A process that has ended but that nobody has reaped still takes signals, so ask for its state. */
export function isAlive(pid) {
  if (process.platform !== 'linux') return execaSync('ps', ['-p', String(pid)], { reject: false }).exitCode === 0;
  try {
    return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** A board with `count` tasks, and runners whose agent follows `plan`. */
export function scriptedProject(count, plan = {}) {
  const project = boardProject();
  for (let id = 1; id <= count; id++) project.writeTask(id);
  const log = path.join(scratchFolder(), 'starts');
  fs.writeFileSync(log, '');
  project.env.SCRIPT = JSON.stringify({ plan, log, command: COMMAND });
  const start = (args, options) => project.run(['run', '--json', ...args], options);
  return {
    ...project,
    start,
    /** The report of a runner that must succeed. */
    async work(args, options) {
      const { stdout, stderr, exitCode } = await start(args, options);
      expect(exitCode, stderr).toBe(0);
      const report = JSON.parse(stdout);
      return { ...report, stderr, outcomes: report.tries.map(({ taskId, outcome }) => `${taskId} ${outcome}`) };
    },
    starts: () =>
      fs
        .readFileSync(log, 'utf8')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
    task: (id) => showTask(project.root, id),
  };
}

// A repository with a board, and a shell script for an agent.
import fs from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';
import { expect, inject, vi } from 'vitest';
import { addTask } from '../../source/operations/tasks/content.ts';
import { startTask } from '../../source/operations/team/start.ts';
import { allRecords } from '../../source/store/work/records.ts';
import { changeSandboxChoice } from '../../source/store/work/sandbox.ts';
import { COMMAND, PERSON, scratchFolder, sessionOf, writeFile } from './project.ts';
import { newRepository } from './repositories.ts';

export const until = (check) => vi.waitFor(check, { timeout: 50_000, interval: 50 });

/** Gives a function for what the process has written to stderr so far. */
export function listenTo({ stderr }) {
  let said = '';
  stderr.on('data', (text) => (said += text));
  return () => said;
}

/** As a power cut would. Each is stopped first, so that none starts another meanwhile. */
export function killWithChildren(pid) {
  const family = new Set([pid]);
  const signalAll = (signal) => execaSync('sh', ['-c', `kill ${signal} ${[...family].join(' ')}`], { reject: false });
  for (let known = 0; known < family.size; ) {
    known = family.size;
    signalAll('-STOP');
    for (const row of execaSync('ps', ['-A', '-o', 'pid=,ppid='], { lines: true }).stdout) {
      const [child, parent] = row.trim().split(/\s+/).map(Number);
      if (family.has(parent)) family.add(child);
    }
  }
  signalAll('-KILL');
}

/** What an agent does on a start for which the test gave it no step. */
export const WRITE_AND_FINISH = 'echo "$AGBOARD_TASK" > "file-$AGBOARD_TASK"; finish';
export const HANG = 'sleep 600 & echo $! $$ > "$NOTES/pids-$AGBOARD_TASK"; wait';

// Each start keeps its prompt, and runs the step with its number.
const AGENT = `finish() { agboard mv "$AGBOARD_TASK" done > /dev/null; }
start=1; while [ -e "$NOTES/prompt-$AGBOARD_TASK-$start" ]; do start=$((start + 1)); done
cat > "$NOTES/prompt-$AGBOARD_TASK-$start"
if [ -e "$NOTES/step-$AGBOARD_TASK-$start" ]; then . "$NOTES/step-$AGBOARD_TASK-$start"; else . "$NOTES/step"; fi`;

/** `tasks` are titles, or what `addTask` takes. The board is committed, with `code.txt` and `files`. */
export async function teamProject(tasks = [], { files = {}, subfolder = '' } = {}) {
  const project = await newRepository({ subfolder });
  for (const task of tasks) await addTask(project.session, typeof task === 'string' ? { title: task } : task);
  for (const [file, content] of Object.entries(files)) writeFile(path.join(project.top, file), content);
  project.save('Begin');
  return teamIn(project);
}

export async function teamIn(project) {
  const notes = scratchFolder();
  fs.writeFileSync(path.join(notes, 'agboard'), `#!/bin/sh\nexec "${process.execPath}" "${COMMAND}" "$@"\n`, {
    mode: 0o755,
  });
  fs.writeFileSync(path.join(notes, 'agent'), AGENT);
  fs.writeFileSync(path.join(notes, 'step'), WRITE_AND_FINISH);
  // Operations that a test calls itself must find the same records as the command.
  Object.assign(project.env, {
    AGBOARD_HOME: process.env.AGBOARD_HOME,
    NOTES: notes,
    PATH: `${notes}${path.delimiter}${process.env.PATH}`,
  });
  if (!inject('hasSandbox')) await changeSandboxChoice(project.root, (choice) => ({ ...choice, offAt: 1 }));
  const agent = ['--', 'sh', path.join(notes, 'agent')];
  const note = (name) => fs.readFileSync(path.join(notes, name), 'utf8');

  const team = {
    ...project,
    notes,
    note,
    agent,
    person: { ...project.session, mayApprove: true },
    agentSession: sessionOf(project, 'ai', 'builder'),
    /** Shell lines for the task's first start, second start and so on. */
    steps: (id, ...steps) =>
      steps.forEach((step, index) => void fs.writeFileSync(path.join(notes, `step-${id}-${index + 1}`), step)),
    everyStep: (step) => fs.writeFileSync(path.join(notes, 'step'), step),
    prompt: (id, start = 1) => note(`prompt-${id}-${start}`),
    /** A runner that goes on until it is stopped. `--jobs 1` unless the flags say otherwise. */
    runner: (flags = [], options = {}) =>
      project.run(['run', '--json', ...(flags.includes('--jobs') ? [] : ['--jobs', 1]), ...flags, ...agent], options),
    /** The report of a runner that works until nothing is left to do. */
    async work(flags = [], options = {}) {
      const { stdout, stderr, exitCode } = await team.runner(
        flags.includes('--once') ? flags : ['--idle-timeout', 1, ...flags],
        options,
      );
      expect(exitCode, stderr).toBe(0);
      const report = JSON.parse(stdout);
      return { ...report, stderr, outcomes: report.tries.map(({ taskId, outcome }) => `${taskId} ${outcome}`) };
    },
    asPerson: (...args) => project.json(...args, ...PERSON),
    /** Starts the task by hand, writes the files, and gives its worktree. */
    async start(id, changes = {}, request = {}) {
      const { worktree } = await startTask(project.session, id, { folder: project.folder, ...request });
      for (const [file, content] of Object.entries(changes)) writeFile(path.join(worktree, file), content);
      return worktree;
    },
    /** Commits files on the checked-out branch, and not the board. */
    commit(changes, message = 'By the person') {
      for (const [file, content] of Object.entries(changes)) writeFile(path.join(project.top, file), content);
      project.git('add', '--', ...Object.keys(changes));
      project.git('commit', '-qm', message, '--', ...Object.keys(changes));
    },
    hook: (name, script, folder = '.git/hooks') => {
      writeFile(path.join(project.top, folder, name), `#!/bin/sh\n${script}\n`);
      fs.chmodSync(path.join(project.top, folder, name), 0o755);
    },
    file: (file) => fs.readFileSync(path.join(project.top, file), 'utf8'),
    subjects: (branch = 'main') => project.git('log', '--format=%s', branch).split('\n'),
    filesOf: (commit) => project.git('diff-tree', '-r', '--name-only', '--no-commit-id', commit).split('\n'),
    records: () => allRecords(project.root),
    /** The agent that ran HANG, and its child, once they are there. */
    hanging: (id) =>
      until(() =>
        /^(\d+) (\d+)\n/
          .exec(note(`pids-${id}`))
          .slice(1)
          .map(Number),
      ),
    expectNothingLeft() {
      expect(project.git('worktree', 'list', '--porcelain').match(/^worktree /gm)).toHaveLength(1);
      expect(project.git('branch', '--list', 'agboard/*')).toBe('');
      expect(team.records()).toEqual([]);
    },
  };
  return team;
}

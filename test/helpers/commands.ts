// What the tests of the commands share.
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { COMMAND, scratchFolder } from './project.ts';
import { openTerminal } from './terminal.mjs';

/** One code point, two UTF-16 units and four bytes. */
export const WIDE = '𠮷';
export const TIME = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/);
export const EARLIER = '2026-01-02T03:04:05Z';
export const BROKEN_TASK = '---\ntitle: api: retry\n---\n';
export const GUIDE_CARD = { onboardingSample: { runId: 'first-run', ordinal: 1 } };

export const QUESTION = {
  question: 'Keep the old orders?',
  choices: [
    { id: 'drop', label: 'Drop them' },
    { id: 'keep', label: 'Keep and migrate them' },
  ],
};

/** The keys of a task that waits for an answer. */
export const asking = (question = QUESTION.question) => ({
  agentStatus: 'pending',
  pendingRequestId: 'request-1',
  pendingRequest: { ...QUESTION, question, askedAt: EARLIER },
});

/** One condition for each flag, which says whether it is met. */
export const conditions = (...flags) =>
  flags.map((done, index) => ({ id: `AC-${index + 1}`, text: `Condition ${index + 1}`, done }));

export const ids = (items) => items.map((item) => item.id);

export function writeTasks(project, tasks) {
  for (const [id, fields] of Object.entries(tasks)) project.writeTask(id, fields);
  return project;
}

/** The content of every file of the board, without this machine's own state. */
export function boardFiles(root) {
  return Object.fromEntries(
    fs
      .readdirSync(root, { recursive: true })
      .filter((file) => !file.startsWith('.local') && fs.statSync(path.join(root, file)).isFile())
      .map((file) => [file, fs.readFileSync(path.join(root, file), 'latin1')]),
  );
}

/** Runs the command lines at once. Each must fail with the code and exit code, and no byte may change. */
export async function expectRefused(project, code, exitCode, ...commandLines) {
  const before = boardFiles(project.root);
  const errors = await Promise.all(commandLines.map((args) => project.error(...args)));
  const sentence = expect.stringMatching(/\S/);
  for (const [index, error] of errors.entries()) {
    const label = commandLines[index].join(' ').slice(0, 300);
    expect(error, label).toEqual({ code, exitCode, message: sentence, reason: sentence });
  }
  expect(boardFiles(project.root)).toEqual(before);
  return errors;
}

/** The JSON that a finished command printed, or its error, with the exit code. */
export function outcomeOf({ stdout, stderr, exitCode }) {
  return { ...(stdout ? JSON.parse(stdout) : JSON.parse(stderr).error), exitCode };
}

/**
 * Starts a command and returns once it is waiting. It is ended before a watcher's periodic look,
 * so that only a file event or its own deadline can give it a result. A deaf one gets no file events.
 */
export async function startWaiting(project, args, { isDeaf = false } = {}) {
  const mark = path.join(scratchFolder(), 'watching');
  const env = {
    NODE_OPTIONS: `--require ${JSON.stringify(path.join(import.meta.dirname, 'announce-watching.cjs'))}`,
    WATCHING_MARK: mark,
    WATCHING_IS_DEAF: isDeaf ? '1' : '',
  };
  const child = project.run(args, { env, timeout: 29_000 });
  await expect.poll(() => fs.existsSync(mark), { timeout: 25_000, interval: 20 }).toBe(true);
  return { child, outcome: () => child.then(outcomeOf) };
}

/** The command on a terminal. Node allows no colour where CI is set, so it is unset. */
export function onTerminal(project, args, env = {}) {
  const terminal = openTerminal('env', ['-u', 'CI', process.execPath, COMMAND, ...args.map(String)], {
    cwd: project.folder,
    env: { ...project.env, ...env },
    columns: 200,
    rows: 80,
  });
  onTestFinished(() => terminal.close());
  return terminal;
}

// One start of an agent: its processes, its time limit, and what its driver asks of the runner.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentEvent, Assignment, DriverHost, DriverResult, PermissionAnswer } from '../clients/driver.ts';
import { GUARDED_PATHS } from '../clients/index.ts';
import { formatTime } from '../model/time.ts';
import { askQuestion } from '../operations/tasks/decisions.ts';
import type { HeldWork } from '../operations/work/held-work.ts';
import { type GuardedProcess, startGuarded } from '../processes/guarded.ts';
import { safeLine } from '../text/escape.ts';
import { shorten } from '../text/length.ts';
import { printedText } from '../text/printed.ts';
import { promptFor } from './briefing.ts';
import { commandDriver } from './command-driver.ts';
import type { Job } from './job.ts';
import { requireProgram } from './program.ts';
import type { RunState } from './run-state.ts';

/** `holds` is the lock that the agent's processes keep held, even if the runner is killed. */
export type Stage = { folder: string; holds: number | undefined; work?: HeldWork; resume?: Assignment['resume'] };

const LAST_OUTPUT_LENGTH = 2000;
const ACTIVITY_LENGTH = 200;
const LAST_RESULT_MS = 1000;
const CLOCK_MS = 100;

function noteEvent(job: Job, work: HeldWork | undefined, event: AgentEvent): void {
  if (event.kind === 'usage') job.row.usage = event.usage;
  else if (event.kind === 'conversation') job.conversationId = event.id;
  else {
    const isWholeOutput = event.kind === 'output' && !event.isPartial;
    const text = event.kind === 'tool' ? `${event.tool}: ${event.text}` : `${event.text}${isWholeOutput ? '\n' : ''}`;
    work?.log('agent', event.kind, text);
    job.row.lastOutputAt = formatTime();
    job.lastOutput = `${job.lastOutput}${text.slice(-LAST_OUTPUT_LENGTH)}${event.kind === 'output' ? '' : '\n'}`.slice(
      -LAST_OUTPUT_LENGTH,
    );
    const step =
      event.kind === 'tool' ? text : event.kind === 'output' && event.isPartial && text.trimEnd().split('\n').at(-1);
    if (step) job.row.activity = safeLine(printedText(shorten(step, ACTIVITY_LENGTH)));
  }
}

/** One request at a time, since the person sees one for each agent. */
function permissionAsker(run: RunState, job: Job, signal: AbortSignal): DriverHost['askPermission'] {
  const denial = { isAllowed: false, reason: 'The agent is being stopped.' };
  const ask = async ({ tool, text }: { tool: string; text: string }): Promise<PermissionAnswer> => {
    if (run.alwaysAllowed.has(`${tool}\0${text}`)) return { isAllowed: true };
    if (signal.aborted) return denial;
    const request = { id: randomBytes(4).toString('hex'), tool, text };
    const answer = await new Promise<PermissionAnswer>((resolve) => {
      job.row.permission = request;
      job.answerPermission = resolve;
      signal.addEventListener('abort', () => resolve(denial));
      run.options.onEvent({ kind: 'permission', taskId: job.key.taskId, request });
    });
    job.row.permission = null;
    return answer;
  };
  let turn: Promise<unknown> = Promise.resolve();
  return (request) => {
    const answer = turn.then(() => ask(request));
    turn = answer;
    return answer;
  };
}

/** Waiting for the person's permission doesn't count. Gives the function that stops the clock. */
function startClock(job: Job, seconds: number | undefined, onLate: () => void): () => void {
  if (seconds === undefined) return () => {};
  let left = seconds * 1000;
  let last = performance.now();
  const timer = setInterval(() => {
    if (!job.row.permission) left -= performance.now() - last;
    last = performance.now();
    if (left <= 0) onLate();
  }, CLOCK_MS);
  return () => clearInterval(timer);
}

function variablesFor({ session, key }: Job, promptFile: string, work: HeldWork | undefined): Record<string, string> {
  return {
    AGBOARD_PROMPT_FILE: promptFile,
    AGBOARD_TASK: String(key.taskId),
    AGBOARD_AGENT: session.actor.name,
    AGBOARD_ACTOR: 'ai',
    AGBOARD_BOARD: session.root,
    ...(work && { ...work.variables, AGBOARD_WORKTREE: work.record.worktree }),
  };
}

async function drive(
  run: RunState,
  job: Job,
  { folder, holds, work }: Stage,
  assignment: Assignment,
): Promise<DriverResult> {
  const { taskTimeoutSeconds, output } = run.options;
  const driver = (work && (await job.client?.loadDriver?.())) || commandDriver(job.client);
  const own = new AbortController();
  const signal = AbortSignal.any([job.signal, own.signal]);
  const processes: GuardedProcess[] = [];
  const report = (event: AgentEvent): void => noteEvent(job, work, event);
  const host: DriverHost = {
    async start(file, args, more) {
      signal.throwIfAborted();
      const env = { ...variablesFor(job, assignment.promptFile, work), ...more };
      const options = { folder, env, holds, output: work ? undefined : output };
      const agent = await startGuarded(requireProgram(file, run.options.folder), args, options);
      processes.push(agent);
      job.row.pid = agent.pid;
      agent.stderr?.setEncoding('utf8').on('data', (text: string) => report({ kind: 'output', text, isPartial: true }));
      return { ...agent, stdout: agent.stdout ?? Readable.from([]) };
    },
    report,
    askPermission: permissionAsker(run, job, signal),
    askQuestion: async (question) =>
      void (await run.patiently(() => askQuestion(job.session, job.key.taskId, question))),
    onComment(deliver) {
      job.onComment = deliver;
    },
    signal,
  };

  const startedAt = Date.now();
  let isLate = false;
  const stopClock = startClock(job, taskTimeoutSeconds, () => {
    isLate = true;
    own.abort();
  });
  const stopped = { ending: 'was stopped', isCleanExit: false };
  const givenUp = once(signal, 'abort').then(() => sleep(LAST_RESULT_MS, stopped, { ref: false }));
  try {
    const result = signal.aborted ? stopped : await Promise.race([driver.drive(assignment, host), givenUp]);
    return isLate ? { ending: `was stopped at its limit of ${taskTimeoutSeconds} s`, isCleanExit: false } : result;
  } catch (error) {
    if (signal.aborted) return stopped;
    throw error;
  } finally {
    stopClock();
    job.agentSeconds = Math.round((Date.now() - startedAt) / 1000);
    own.abort();
    job.onComment = undefined;
    await Promise.all(processes.map(({ end }) => end()));
    Object.assign(job.row, { pid: null, activity: null });
  }
}

/** Returns when the agent and everything that it started have ended. */
export async function runAgent(run: RunState, job: Job, stage: Stage): Promise<DriverResult> {
  const { folder, work, resume } = stage;
  job.row.phase = 'working';
  const briefing = await promptFor(run, job, folder);
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'agboard-run-'));
  try {
    const promptFile = path.join(scratch, 'prompt.md');
    fs.writeFileSync(promptFile, briefing.prompt);
    const places = { folder, worktree: work?.record.worktree ?? folder, writableFolders: [job.session.root] };
    return await drive(run, job, stage, {
      taskId: job.key.taskId,
      ...places,
      guardedPaths: GUARDED_PATHS,
      ...briefing,
      promptFile,
      words: run.options.words,
      resume,
    });
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

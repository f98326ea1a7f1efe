// One start of an agent: its processes, its time limit, and what its driver asks of the runner.
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentEvent, Assignment, DriverHost, DriverResult } from '../../clients/driver.ts';
import { GUARDED_PATHS } from '../../clients/index.ts';
import { formatTime } from '../../model/time.ts';
import { askQuestion } from '../../operations/tasks/decisions.ts';
import type { HeldWork } from '../../operations/work/held-work.ts';
import { type GuardedProcess, startGuarded } from '../../processes/guarded.ts';
import { safeLine } from '../../text/escape.ts';
import { shorten } from '../../text/length.ts';
import { printedText } from '../../text/printed.ts';
import { requireProgram } from '../program.ts';
import type { RunState } from '../run-state.ts';
import { promptFor } from './briefing.ts';
import { commandDriver } from './command-driver.ts';
import type { Job } from './job.ts';
import { permissionAsker } from './permissions.ts';

export type Stage = Pick<Assignment, 'folder' | 'resume' | 'budgetUsd'> & {
  /** The lock that the agent's processes keep held, even if the runner is killed. */
  holds: number | undefined;
  work?: HeldWork;
  onConversation?: (id: string) => void;
};

const LAST_OUTPUT_LENGTH = 2000;
const ACTIVITY_LENGTH = 200;
const LAST_RESULT_MS = 1000;
const CLOCK_MS = 100;

function noteEvent(job: Job, { work, onConversation }: Stage, event: AgentEvent): void {
  if (event.kind === 'usage') job.row.usage = event.usage;
  else if (event.kind === 'conversation') onConversation?.(event.id);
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

async function drive(run: RunState, job: Job, stage: Stage, assignment: Assignment): Promise<DriverResult> {
  const { folder, holds, work, budgetUsd = Number.POSITIVE_INFINITY } = stage;
  const { taskTimeoutSeconds, output } = run.options;
  const ownDriver = work && (await job.client?.loadDriver());
  const driver = ownDriver ?? commandDriver(job.client);
  const own = new AbortController();
  const signal = AbortSignal.any([job.signal, own.signal]);
  const processes: GuardedProcess[] = [];
  const report = (event: AgentEvent): void => {
    noteEvent(job, stage, event);
    if (event.kind !== 'usage') return;
    run.budget.note(job.row, event.usage);
    if ((event.usage.costUsd ?? 0) >= budgetUsd) own.abort();
  };
  const host: DriverHost = {
    async start(file, args, more) {
      signal.throwIfAborted();
      // A driver passes on the person's comments, so the hook must not tell them a second time.
      const env = { ...variablesFor(job, assignment.promptFile, work), AGBOARD_STEERED: ownDriver && '1', ...more };
      const options = { folder, env, holds, output: work ? undefined : output };
      const agent = await startGuarded(requireProgram(file, run.options.folder), args, options);
      processes.push(agent);
      job.row.pid = agent.pid;
      agent.stderr?.setEncoding('utf8').on('data', (text: string) => report({ kind: 'output', text, isPartial: true }));
      return { ...agent, stdout: agent.stdout ?? Readable.from([]) };
    },
    report,
    askPermission: permissionAsker(run, job, signal, (text) => work?.log('runner', 'message', text)),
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
  const { folder, work, resume, budgetUsd } = stage;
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
      budgetUsd,
    });
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

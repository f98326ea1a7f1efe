// One start of an agent: its processes, its time limit, and what its driver asks of the runner.
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunnableClient } from '../../clients/client.ts';
import type {
  AgentEvent,
  Assignment,
  Driver,
  DriverHost,
  DriverResult,
  PermissionAnswer,
} from '../../clients/driver.ts';
import { nudgeMessage } from '../../clients/driving/messages.ts';
import { NO_USAGE } from '../../clients/driving/usage.ts';
import { GUARDED_PATHS } from '../../clients/index.ts';
import { launchOf } from '../../clients/launch.ts';
import { LIMITS } from '../../model/limits.ts';
import { isModelName } from '../../model/team/agent-choice.ts';
import { addUsage } from '../../model/team/usage.ts';
import type { LogEntry, Usage } from '../../model/team/work.ts';
import { formatTime } from '../../model/time.ts';
import { agentSandbox, mainCheckoutOf } from '../../operations/sandbox/agent.ts';
import { isSandboxed } from '../../operations/sandbox/choice.ts';
import { serveAgent } from '../../operations/sandbox/serve-agent.ts';
import type { TaskKey } from '../../operations/workspace/by-uid.ts';
import { type GuardedProcess, startGuarded } from '../../processes/guarded.ts';
import { safeLine } from '../../text/escape.ts';
import { shorten } from '../../text/length.ts';
import { printedText } from '../../text/printed.ts';
import { requireProgram } from '../program.ts';
import type { RunState } from '../run-state.ts';
import type { LiveAgent } from './job.ts';
import { permissionAsker } from './permissions.ts';

/** For an agent with no protocol: it gets its input, and gives an exit code. If it may only read, its stdout is its result. */
function commandDriver(client: RunnableClient | null): Driver {
  return {
    reportsCost: false,
    reportsTokens: false,
    async drive(assignment, host) {
      const { file, args, input } = await launchOf(client, assignment.words, assignment);
      const agent = await host.start(file, args);
      let result = '';
      agent.stdout.setEncoding('utf8').on('data', (text: string) => {
        if (assignment.access === 'write') host.report({ kind: 'output', text, isPartial: true });
        else if (result.length <= LIMITS.fileBytes) result += text;
      });
      agent.stdin.end(input);
      host.signal.addEventListener('abort', agent.end);
      const exit = await agent.exited;
      if (result) host.report({ kind: 'message', text: result });
      return exit;
    },
  };
}

export type AgentOrder = Pick<
  Assignment,
  'role' | 'access' | 'folder' | 'prompt' | 'hasAgentsMd' | 'resume' | 'budgetUsd' | 'resultSchema'
> & {
  run: RunState;
  agent: LiveAgent;
  /** With one, the agent is steered through its client's driver. Without, it is a plain command that prints for itself. */
  worktree?: string | undefined;
  /** The repository that `worktree` is a copy of, if it is one. */
  original?: string;
  /** In place of the run's own words after `--`. */
  words?: string[] | undefined;
  /** The task, if its commands are confined. A client's own are then too, and the runner runs its checks for it. */
  confinedWork?: TaskKey | undefined;
  /** Added to those that every agent gets. */
  variables?: Record<string, string>;
  /** The descriptor of a lock that the agent's processes keep held, even if the runner is killed. */
  holds: number | undefined;
  log?: (source: LogEntry['source'], kind: LogEntry['kind'], text: string) => void;
  onConversation?: (id: string) => void;
  askQuestion: DriverHost['askQuestion'];
  /** Without this, the end of the agent's turn is the end of its work. */
  isUnfinished?: DriverHost['isUnfinished'];
};

export type AgentResult = DriverResult & {
  /** The last thing that the agent said. A plain command that works a task says nothing: it only prints. */
  lastMessage: string | undefined;
  /** Of this start alone. The agent's row adds up all the starts of its job. */
  usage: Usage;
  /** The runner ended it: for a signal, its time limit or its budget. */
  isStopped: boolean;
};

const ONLY_READS: PermissionAnswer = {
  isAllowed: false,
  reason: 'You may only read. Your last message is your result.',
};

const LAST_OUTPUT_LENGTH = 2000;
const ACTIVITY_LENGTH = 200;
const LAST_RESULT_MS = 1000;
const CLOCK_MS = 100;

function noteEvent({ agent, log, onConversation }: AgentOrder, event: Exclude<AgentEvent, { kind: 'usage' }>): void {
  if (event.kind === 'conversation') {
    if (event.model && isModelName(event.model)) agent.row.model ??= event.model;
    onConversation?.(event.id);
  } else {
    const isWholeOutput = event.kind === 'output' && !event.isPartial;
    const text = event.kind === 'tool' ? `${event.tool}: ${event.text}` : `${event.text}${isWholeOutput ? '\n' : ''}`;
    log?.('agent', event.kind, text);
    agent.row.lastOutputAt = formatTime();
    agent.lastOutput =
      `${agent.lastOutput}${text.slice(-LAST_OUTPUT_LENGTH)}${event.kind === 'output' ? '' : '\n'}`.slice(
        -LAST_OUTPUT_LENGTH,
      );
    const step =
      event.kind === 'tool' ? text : event.kind === 'output' && event.isPartial && text.trimEnd().split('\n').at(-1);
    if (step) agent.row.activity = safeLine(printedText(shorten(step, ACTIVITY_LENGTH)));
  }
}

/** Waiting for the person's permission doesn't count. Gives the function that stops the clock. */
function startClock(agent: LiveAgent, seconds: number | undefined, onLate: () => void): () => void {
  if (seconds === undefined) return () => {};
  let left = seconds * 1000;
  let last = performance.now();
  const timer = setInterval(() => {
    if (!agent.row.permission) left -= performance.now() - last;
    last = performance.now();
    if (left <= 0) onLate();
  }, CLOCK_MS);
  return () => clearInterval(timer);
}

function variablesFor(
  { run, agent, role, worktree, variables }: AgentOrder,
  promptFile: string,
): Record<string, string> {
  return {
    AGBOARD_PROMPT_FILE: promptFile,
    AGBOARD_TASK: String(agent.row.taskId),
    AGBOARD_AGENT: agent.row.name,
    AGBOARD_ACTOR: 'ai',
    AGBOARD_ROLE: role,
    AGBOARD_BOARD: run.session.root,
    ...(worktree && { AGBOARD_WORKTREE: worktree }),
    ...variables,
  };
}

async function drive(order: AgentOrder, assignment: Assignment): Promise<AgentResult> {
  const { run, agent, folder, holds, worktree, log, budgetUsd = Number.POSITIVE_INFINITY } = order;
  const { taskTimeoutSeconds, output } = run.options;
  const ownDriver = worktree ? await agent.client?.loadDriver() : undefined;
  const driver = ownDriver ?? commandDriver(agent.client);
  const own = new AbortController();
  const signal = AbortSignal.any([agent.signal, own.signal]);
  const usedEarlier = agent.row.usage;
  let usage = NO_USAGE;
  const processes: GuardedProcess[] = [];
  let lastMessage: string | undefined;
  let isNudged = false;
  const report = (event: AgentEvent): void => {
    if (event.kind === 'message') lastMessage = event.text;
    if (event.kind !== 'usage') return void noteEvent(order, event);
    usage = event.usage;
    agent.row.usage = addUsage([usedEarlier, usage]);
    run.budget.note(agent.row, agent.row.usage);
    if ((usage.costUsd ?? 0) >= budgetUsd) own.abort();
  };
  const host: DriverHost = {
    async start(file, args, more) {
      signal.throwIfAborted();
      // A driver passes on the person's comments, so the hook must not tell them a second time.
      const env = { ...variablesFor(order, assignment.promptFile), AGBOARD_STEERED: ownDriver && '1', ...more };
      const options = {
        folder,
        env,
        holds,
        mark: `AGBOARD_PROMPT_FILE=${assignment.promptFile}`,
        output: worktree ? undefined : output,
      };
      const child = await startGuarded(requireProgram(file, run.options.folder), args, options);
      processes.push(child);
      agent.row.pid = child.pid;
      child.stderr?.setEncoding('utf8').on('data', (text: string) => report({ kind: 'output', text, isPartial: true }));
      return { ...child, stdout: child.stdout ?? Readable.from([]) };
    },
    report,
    askPermission:
      order.access === 'read'
        ? async () => ONLY_READS
        : permissionAsker(run, agent, signal, (text) => log?.('runner', 'message', text)),
    askQuestion: order.askQuestion,
    isUnfinished: async () => (await order.isUnfinished?.().catch(() => false)) ?? false,
    async nudge() {
      if (isNudged || !(await host.isUnfinished())) return undefined;
      isNudged = true;
      log?.('runner', 'message', 'The turn has ended with the task unfinished. The agent is told so.');
      return nudgeMessage(assignment.taskId);
    },
    notice: (message) => run.tellOnce(message),
    onComment(deliver) {
      agent.onComment = deliver;
    },
    signal,
  };

  const startedAt = Date.now();
  let isLate = false;
  const stopClock = startClock(agent, taskTimeoutSeconds, () => {
    isLate = true;
    own.abort();
  });
  const stopped = { ending: 'was stopped', isCleanExit: false };
  const givenUp = once(signal, 'abort').then(() => sleep(LAST_RESULT_MS, stopped, { ref: false }));
  try {
    const result = signal.aborted ? stopped : await Promise.race([driver.drive(assignment, host), givenUp]);
    const late = { ending: `was stopped at its limit of ${taskTimeoutSeconds} s`, isCleanExit: false };
    return { ...(isLate ? late : result), lastMessage, usage, isStopped: signal.aborted };
  } catch (error) {
    if (signal.aborted) return { ...stopped, lastMessage, usage, isStopped: true };
    throw error;
  } finally {
    stopClock();
    agent.agentSeconds = Math.round((Date.now() - startedAt) / 1000);
    own.abort();
    agent.onComment = undefined;
    await Promise.all(processes.map(({ end }) => end()));
    Object.assign(agent.row, { pid: null, activity: null });
  }
}

/** Returns when the agent and everything that it started have ended. */
export async function runAgent(order: AgentOrder): Promise<AgentResult> {
  const { run, agent, role, access, folder, worktree = folder, prompt, hasAgentsMd, resume, budgetUsd } = order;
  const { root } = run.session;
  const relay = order.confinedWork && agent.client ? serveAgent(root, order.confinedWork) : undefined;
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'agboard-run-'));
  try {
    const promptFile = path.join(scratch, 'prompt.md');
    fs.writeFileSync(promptFile, prompt);
    const writableFolders = [root, ...(relay ? [relay.open] : [])];
    const isConfined =
      access === 'read' ? agent.client && isSandboxed(root, { isByClient: true, ...run.options.team }) : relay;
    const variables = { ...order.variables, ...(relay && { AGBOARD_RELAY: relay.folder }) };
    return await drive(
      { ...order, variables },
      {
        checkout: mainCheckoutOf(order.original ?? worktree),
        sandbox: isConfined ? agentSandbox(root, worktree, relay) : undefined,
        ...{ role, access, folder, worktree, prompt, promptFile, hasAgentsMd, resume, budgetUsd },
        taskId: agent.row.taskId,
        writableFolders,
        guardedPaths: GUARDED_PATHS,
        model: agent.client?.model,
        words: order.words ?? run.options.words,
        resultSchema: order.resultSchema,
      },
    );
  } finally {
    await relay?.close();
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

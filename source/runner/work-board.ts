// The runner's loop: wait, claim, start the agent, record how it went.
import { toBoardError } from '../model/errors.ts';
import type { Try, TryOutcome } from '../model/rules/tries.ts';
import type { TaskView } from '../model/views.ts';
import { endTry, releaseOwn } from '../operations/claims/tries.ts';
import type { Session } from '../operations/session.ts';
import { waitForTask } from '../operations/waits/waits.ts';
import { type AgentOptions, checkAgent, tryTask } from './try-task.ts';

type RunOptions = AgentOptions & {
  isOnce: boolean;
  idleTimeoutSeconds: number | undefined;
  /** The user chose the name, so a later runner can come back to the tasks that this one holds. */
  isNameLasting: boolean;
  tell: (message: string) => void;
};

export type Outcome = TryOutcome | 'unreadable' | 'interrupted';
export type RunReport = {
  agent: string;
  stoppedBy: 'once' | 'idle_timeout' | 'signal';
  tries: Array<{ taskId: number; title: string; outcome: Outcome }>;
};

const OUTCOME_TEXTS: Record<Outcome, string> = {
  done: 'is done',
  submitted: 'waits for review',
  pending: 'waits for your answer',
  answered: 'has your reply already',
  withdrawn: 'was taken from agents',
  failed: 'is unfinished',
  asked: 'failed twice, and waits for your decision',
  unreadable: "can't be read",
  interrupted: 'was interrupted',
};

const STILL_HELD: Outcome[] = ['pending', 'answered', 'unreadable', 'interrupted'];

/** What has happened to one task's file must not stop the work on the others. */
async function recordTry(session: Session, id: number, attempt: Try, { warn }: RunOptions): Promise<Outcome> {
  try {
    return await endTry(session, id, attempt);
  } catch (thrown) {
    const { code, message } = toBoardError(thrown);
    if (code === 'task_not_found') return 'withdrawn';
    if (code !== 'file_invalid') throw thrown;
    warn(`${message} Mend the file, then run \`agboard release ${id}\`.`);
    return 'unreadable';
  }
}

async function work(session: Session, task: TaskView, options: RunOptions): Promise<Outcome> {
  const { signal, tell } = options;
  tell(`Task ${task.id} starts: ${task.title}`);
  const exit = await tryTask(session, task.id, options);
  const attempt = { ...exit, historyLength: task.history.length };
  const outcome = signal.aborted ? 'interrupted' : await recordTry(session, task.id, attempt, options);
  tell(`Task ${task.id} ${OUTCOME_TEXTS[outcome]}. The agent ${exit.ending}.`);
  return outcome;
}

async function nextTask(session: Session, options: RunOptions): Promise<TaskView | undefined> {
  const { signal, idleTimeoutSeconds: timeoutSeconds } = options;
  try {
    signal.throwIfAborted();
    const offer = await waitForTask(session, { claim: true, timeoutSeconds, signal });
    return offer.kind === 'task' ? offer.task : undefined;
  } catch (error) {
    if (signal.aborted) return undefined;
    throw error;
  }
}

async function releaseAll(session: Session, held: Set<number>, reason: string, { warn }: RunOptions): Promise<void> {
  for (const id of held) {
    await releaseOwn(session, id, reason).catch((thrown: unknown) => {
      const { code, message } = toBoardError(thrown);
      if (code !== 'task_not_found') warn(`Task ${id} may still be claimed. ${message}`);
    });
  }
}

export async function workBoard(session: Session, options: RunOptions): Promise<RunReport> {
  const { signal, isOnce, tell } = options;
  const tries: RunReport['tries'] = [];
  const held = new Set<number>();
  checkAgent(session, options);
  tell(`Working through the board as ${session.actor.name}. Ctrl-C stops.`);
  // An unattended client refuses whatever it would have asked about, and so fails at every task.
  if (options.client && options.words.length === 0)
    tell("The agent has only the permissions in its client's settings. To give it more, see `agboard run --help`.");
  try {
    while (!isOnce || tries.length === 0) {
      const task = await nextTask(session, options);
      if (!task) break;
      held.add(task.id);
      if (signal.aborted) break;
      const outcome = await work(session, task, options);
      tries.push({ taskId: task.id, title: task.title, outcome });
      if (!STILL_HELD.includes(outcome)) held.delete(task.id);
    }
  } catch (error) {
    await releaseAll(session, held, `The runner stopped. ${toBoardError(error).message}`, options);
    throw error;
  }
  if (signal.aborted) await releaseAll(session, held, 'The runner was interrupted.', options);
  else if (!options.isNameLasting) await releaseAll(session, held, 'The runner stopped.', options);
  const ordinaryEnd = isOnce && tries.length > 0 ? 'once' : 'idle_timeout';
  return { agent: session.actor.name, stoppedBy: signal.aborted ? 'signal' : ordinaryEnd, tries };
}

// What the agents have done since some time, and what that cost.
import type { Board } from '../../model/board.ts';
import { FLAKY } from '../../model/rules/tries.ts';
import type { TaskSummary } from '../../model/summary.ts';
import type { Run, Task } from '../../model/task.ts';
import {
  abandonedNow,
  costOf,
  type Digest,
  doneSince,
  failedSince,
  runsSince,
  waitingNow,
} from '../../model/team/digest.ts';
import { describeOrigin, needsApproval } from '../../model/team/trust.ts';
import { formatTime, parseTime } from '../../model/time.ts';
import { readLocal, saveLocal } from '../../store/local/local-state.ts';
import { taskIfReadable } from '../../store/reading/read-items.ts';
import { unchangedRedTargets } from '../landing/red-target.ts';
import { revertedByHand, revertedText } from '../landing/revert.ts';
import { readSandboxChoice } from '../sandbox/choice.ts';
import { boardCommands } from '../trust/approve.ts';
import { readLocalWork } from './local.ts';

const LAST_SEEN = 'last-seen';

/** Kept for as long as the summary is, so that a live board reads only the files that changed. */
const knownRuns = new WeakMap<TaskSummary, Run[]>();

export function readRunsSince(board: Board, since: string): Run[] {
  const tasks: Array<Pick<Task, 'runs'>> = [];
  for (const task of board.tasks.values()) {
    if (!task.lastRunAt || task.lastRunAt < since) continue;
    const runs = knownRuns.get(task) ?? taskIfReadable(board.root, task.id)?.runs ?? [];
    knownRuns.set(task, runs);
    tasks.push({ runs });
  }
  return runsSince(tasks, since);
}

/** What holds up a team without being any task's question. */
async function teamHoldups(board: Board): Promise<Digest['holdups']> {
  const reds = (await unchangedRedTargets(board.root)).map(({ into, summary }) => ({
    id: null,
    title: `${into} fails by itself`,
    text: `No new task starts. ${summary}`,
  }));
  const { question } = readSandboxChoice(board.root);
  const sandbox = question ? [{ id: null, title: 'The sandbox', text: `${question.command} fails inside it.` }] : [];
  const commands = boardCommands(board)
    .filter(needsApproval)
    .map((command) => ({
      id: command.taskId,
      title: board.tasks.get(command.taskId ?? 0)?.title ?? 'A command',
      text: `Waits until you approve ${describeOrigin(command)}.`,
    }));
  return [...reds, ...sandbox, ...commands];
}

export async function readDigest(board: Board, since: string): Promise<Digest> {
  const local = readLocalWork(board);
  const agents = local.runners.flatMap((runner) => runner.agents);
  const done = doneSince([...board.tasks.values()], since);
  const reverted = done.landed.length > 0 ? await revertedByHand(board, board.root).catch(() => []) : [];
  const undone = reverted.map(([{ id, title }, commit]) => ({ id, title, text: revertedText(id, commit) }));
  const tried = [...board.open.values()].filter(
    ({ startedAt, lastRunAt, updatedAt }) => (startedAt || lastRunAt) && (updatedAt ?? '') >= since,
  );
  const tasks = [...tried, ...done.landed].flatMap(({ id }) => taskIfReadable(board.root, id) ?? []);
  const wasFlaky = ({ history }: Task): boolean => history.some(({ kind, at }) => kind === FLAKY && at >= since);
  return {
    since,
    ...done,
    landed: done.landed.filter(({ id }) => !undone.some((each) => each.id === id)),
    failed: failedSince(tasks, since),
    waiting: waitingNow(board, local),
    holdups: [...(await teamHoldups(board)), ...abandonedNow(board, local), ...undone],
    flaky: tasks.filter(wasFlaky).map(({ id }) => id),
    costUsd: costOf(readRunsSince(board, since), agents),
  };
}

/** When the interactive board was last open in this clone. */
export const lastSeen = (root: string): string | undefined => parseTime(readLocal(root, LAST_SEEN)?.toString() ?? '');
export const markSeen = (root: string): void => void saveLocal(root, LAST_SEEN, formatTime());

/** After a pull, thousands of tasks may be new here. The latest tell whether agents were at work. */
const MOST_READ = 50;

/** Undefined unless agents have worked since then. What people did alone is in Activity. */
export async function readAbsence(board: Board, since: string): Promise<Digest | undefined> {
  const digest = await readDigest(board, since);
  const isByAgent = ({ id }: { id: number }): boolean =>
    taskIfReadable(board.root, id)?.history.some(({ actor, at }) => actor === 'ai' && at >= since) ?? false;
  const done = [...digest.finished, ...digest.landed].slice(-MOST_READ);
  return digest.failed.length > 0 || readRunsSince(board, since).length > 0 || done.some(isByAgent)
    ? digest
    : undefined;
}

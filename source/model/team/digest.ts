// What has happened on a board since some time, and what waits for the person now.

import { blockedBy, isSilent, type TaskLookup } from '../readiness.ts';
import { FAILED_TRY } from '../rules/tries.ts';
import type { TaskSummary } from '../summary.ts';
import { type Run, runEnd, type Task } from '../task.ts';
import { compareText } from '../time.ts';
import { type Concern, namedConcerns } from '../work/concerns.ts';
import {
  agentOn,
  concernsOn,
  hasLocalFacts,
  inLandingOrder,
  type Local,
  listTasks,
  obstacleOf,
  type Stage,
  stageOf,
  WAITING_KINDS,
  waitsFor,
} from '../work/stage.ts';
import { submittedNow } from '../work/state.ts';
import type { Verdict } from '../work/verdict.ts';
import { addUsage } from './usage.ts';
import type { AgentRow } from './work.ts';

type Entry = { id: number; title: string; at: string | null };

/** Submitted work on a branch. `after` are the unlanded tasks that it depends on. */
type Work = { stage: Stage; after: number[]; verdict: Verdict['result'] | null };
type Waiting = Entry & { kind: (typeof WAITING_KINDS)[number]; text: string | null; concerns?: Concern[]; work?: Work };

export type Digest = {
  since: string;
  landed: Array<Entry & { commit: string; into: string }>;
  /** Done, with no commit of its own. */
  finished: Entry[];
  /** Still unfinished. `reason` is about the last of the tries that failed. */
  failed: Array<Entry & { tries: number; reason: string }>;
  /** However long ago it began to wait. Work to review is in an order in which it can land. */
  waiting: Waiting[];
  /** What else keeps agents from going on. `id` is null for what holds up the whole team. */
  holdups: Array<{ id: number | null; title: string; text: string }>;
  /** The tasks whose check failed, and passed when it was run again. */
  flaky: number[];
  /** Null if no client reported a cost. */
  costUsd: number | null;
};

const byTime = (left: Entry, right: Entry): number => compareText(left.at, right.at) || left.id - right.id;

/** The tries that ended since then. */
export function runsSince(tasks: Array<Pick<Task, 'runs'>>, since: string): Run[] {
  return tasks.flatMap(({ runs }) => runs.filter((run) => runEnd(run) >= since));
}

/** What `runs` cost, with the tries that are still going on. */
export function costOf(runs: Run[], agents: AgentRow[]): number | null {
  const unrecorded = agents.filter(
    ({ name, startedAt }) => !runs.some(({ by, at }) => by === name && at === startedAt),
  );
  return addUsage([...runs, ...unrecorded.map(({ usage }) => usage)]).costUsd;
}

export function doneSince(tasks: TaskSummary[], since: string): Pick<Digest, 'landed' | 'finished'> {
  const done = tasks.filter((task) => task.taskStatus === 'done' && (task.taskStatusChangedAt ?? '') >= since);
  const landed: Digest['landed'] = [];
  const finished: Digest['finished'] = [];
  for (const { id, title, landed: landing, taskStatusChangedAt: at } of done) {
    if (landing && landing.at >= since) landed.push({ id, title, ...landing });
    else finished.push({ id, title, at });
  }
  return { landed: landed.sort(byTime), finished: finished.sort(byTime) };
}

export function failedSince(tasks: Task[], since: string): Digest['failed'] {
  const failed = tasks.flatMap(({ id, title, history, taskStatus, submittedAt, archivedAt }) => {
    const failures = history.filter(({ kind, at }) => kind === FAILED_TRY && at >= since);
    const last = failures.at(-1);
    if (!last || taskStatus === 'done' || submittedAt || archivedAt) return [];
    return { id, title, at: last.at, tries: failures.length, reason: last.reason };
  });
  return failed.sort(byTime);
}

function waitingOn(task: TaskSummary, board: TaskLookup, local: Local): Waiting[] {
  const { id, title } = task;
  const kind = waitsFor(task, board, local);
  const { permission, lastOutputAt = null } = agentOn(local, id) ?? {};
  const waiting: Waiting[] = permission
    ? [{ id, title, at: lastOutputAt, kind: 'permission', text: `${permission.tool}: ${permission.text}` }]
    : [];
  if (kind === 'question') waiting.push({ id, title, at: task.askedAt, kind, text: task.question });
  if (kind !== 'review' && kind !== 'blocked') return waiting;
  const [concerns, record] = [concernsOn(task, local), local.records.get(id)];
  const verdict = (record && submittedNow(record.state, task)?.verdict?.result) ?? null;
  const work = task.branch && { stage: stageOf(task, board, local), after: blockedBy(task, board), verdict };
  const text = obstacleOf(task, local) ?? null;
  return [
    { id, title, at: task.submittedAt, kind, text, ...(concerns.length > 0 && { concerns }), ...(work && { work }) },
  ];
}

export function waitingNow(board: TaskLookup, local: Local): Digest['waiting'] {
  const waiting = [...board.open.values()].flatMap((task) => waitingOn(task, board, local)).sort(byTime);
  return WAITING_KINDS.flatMap((kind) => {
    const entries = waiting.filter((entry) => entry.kind === kind);
    return kind === 'review' ? inLandingOrder(entries, board) : entries;
  });
}

/** The tasks that look taken, though nothing works on them. */
export function abandonedNow(board: TaskLookup, local: Local): Digest['holdups'] {
  return [...board.open.values()].flatMap((task) => {
    const { id, title } = task;
    const stage = hasLocalFacts(task) && stageOf(task, board, local);
    if (stage === 'held')
      return { id, title, text: `Its work waits for that of ${listTasks(blockedBy(task, board))}.` };
    if (stage === 'interrupted') return { id, title, text: 'Its runner was killed. The next team takes it up.' };
    return stage !== 'permission' && isSilent(task, Date.now())
      ? { id, title, text: 'Its agent has gone silent.' }
      : [];
  });
}

export type DigestRow = { id: number | null; title: string; note: string };
export type DigestSection = {
  key: 'landable' | 'doubtful' | 'approvable' | 'stuck' | 'landed' | 'finished';
  heading: string;
  rows: DigestRow[];
};

export const EMPTY_DIGEST = 'Nothing has landed, finished or failed, and nothing waits for you.';

const STAGE_NOTES: Partial<Record<Stage, string>> = {
  unchecked: 'not checked yet',
  offered: 'in a pull request',
  submitted: 'its work is on another machine',
};
const VERDICT_NOTES = { pass: 'the reviewer passed it', fail: 'the reviewer failed it', none: 'no verdict' };
const STUCK_WORDS = { permission: 'Asks to use', question: 'Asks:', blocked: 'Can’t land:', review: '' };

const isDoubtful = ({ concerns, work }: Waiting): boolean => Boolean(concerns) || (work?.verdict ?? 'pass') !== 'pass';

/** The digest in words, for the command and the board alike. A section with nothing in it is left out. */
export function digestSections({ landed, finished, failed, waiting, holdups, flaky }: Digest): DigestSection[] {
  const row = (
    { id, title }: Omit<DigestRow, 'note'>,
    ...notes: Array<string | false | null | undefined>
  ): DigestRow => ({
    id,
    title,
    note: [...notes, id !== null && flaky.includes(id) && 'flaky check'].filter(Boolean).join(' · '),
  });
  const workRow = ({ concerns, work, ...entry }: Waiting): DigestRow =>
    row(
      entry,
      concerns && namedConcerns(concerns),
      work?.verdict && VERDICT_NOTES[work.verdict],
      work && STAGE_NOTES[work.stage],
      work && work.after.length > 0 && `after ${listTasks(work.after)}`,
    );
  const reviews = waiting.filter(({ kind }) => kind === 'review');
  const work = reviews.filter((entry) => entry.work);
  const asking = waiting.filter(({ kind }) => kind !== 'review');
  const stuck = [
    ...holdups.map((holdup) => row(holdup, holdup.text)),
    ...asking.map((entry) => row(entry, `${STUCK_WORDS[entry.kind]} ${entry.text ?? ''}`)),
    // A task whose tries are used up asks about that itself.
    ...failed
      .filter(({ id }) => !asking.some((entry) => entry.id === id))
      .map((entry) => row(entry, `Failed${entry.tries > 1 ? ` ${entry.tries} times` : ''}: ${entry.reason}`)),
  ];
  const sections: DigestSection[] = [
    {
      key: 'landable',
      heading: 'Can land, in this order',
      rows: work.filter((each) => !isDoubtful(each)).map(workRow),
    },
    { key: 'doubtful', heading: 'Has concerns', rows: work.filter(isDoubtful).map(workRow) },
    { key: 'approvable', heading: 'To approve', rows: reviews.filter((entry) => !entry.work).map(workRow) },
    { key: 'stuck', heading: 'Stuck', rows: stuck },
    {
      key: 'landed',
      heading: 'Landed',
      rows: landed.map((each) => row(each, `${each.commit.slice(0, 7)} on ${each.into}`)),
    },
    { key: 'finished', heading: 'Finished', rows: finished.map((each) => row(each)) },
  ];
  return sections.filter(({ rows }) => rows.length > 0);
}

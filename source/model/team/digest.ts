// What has happened on a board since some time, and what waits for the person now.

import type { TaskLookup } from '../readiness.ts';
import { FAILED_TRY } from '../rules/tries.ts';
import type { TaskSummary } from '../summary.ts';
import { type Run, runEnd, type Task } from '../task.ts';
import { compareText } from '../time.ts';
import { type Concern, namedConcerns } from '../work/concerns.ts';
import { agentOn, concernsOn, type Local, obstacleOf, WAITING_KINDS, waitsFor } from '../work/stage.ts';
import { addUsage } from './usage.ts';
import type { AgentRow } from './work.ts';

type Entry = { id: number; title: string; at: string | null };

export type Digest = {
  since: string;
  landed: Array<Entry & { commit: string; into: string }>;
  /** Done, with no commit of its own. */
  finished: Entry[];
  /** Still unfinished. `reason` is about the last of the tries that failed. */
  failed: Array<Entry & { tries: number; reason: string }>;
  /** However long ago it began to wait. */
  waiting: Array<Entry & { kind: (typeof WAITING_KINDS)[number]; text: string | null; concerns?: Concern[] }>;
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

export function waitingNow(board: TaskLookup, local: Local): Digest['waiting'] {
  const waiting: Digest['waiting'] = [];
  for (const task of board.open.values()) {
    const { id, title } = task;
    const kind = waitsFor(task, board, local);
    const { permission, lastOutputAt = null } = agentOn(local, id) ?? {};
    if (permission)
      waiting.push({ id, title, at: lastOutputAt, kind: 'permission', text: `${permission.tool}: ${permission.text}` });
    if (kind === 'question') waiting.push({ id, title, at: task.askedAt, kind, text: task.question });
    const concerns = concernsOn(task, local);
    if (kind === 'review' || kind === 'blocked')
      waiting.push({
        id,
        title,
        at: task.submittedAt,
        kind,
        text: obstacleOf(task, local) ?? null,
        ...(concerns.length > 0 && { concerns }),
      });
  }
  const rank = ({ kind }: Digest['waiting'][number]): number => WAITING_KINDS.indexOf(kind);
  return waiting.sort((left, right) => rank(left) - rank(right) || byTime(left, right));
}

export type DigestSection = { key: Exclude<keyof Digest, 'since' | 'costUsd'>; heading: string; rows: DigestRow[] };
export type DigestRow = { id: number; title: string; note: string };

/** The digest in words, for the command and the board alike. A section with nothing in it is left out. */
export function digestSections({ landed, finished, failed, waiting }: Digest): DigestSection[] {
  const rows = <Each extends Entry>(entries: Each[], note: (each: Each) => string): DigestRow[] =>
    entries.map((each) => ({ id: each.id, title: each.title, note: note(each) }));
  const sections: DigestSection[] = [
    {
      key: 'waiting',
      heading: 'Waiting for you',
      rows: rows(waiting, ({ kind, text, concerns }) =>
        kind === 'review'
          ? `to review${concerns ? `, with ${namedConcerns(concerns)}` : ''}`
          : `${kind}: ${text ?? ''}`,
      ),
    },
    {
      key: 'failed',
      heading: 'Failed',
      rows: rows(failed, ({ tries, reason }) => (tries > 1 ? `${tries} tries. ${reason}` : reason)),
    },
    { key: 'landed', heading: 'Landed', rows: rows(landed, ({ commit, into }) => `${commit.slice(0, 7)} on ${into}`) },
    { key: 'finished', heading: 'Finished', rows: rows(finished, () => '') },
  ];
  return sections.filter(({ rows }) => rows.length > 0);
}

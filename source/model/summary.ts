import { crc32 } from 'node:zlib';
import { shorten } from '../text/length.ts';
import { keysWith } from './fields.ts';
import { LIMITS } from './limits.ts';
import { assembler } from './records.ts';
import { commentsOf, runEnd, type Task, TWO_VERSIONS_MARK, updatedAt, writeTimes } from './task.ts';

// A mark tells a comment or an answer from the others wherever it stands in its list, since a merge can put one in front.

/** Each checksum builds on that of the last equal entry, so that two identical entries get different marks. */
function marksOf(identities: unknown[]): number[] {
  const previous = new Map<string, number>();
  return identities.map((identity) => {
    const text = JSON.stringify(identity);
    const mark = crc32(text, previous.get(text));
    previous.set(text, mark);
    return mark;
  });
}

export function answerMarks({ requestAnswers }: Pick<Task, 'requestAnswers'>): number[] {
  return marksOf(requestAnswers.map(({ requestId, at, choiceId, text }) => [requestId, at, choiceId, text]));
}

/** In the order of `commentsOf`. */
export function commentMarks(task: Pick<Task, 'history'>): number[] {
  return marksOf(commentsOf(task).map(({ at, reason }) => [at, reason]));
}

// The words that an agent works to. Their checksums tell whether it has heard the latest.

export type TextMarks = { task: number; plan: number };
export type CurrentText = { task: string; plan: string };

/** The task's text, less its ticks and the conditions that agboard adds: an agent is told of those separately. */
export function wordingOf({ title, body, acceptance }: Pick<Task, 'title' | 'body' | 'acceptance'>): string {
  const conditions = acceptance.flatMap(({ id, text, topic }) => (topic ? [] : `- ${id}: ${text}`));
  return [`# ${title}`, conditions.join('\n'), body.trim()].filter(Boolean).join('\n\n');
}

export const textMark = (text: string): number => crc32(text.trim());

export const marksOfText = ({ task, plan }: CurrentText): TextMarks => ({ task: textMark(task), plan: textMark(plan) });

const COPIED_KEYS = ['id', ...keysWith('indexed', true), 'acceptanceError'] as const;

/** What lists need of a task. The index keeps these, so that a list reads no task file. */
export type TaskSummary = Pick<Task, (typeof COPIED_KEYS)[number]> & {
  acceptance: { done: number; total: number };
  /** The start of the open question. */
  question: string | null;
  askedAt: string | null;
  answerMarks: number[];
  commentMarks: number[];
  /** Changes with its wording. Only a task in Doing has one. */
  textMark: number | null;
  updatedAt: string | null;
  /** Only while an agent holds it: its latest write times, in order. The very latest may be a date in the future. */
  recentWrites: string[] | null;
  isSample: boolean;
  /** A command verifies one of its conditions. */
  hasChecks: boolean;
  /** When the last try of a team's agent ended. */
  lastRunAt: string | null;
  /** A sync kept two versions of some lines of its body, for a person to choose from. */
  hasTwoVersions: boolean;
  /** An agent has written in its history. */
  hasMetAgent: boolean;
};

const RECENT_WRITES = 8;

const summaryOf = assembler<Task, (typeof COPIED_KEYS)[number]>(COPIED_KEYS);

export function summarize(task: Task): TaskSummary {
  return summaryOf(task, {
    acceptance: { done: task.acceptance.filter((condition) => condition.done).length, total: task.acceptance.length },
    question: task.pendingRequest ? shorten(task.pendingRequest.question, LIMITS.questionPreview) : null,
    askedAt: task.pendingRequest?.askedAt ?? null,
    answerMarks: answerMarks(task),
    commentMarks: commentMarks(task),
    textMark: task.taskStatus === 'doing' ? textMark(wordingOf(task)) : null,
    updatedAt: updatedAt(task),
    recentWrites: isHeld(task) ? [...new Set(writeTimes(task))].sort().slice(-RECENT_WRITES) : null,
    hasTwoVersions: task.body.includes(TWO_VERSIONS_MARK),
    hasMetAgent: task.history.some(({ actor }) => actor === 'ai'),
    isSample: task.onboardingSample !== null,
    lastRunAt: task.runs.map(runEnd).sort().at(-1) ?? null,
    hasChecks: task.acceptance.some(({ check }) => check !== undefined),
  });
}

/** In Todo or Doing, and not archived. */
export function isOpen(task: Pick<Task, 'taskStatus' | 'archivedAt'>): boolean {
  return task.taskStatus !== 'done' && !task.archivedAt;
}

/** An agent has claimed it or runs it, so there is something to release. */
export function isHeld(task: Pick<Task, 'claimedBy' | 'agentStatus'>): boolean {
  return task.claimedBy !== null || task.agentStatus === 'running';
}

/** A person has answered or commented on it. */
export function hasMessages({ answerMarks, commentMarks }: TaskSummary): boolean {
  return answerMarks.length + commentMarks.length > 0;
}

export function hasMetAllConditions({ acceptance }: TaskSummary): boolean {
  return acceptance.total > 0 && acceptance.done === acceptance.total;
}

/** Its last box is ticked, so the next write finishes or submits it. */
export function isAboutToFinish(task: TaskSummary): boolean {
  const isActive = task.assignee === 'ai' && isOpen(task) && task.agentStatus !== 'pending';
  return isActive && !task.isDraft && !task.submittedAt && hasMetAllConditions(task);
}

import * as z from 'zod/mini';
import { count, epicId, pendingRequest, project, text, time } from './files.ts';
import { counts, taskRow } from './views.ts';

const row = z.pick(taskRow, { id: true, title: true, epicId: true, acceptance: true });

export const statusReport = z.object({
  fetchedAt: time,
  project,
  counts,
  /** Those that have unarchived tasks. The tasks with no epic come last, with a null ID and name. */
  epics: z.array(z.object({ id: z.nullable(epicId), name: z.nullable(text), counts })),
  questions: z.array(z.extend(row, pendingRequest.shape)),
  submitted: z.array(row),
  doing: z.array(row),
  finished: z.array(z.extend(row, { finishedAt: z.nullable(time) })),
  /** How many tasks are left out because their files can't be read. */
  unreadable: count,
});

export type ReportRow = z.infer<typeof row>;
export type StatusReport = z.infer<typeof statusReport>;

const seconds = z.nullable(z.number());
const spans = z.object({ count, medianSeconds: seconds, p90Seconds: seconds });

const cost = z.object({
  runs: count,
  seconds: z.number(),
  inputTokens: z.nullable(count),
  outputTokens: z.nullable(count),
  costUsd: z.nullable(z.number()),
});

export const stats = z.object({
  counts: z.extend(counts, { drafts: count, blocked: count, pending: count, submitted: count }),
  /** Oldest first, up to this week. `week` is its Monday, in UTC. */
  finishedPerWeek: z.array(z.object({ week: text, count })),
  /** From first entering Doing to Done. */
  cycleTime: spans,
  /** From creation to Done. */
  leadTime: spans,
  answerWait: spans,
  /** How long the oldest open question has waited. */
  oldestQuestionSeconds: seconds,
  cost: z.object({
    total: cost,
    byTask: z.array(z.extend(cost, z.pick(taskRow, { id: true, title: true }).shape)),
    byEpic: z.array(z.extend(cost, { id: z.nullable(epicId) })),
    byDay: z.array(z.extend(cost, { day: text })),
  }),
});

export type Spans = z.infer<typeof spans>;
export type Stats = z.infer<typeof stats>;

import * as z from 'zod/mini';
import type { Stats, StatusReport } from '../reports/board-reports.ts';
import { count, epicId, pendingRequest, project, text, time } from './files.ts';
import { counts, taskRow } from './views.ts';

const row = z.pick(taskRow, { id: true, title: true, epicId: true, acceptance: true });

export const statusReport = z.object({
  fetchedAt: time,
  project,
  counts,
  epics: z.array(z.object({ id: z.nullable(epicId), name: z.nullable(text), counts })),
  questions: z.array(z.extend(row, pendingRequest.shape)),
  submitted: z.array(row),
  doing: z.array(row),
  finished: z.array(z.extend(row, { finishedAt: z.nullable(time) })),
  unreadable: count,
}) satisfies z.ZodMiniType<StatusReport>;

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
  finishedPerWeek: z.array(z.object({ week: text, count })),
  cycleTime: spans,
  leadTime: spans,
  answerWait: spans,
  oldestQuestionSeconds: seconds,
  cost: z.object({
    total: cost,
    byTask: z.array(z.extend(cost, z.pick(taskRow, { id: true, title: true }).shape)),
    byEpic: z.array(z.extend(cost, { id: z.nullable(epicId) })),
    byDay: z.array(z.extend(cost, { day: text })),
  }),
}) satisfies z.ZodMiniType<Stats>;

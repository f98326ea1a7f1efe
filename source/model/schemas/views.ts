// The shapes that several commands print.

import * as z from 'zod/mini';
import type { Problem } from '../board.ts';
import { type ErrorCode, EXIT_CODES } from '../errors.ts';
import type { EpicView, TaskRow, TaskView } from '../views.ts';
import { count, epicFields, epicId, project, storedAnswer, taskFields, taskId, text, time } from './files.ts';

export const problems = z.array(
  z.object({
    file: text,
    line: z.nullable(count),
    field: z.nullable(text),
    severity: z.enum(['error', 'warning']),
    reason: text,
  }),
) satisfies z.ZodMiniType<Problem[]>;

export const errorCode = z.enum(Object.keys(EXIT_CODES) as ErrorCode[]);

export const task = z.extend(taskFields, {
  id: taskId,
  body: text,
  acceptanceError: z.boolean(),
  blockedBy: z.array(taskId),
  updatedAt: z.nullable(time),
}) satisfies z.ZodMiniType<TaskView>;

export const answer = z.pick(storedAnswer, { actor: true, choiceId: true, choiceLabel: true, text: true });

const row = z.extend(
  z.pick(task, { id: true, title: true, assignee: true, taskStatus: true, agentStatus: true, isDraft: true }),
  {
    acceptance: z.object({ done: count, total: count }),
  },
);

export const taskRow = z.extend(row, {
  ...z.pick(task, { epicId: true, labels: true, blockedBy: true, claimedBy: true, updatedAt: true }).shape,
  owner: z.optional(text),
}) satisfies z.ZodMiniType<TaskRow>;

export const counts = z.object({ todo: count, doing: count, done: count, archived: count });

export const epic = z.extend(z.omit(epicFields, { createdAt: true }), {
  id: epicId,
  body: text,
  priorityError: z.boolean(),
  counts,
}) satisfies z.ZodMiniType<EpicView>;

export const header = z.object({ fetchedAt: time, project, version: text, cursor: text });

const progressRow = z.extend(row, {
  acceptanceError: z.boolean(),
  taskPath: text,
  blockedBy: z.optional(z.array(taskId)),
  claimedBy: z.optional(text),
  branch: z.optional(text),
});
const rowWithEpic = z.extend(progressRow, { epicId: z.nullable(epicId) });

export const progress = z.extend(header, {
  epics: z.array(
    z.object({ id: epicId, name: text, documentPath: text, priorityError: z.boolean(), tasks: z.array(progressRow) }),
  ),
  unassigned: z.array(progressRow),
  pending: z.optional(z.array(z.extend(rowWithEpic, { question: z.nullable(text) }))),
  done: z.optional(z.array(rowWithEpic)),
  problems: z.optional(problems),
});

export type BoardHeader = z.infer<typeof header>;
export type ProgressRow = z.infer<typeof progressRow>;
export type ProgressTable = z.infer<typeof progress>;
export type ProgressEpic = ProgressTable['epics'][number];

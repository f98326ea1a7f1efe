// The frontmatter as agboard writes it. `satisfies` keeps each schema in step with its type.
import * as z from 'zod/mini';
import { type BoardSettings, FORMAT_VERSION } from '../board.ts';
import type { EpicFields } from '../epic.ts';
import { ANSWER_KEYS, REQUEST_KEYS, TASK_FIELDS } from '../fields.ts';
import { COLOR } from '../requests/spelling.ts';
import type { Answer, PendingRequest, TaskFields } from '../task.ts';
import { mapSchema, SCALAR_SCHEMAS } from './shapes.ts';

export const { text, count, taskId, epicId, time } = SCALAR_SCHEMAS;
export const projectId = z.string().check(z.regex(/^[0-9a-f]{32}$/));

const maybeTime = z.nullable(time);

export const storedAnswer = mapSchema<Answer>(ANSWER_KEYS);
export const pendingRequest = mapSchema<PendingRequest>(REQUEST_KEYS);
export const taskFields = mapSchema<TaskFields>(TASK_FIELDS);

export const epicFields = z.object({
  name: text,
  color: z.string().check(z.regex(COLOR)),
  createdAt: maybeTime,
  priority: z.array(taskId),
}) satisfies z.ZodMiniType<EpicFields>;

export const project = z.object({ id: projectId, name: text, createdAt: maybeTime });

const settings = z.extend(project, {
  formatVersion: z.literal(FORMAT_VERSION),
  worktrees: z.enum(['shared', 'separate']),
  epicOrder: z.array(epicId),
  priority: z.array(taskId),
  nextTaskId: z.nullable(count),
  check: z.nullable(text),
  setup: z.nullable(text),
  review: z.boolean(),
}) satisfies z.ZodMiniType<BoardSettings>;

/** A key at its default need not be written. */
export const FILE_SCHEMAS = {
  'task-file': z.partial(taskFields),
  'epic-file': z.partial(epicFields),
  'board-file': z.partial(settings, {
    createdAt: true,
    worktrees: true,
    epicOrder: true,
    priority: true,
    nextTaskId: true,
    check: true,
    setup: true,
    review: true,
  }),
};

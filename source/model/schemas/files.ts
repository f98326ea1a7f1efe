// The frontmatter as agboard writes it. `satisfies` keeps each schema in step with its type.

import * as z from 'zod/mini';
import { type BoardSettings, type EpicFields, FORMAT_VERSION } from '../board.ts';
import { ANSWER_KEYS, REQUEST_KEYS, TASK_FIELDS } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { COLOR, EPIC_ID } from '../requests/spelling.ts';
import type { Key, Scalars, Shape } from '../shapes.ts';
import { AGENT_STATES, type Answer, LANES, PARTIES, type PendingRequest, type TaskFields } from '../task.ts';

// Turns the model's description of a value into its schema.

const SCALAR_SCHEMAS = {
  text: z.string(),
  words: z.string(),
  title: z.string(),
  time: z.string().check(z.regex(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/)),
  epicId: z.string().check(z.regex(EPIC_ID), z.maxLength(LIMITS.epicId)),
  conditionId: z.string().check(z.regex(/^AC-[1-9]\d*$/)),
  flag: z.boolean(),
  taskId: z.int().check(z.positive()),
  count: z.int().check(z.nonnegative()),
  amount: z.number().check(z.nonnegative()),
  party: z.enum(PARTIES),
  lane: z.enum(LANES),
  agentState: z.enum(AGENT_STATES),
} satisfies { [Name in keyof Scalars]: z.ZodMiniType<Scalars[Name]> };

type KeySchemas<T> = {
  [Name in keyof Required<T>]: undefined extends T[Name]
    ? z.ZodMiniOptional<z.ZodMiniType<T[Name]>>
    : z.ZodMiniType<T[Name]>;
};

function shapeSchema(shape: Shape): z.ZodMiniType {
  if (typeof shape === 'string') return SCALAR_SCHEMAS[shape];
  return 'keys' in shape ? mapSchema(shape.keys) : z.array(shapeSchema(shape.list));
}

function keySchema(key: Key): z.ZodMiniType {
  const schema = shapeSchema(key.shape);
  if (key.isOptional) return z.optional(schema);
  return key.default === null ? z.nullable(schema) : schema;
}

function mapSchema<T>(keys: Record<keyof T, Key>): z.ZodMiniObject<KeySchemas<T>> {
  const schemas = Object.entries<Key>(keys).map(([name, key]) => [name, keySchema(key)]);
  return z.object<KeySchemas<T>>(Object.fromEntries(schemas));
}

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

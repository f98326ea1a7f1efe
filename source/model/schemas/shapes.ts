// Turns the model's description of a value into its schema.
import * as z from 'zod/mini';
import { LIMITS } from '../limits.ts';
import { EPIC_ID } from '../requests/spelling.ts';
import type { Key, Scalars, Shape } from '../shapes.ts';
import { AGENT_STATES, LANES, PARTIES } from '../task.ts';

export const SCALAR_SCHEMAS = {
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

export function mapSchema<T>(keys: Record<keyof T, Key>): z.ZodMiniObject<KeySchemas<T>> {
  const schemas = Object.entries<Key>(keys).map(([name, key]) => [name, keySchema(key)]);
  return z.object<KeySchemas<T>>(Object.fromEntries(schemas));
}

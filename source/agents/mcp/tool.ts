import type { Tool as ToolListing } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod/mini';
import { validate } from '../../model/requests/inputs.ts';
import type { TaskView } from '../../model/views.ts';
import type { Session } from '../../operations/session.ts';
import { intendedArguments } from './arguments.ts';

export type Tool = {
  listing: ToolListing;
  call: (input: Record<string, unknown>, session: Session, signal: AbortSignal) => Promise<object>;
};

type Definition<Shape extends z.core.$ZodShape> = {
  name: string;
  description: string;
  isReadOnly?: boolean;
  /** An empty `body` or a null clears that key, where other tools take it as left out. */
  canClear?: boolean;
  fields: Shape;
  call: (
    input: z.infer<z.ZodMiniObject<Shape, z.core.$strict>>,
    session: Session,
    signal: AbortSignal,
  ) => Promise<object>;
};

/** Every byte of a schema sits in the model's context for the whole conversation, so keys that tell it nothing are dropped. */
function jsonSchemaOf(schema: z.ZodMiniType): ToolListing['inputSchema'] {
  const { properties, required } = z.toJSONSchema(schema, {
    io: 'input',
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return { type: 'object', properties: properties as Record<string, object>, required, additionalProperties: false };
}

export function defineTool<Shape extends z.core.$ZodShape>(definition: Definition<Shape>): Tool {
  const { name, description, isReadOnly, canClear = false, fields, call } = definition;
  // Strict, so that a mistyped key is refused rather than lost.
  const schema = z.strictObject(fields);
  const inputSchema = jsonSchemaOf(schema);
  return {
    listing: {
      name,
      description,
      inputSchema,
      // Both hints are true if left out, and a client with nobody to ask then refuses the call.
      annotations: { ...(isReadOnly && { readOnlyHint: true }), destructiveHint: false, openWorldHint: false },
    },
    call: (input, session, signal) =>
      call(validate(schema, intendedArguments(input, inputSchema, canClear), 'call'), session, signal),
  };
}

/** The reply to a write leaves out the long parts, which the caller has read before. */
export function briefly({ task }: { task: TaskView }): { task: Omit<TaskView, 'body' | 'history'> } {
  const { body: _body, history: _history, ...rest } = task;
  return { task: rest };
}

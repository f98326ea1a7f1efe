import * as z from 'zod/mini';
import { type Call, readValue } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { requestInput } from '../model/inputs.ts';
import { FILE_SCHEMAS } from '../model/schemas/files.ts';
import { safeJson } from '../text/escape.ts';
import { nearest } from '../text/nearest.ts';
import { ERROR_OUTPUT, OUTPUTS } from './table/outputs.ts';

const SCHEMAS = new Map<string, z.ZodMiniType>(
  Object.entries({ ...FILE_SCHEMAS, request: requestInput, error: ERROR_OUTPUT, ...OUTPUTS }),
);

// As input, an object allows further keys: files may have their own, and later releases may print more.
const jsonSchemaOf = (schema: z.ZodMiniType): unknown => z.toJSONSchema(schema, { io: 'input' });

function schemaNamed(name: string): unknown {
  const advice = `task-file, epic-file, board-file, request, error or a command's name. The nearest is "${nearest(name, [...SCHEMAS.keys()])}"`;
  return jsonSchemaOf(readValue(name, (typed) => SCHEMAS.get(typed), 'schema', advice));
}

export async function run(call: Call): Promise<Reply> {
  const name = call.args.join(' ');
  const json = name
    ? schemaNamed(name)
    : { schemas: Object.fromEntries([...SCHEMAS].map(([key, schema]) => [key, jsonSchemaOf(schema)])) };
  return { json, text: () => safeJson(json, 2) };
}

import * as z from 'zod/mini';
import { type Entry, loadAll, type Schema } from '../../cli/command.ts';
import { SCHEMA_KIT } from '../../cli/schema-kit.ts';
import { requestInput } from '../../model/requests/inputs.ts';

/** By name: those of the files, of a request, of an error, and of each command's JSON. */
export async function allSchemas(commands: Entry[]): Promise<Map<string, Schema>> {
  const { FILE_SCHEMAS, errorCode, text } = SCHEMA_KIT;
  const error = z.object({ error: z.object({ code: errorCode, message: text, reason: text }) });
  const schemas = new Map<string, Schema>(Object.entries({ ...FILE_SCHEMAS, request: requestInput, error }));
  for (const { name, schema } of await loadAll(commands)) if (schema) schemas.set(name, schema(SCHEMA_KIT));
  return schemas;
}

/** As input, an object allows further keys: files may have their own, and later releases may print more. */
export function jsonSchemaOf(schema: Schema): unknown {
  return z.toJSONSchema(schema, { io: 'input' });
}

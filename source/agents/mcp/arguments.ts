// Models send "1" or "#1" for 1, and fill the optional keys that they have no use for with "", null, [] or [""].
import type * as z from 'zod/mini';
import { parseTaskId } from '../../model/requests/spelling.ts';

type Schema = z.core.JSONSchema.JSONSchema;

const asSchema = (schema: unknown): Schema => (typeof schema === 'object' && schema !== null ? { ...schema } : {});
const alternativesOf = (schema: Schema): Schema[] => schema.anyOf?.map(asSchema) ?? [schema];
const typesOf = (schema: Schema): unknown[] => alternativesOf(schema).flatMap(({ type }) => type);

const isBlank = (value: unknown): boolean =>
  value === '' || value === null || (Array.isArray(value) && value.every((item) => item === ''));

/** In an edit, an empty `body` clears the description, and null clears a key that may be null. */
function isClearing(key: string, value: unknown, schema: Schema): boolean {
  return key === 'body' ? value === '' : value === null && typesOf(asSchema(schema.properties?.[key])).includes('null');
}

/** The value in a type that the schema takes, where there is no doubt about it. */
function intendedValue(value: unknown, schema: Schema): unknown {
  const [shape = {}] = alternativesOf(schema);
  if (Array.isArray(value))
    return value.filter((item) => item !== '').map((item) => intendedValue(item, asSchema(shape.items)));
  if (typeof value === 'object' && value !== null)
    return shape.properties ? intendedArguments({ ...value }, shape) : value;
  const types = typesOf(schema);
  const [takesText, takesNumber] = [types.includes('string'), types.includes('integer') || types.includes('number')];
  if (typeof value === 'number' && takesText && !takesNumber) return String(value);
  if (typeof value !== 'string' || takesText) return value;
  if (takesNumber) return /^\d+(\.\d+)?$/.test(value.trim()) ? Number(value) : (parseTaskId(value) ?? value);
  return types.includes('boolean') && (value === 'true' || value === 'false') ? value === 'true' : value;
}

/** What the model meant. Unknown keys and blanks in required ones stay, for the check that follows to refuse. */
export function intendedArguments(input: Record<string, unknown>, inputSchema: object, canClear = false): unknown {
  const schema = asSchema(inputSchema);
  const { properties = {}, required = [] } = schema;
  const isOptional = (key: string): boolean => Object.hasOwn(properties, key) && !required.includes(key);
  const blanks = Object.keys(input).filter((key) => isOptional(key) && isBlank(input[key]));
  // Beside a blank that means nothing, the others are filler too, and must not erase anything.
  const areMeant = canClear && blanks.every((key) => isClearing(key, input[key], schema));
  const given = Object.entries(input).filter(([key]) => areMeant || !blanks.includes(key));
  return Object.fromEntries(given.map(([key, value]) => [key, intendedValue(value, asSchema(properties[key]))]));
}

// Turns the model's description of a value into the function that reads it from a file.
import { LIMITS } from '../model/limits.ts';
import { parseAgentState, parseBoolean, parseConditionId, parseLane, parseParty } from '../model/requests/spelling.ts';
import type { Key, Scalars, Shape } from '../model/shapes.ts';
import { faultOf } from './frontmatter/fault.ts';
import * as read from './frontmatter/readers.ts';

function parseAmount(text: string): number | undefined {
  return /^\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text) && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

const SCALAR_READERS: { [Name in keyof Scalars]: read.Reader<Scalars[Name]> } = {
  text: read.text,
  words: read.scalar((text) => text || undefined, 'text, in quotes if it holds a colon'),
  title: read.line(LIMITS.title),
  time: read.time,
  epicId: read.epicId,
  conditionId: read.scalar(parseConditionId, 'an ID such as AC-2'),
  flag: read.scalar(parseBoolean, 'true or false'),
  taskId: read.taskId,
  count: read.wholeNumber,
  amount: read.scalar(parseAmount, 'a number such as 1.5'),
  party: read.scalar(parseParty, 'ai or human'),
  lane: read.scalar(parseLane, 'todo, doing or done'),
  agentState: read.scalar(parseAgentState, 'idle, running or pending'),
};

function shapeReader(shape: Shape): read.Reader<unknown> {
  if (typeof shape === 'string') return SCALAR_READERS[shape];
  if ('keys' in shape) return mapReader(shape.keys);
  return (shape.isSet ? read.set : read.list)(shapeReader(shape.list));
}

function warningInsteadOfFault(reader: read.Reader<unknown>): read.Reader<unknown> {
  return (value, path, file) => {
    try {
      return reader(value, path, file);
    } catch (error) {
      file.faults.push({ ...faultOf(error), severity: 'warning' });
      return reader(undefined, path, file);
    }
  };
}

export function keyReader(key: Key): read.Reader<unknown> {
  const present = shapeReader(key.shape);
  const reader = key.isOptional || 'default' in key ? read.optional(present, key.default) : present;
  return key.isAddition ? warningInsteadOfFault(reader) : reader;
}

/** `special` has readers for the keys that need more than their description says. */
export function mapReader<T>(
  keys: Record<keyof T, Key>,
  special: { [Name in keyof T]?: read.Reader<T[Name]> } = {},
): read.Reader<T> {
  const rows = Object.entries<Key>(keys);
  const readers = Object.fromEntries(rows.map(([name, key]) => [name, keyReader(key)]));
  const synonyms = rows.flatMap(([name, key]) => key.synonyms?.map((synonym) => [synonym, name]) ?? []);
  return read.record({ ...readers, ...special } as read.Readers<T>, Object.fromEntries(synonyms));
}

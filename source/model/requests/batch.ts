// Several new tasks that may depend on each other, checked as a whole before any is written.
import * as z from 'zod/mini';
import { shorten } from '../../text/length.ts';
import { withCommas } from '../../text/numbers.ts';
import { cycleClosingEdges, dependencyPath, depthsOf, describeCycle } from '../dependencies.ts';
import { BoardError, isBoardError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { TaskContent } from '../rules/content.ts';
import { commandInput, newTaskInput, reasonInput, taskIdInput, validate } from './inputs.ts';
import { parseTaskId } from './spelling.ts';

const KEY = 'must be text of 1 to 200 characters';
const DEPENDENCY = 'must be a key of the batch or a task ID';
const CONDITION = `must be text of 1 to ${withCommas(LIMITS.reason)} characters, or {text, check}`;

const conditionInput = z.union(
  [reasonInput, z.strictObject({ text: reasonInput, check: z.nullish(z.union([z.literal(''), commandInput])) })],
  CONDITION,
);

export const batchItemInput = z.strictObject(
  {
    ...newTaskInput.shape,
    acceptance: z.optional(z.array(conditionInput, 'must be a list')),
    key: z.optional(z.string(KEY).check(z.minLength(1, KEY), z.maxLength(200, KEY))),
    dependsOn: z.optional(z.array(z.union([z.string(), taskIdInput], DEPENDENCY), 'must be a list')),
  },
  'must be an object with a title',
);

export type BatchItem = {
  /** Its place in the batch, from 0. */
  index: number;
  key: string | undefined;
  /** What a refusal calls it. */
  name: string;
  /** `dependsOn` has only the tasks that exist already. */
  task: TaskContent;
  /** The indexes of the items that it depends on. */
  waitsFor: number[];
};

function nameOf(item: unknown, index: number): string {
  const { key, title } = Object(item);
  const word = [key, title].find((each) => typeof each === 'string' && each.trim());
  return `Item ${index + 1}${word ? ` ("${shorten(word, 40)}")` : ''}`;
}

/** Puts the item's name before whatever `check` refuses. */
export function checkItem<T>(name: string, check: () => T): T {
  try {
    return check();
  } catch (error) {
    throw isBoardError(error) ? new BoardError(error.code, `${name}: ${error.message}`, error.reason) : error;
  }
}

/** Models write null or "" for what they mean to leave out. */
function withoutBlanks(item: unknown): unknown {
  if (typeof item !== 'object' || item === null || Array.isArray(item)) return item;
  return Object.fromEntries(Object.entries(item).filter(([, value]) => value !== null && value !== ''));
}

function dependenciesOf(named: Array<number | string>, keys: Map<string, number>): [ids: number[], items: number[]] {
  const [ids, items]: [number[], number[]] = [[], []];
  for (const each of new Set(named)) {
    const index = keys.get(String(each));
    const id = typeof each === 'number' ? each : parseTaskId(each);
    if (index !== undefined && typeof each === 'number') {
      const reason = `Write "${each}" for the key, or "#${each}" for the task.`;
      throw new BoardError('invalid_value', `Its dependency ${each} could be a key or a task ID.`, reason);
    }
    if (index !== undefined) items.push(index);
    else if (id) ids.push(id);
    else {
      const message = `Its dependency "${shorten(String(each), 40)}" is no key of the batch.`;
      throw new BoardError('invalid_value', message, 'Give an item that key, or name a task by its ID.');
    }
  }
  return [ids, items];
}

function refuseCycles(items: BatchItem[]): void {
  const graph = new Map(items.map(({ index, waitsFor }) => [index, { dependsOn: waitsFor }]));
  const [edge] = cycleClosingEdges(graph);
  if (!edge) return;
  const [from, to] = edge;
  const cycle = describeCycle(
    [from, ...(dependencyPath(graph, [to], from) ?? [])].map((index) => items[index]?.key ?? ''),
  );
  const message = `${items[from]?.name}: Its dependencies close a cycle: ${shorten(cycle, 200)}.`;
  throw new BoardError('dependency_cycle', message, 'Remove one of those dependencies.');
}

export function readBatch(request: unknown): BatchItem[] {
  if (!Array.isArray(request) || request.length > LIMITS.batch) {
    const message = `A batch must be a JSON array of at most ${withCommas(LIMITS.batch)} tasks.`;
    throw new BoardError(
      'invalid_value',
      message,
      'For example: [{"key": "a", "title": "First"}, {"title": "Second", "dependsOn": ["a"]}]',
    );
  }
  const keys = new Map<string, number>();
  const inputs = request.map((item, index) =>
    checkItem(nameOf(item, index), () => {
      const input = validate(batchItemInput, withoutBlanks(item), 'task');
      const twin = input.key === undefined ? undefined : keys.get(input.key);
      if (twin !== undefined)
        throw new BoardError('invalid_value', `Item ${twin + 1} has that key too.`, 'Change one of them.');
      if (input.key !== undefined) keys.set(input.key, index);
      return input;
    }),
  );
  const items = inputs.map(({ key, dependsOn: named = [], ...task }, index): BatchItem => {
    const name = nameOf({ key, title: task.title }, index);
    const [dependsOn, waitsFor] = checkItem(name, () => dependenciesOf(named, keys));
    return { index, key, name, task: { ...task, dependsOn }, waitsFor };
  });
  refuseCycles(items);
  return items;
}

/** Each item after those that it depends on, so that a crash halfway leaves no task that names a missing one. */
export function dependenciesFirst(items: BatchItem[]): BatchItem[] {
  const depths = depthsOf(new Map(items.map(({ index, waitsFor }) => [index, waitsFor])));
  return [...depths.keys()].flatMap((index) => items[index] ?? []);
}

import {
  BOARD_DEFAULTS,
  type BoardSettings,
  type Epic,
  type EpicFields,
  epicDefaults,
  FORMAT_VERSION,
} from '../model/board.ts';
import { CONDITION_FIELDS, TASK_FIELDS } from '../model/fields.ts';
import { LIMITS } from '../model/limits.ts';
import {
  parseAgentState,
  parseBoolean,
  parseColor,
  parseConditionId,
  parseLane,
  parseParty,
} from '../model/requests/spelling.ts';
import { fingerprint } from '../model/rules/decisions.ts';
import type { Key, Scalars, Shape } from '../model/shapes.ts';
import { type Condition, highestConditionNumber, type Task, type TaskFields, withValidState } from '../model/task.ts';
import { shorten } from '../text/length.ts';
import type { MarkdownFile } from './frontmatter/document.ts';
import { FileFault, faultOf, tooLarge } from './frontmatter/fault.ts';
import { firstHeading } from './frontmatter/markdown-lines.ts';
import * as read from './frontmatter/readers.ts';

// Turns the model's description of a value into the function that reads it from a file.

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

function keyReader(key: Key): read.Reader<unknown> {
  const present = shapeReader(key.shape);
  const reader = key.isOptional || 'default' in key ? read.optional(present, key.default) : present;
  return key.isAddition ? warningInsteadOfFault(reader) : reader;
}

/** `special` has readers for the keys that need more than their description says. */
function mapReader<T>(
  keys: Record<keyof T, Key>,
  special: { [Name in keyof T]?: read.Reader<T[Name]> } = {},
): read.Reader<T> {
  const rows = Object.entries<Key>(keys);
  const readers = Object.fromEntries(rows.map(([name, key]) => [name, keyReader(key)]));
  const synonyms = rows.flatMap(([name, key]) => key.synonyms?.map((synonym) => [synonym, name]) ?? []);
  return read.record({ ...readers, ...special } as read.Readers<T>, Object.fromEntries(synonyms));
}

// The text of a file to a task, an epic or the settings. render.ts goes the other way.

type TypedCondition = Omit<Condition, 'id'> & { id?: string | undefined };

const fullCondition = mapReader<TypedCondition>({
  ...CONDITION_FIELDS,
  id: { ...CONDITION_FIELDS.id, isOptional: true },
});

/** A person may type a condition as its text alone. */
const typedConditions = read.list<TypedCondition>((value, path, file) =>
  fullCondition(typeof value === 'string' ? { text: value } : value, path, file),
);

function readConditions(file: MarkdownFile, nextConditionId: number | null): Condition[] {
  const typed = typedConditions(file.values.acceptance, ['acceptance'], file);
  let highest = Math.max(highestConditionNumber(typed), (nextConditionId ?? 1) - 1);
  const seen = new Set<string>();
  return typed.map(({ id = `AC-${++highest}`, ...others }, index) => {
    if (seen.has(id)) throw file.fault(['acceptance', index], `repeats the ID ${id}. Give it one of its own.`);
    seen.add(id);
    return { id, ...others };
  });
}

// Conditions are read apart, since a fault in them leaves the rest of the task usable.
const readTaskFields = mapReader<TaskFields>(TASK_FIELDS, { acceptance: () => [] });

function titleFromHeading(file: MarkdownFile): string {
  const heading = firstHeading(file.body);
  if (heading) return shorten(heading, LIMITS.title);
  const cause = file.parts.close || file.body.trim() ? 'The task has no title' : 'The file is empty';
  const remedy = 'Add `title: …` between two --- lines at the top, or a heading such as `# Fix the login`.';
  throw new FileFault(`${cause}. ${remedy}`, file.lineOf(['title']), 'title');
}

/** A full task must not stay stuck, so the changes that put it aside or bring it back may use the reserve. */
export function sizeLimitOf({ history }: TaskFields): number {
  const mayUseReserve = ['release', 'archive', 'restore'].includes(history.at(-1)?.kind ?? '');
  return LIMITS.fileBytes + (mayUseReserve ? LIMITS.taskReserveBytes : 0);
}

/** `stored` is the frontmatter as typed, and `task` what it means. Lesser faults are added to `file.faults`. */
export function readTask(id: number, file: MarkdownFile): { task: Task; stored: TaskFields } {
  const stored = readTaskFields(file.values, [], file);
  if (file.bytes > sizeLimitOf(stored)) throw tooLarge(LIMITS.fileBytes);
  let acceptanceError = false;
  try {
    stored.acceptance = readConditions(file, stored.nextConditionId);
  } catch (error) {
    acceptanceError = true;
    file.faults.push(faultOf(error));
  }
  const task = withValidState({
    id,
    ...stored,
    title: stored.title || titleFromHeading(file),
    body: file.body,
    acceptanceError,
  });
  if (task.owner && parseParty(task.owner)) {
    file.warn(
      ['owner'],
      `is a person's name. To say whether a person or an agent does the work, rename it to assignee.`,
    );
  }
  if (task.pendingRequest) task.pendingRequestId ??= fingerprint(task.pendingRequest);
  else if (task.agentStatus === 'pending') {
    file.warn(['agentStatus'], `is pending, but there is no question. Run \`agboard state ${id} idle\`, or ask one.`);
  }
  return { task, stored };
}

/** Undefined, with a warning, unless it is a list of distinct task IDs. The tasks then go by ID. */
function readPriority(file: MarkdownFile): number[] | undefined {
  try {
    const ids = read.list(read.taskId)(file.values.priority, ['priority'], file);
    if (new Set(ids).size < ids.length) throw file.fault(['priority'], 'names a task twice. Keep one of the two.');
    return ids;
  } catch (error) {
    file.faults.push({ ...faultOf(error), severity: 'warning' });
    return undefined;
  }
}

const readEpicFields = read.record<EpicFields>(
  {
    name: read.optional(read.line(LIMITS.title), ''),
    color: read.optional(read.scalar(parseColor, 'a colour in quotes, such as "#3B82F6"'), ''),
    createdAt: read.optionalTime,
    priority: () => [],
  },
  { title: 'name', order: 'priority' },
);

export function epicNameFrom(id: string, body: string): string {
  return shorten(firstHeading(body) ?? id, LIMITS.title);
}

/** `stored` is the frontmatter as typed, and `epic` what it means. */
export function readEpic(id: string, file: MarkdownFile): { epic: Epic; stored: EpicFields } {
  const priority = readPriority(file);
  const stored = { ...readEpicFields(file.values, [], file), priority: priority ?? [] };
  const name = stored.name || epicNameFrom(id, file.body);
  const color = stored.color || epicDefaults(id).color;
  return { stored, epic: { id, ...stored, name, color, priorityError: !priority, body: file.body } };
}

const projectId = (text: string): string | undefined => (/^[0-9a-f]{32}$/.test(text) ? text : undefined);
const worktrees = (text: string): BoardSettings['worktrees'] | undefined =>
  (['shared', 'separate'] as const).find((each) => each === text.toLowerCase());

const command = keyReader({ shape: 'words', default: null, isAddition: true }) as read.Reader<string | null>;

const readSettingsFields = read.record<BoardSettings>({
  formatVersion: read.scalar(
    (text) => (Number(text) === FORMAT_VERSION ? FORMAT_VERSION : undefined),
    String(FORMAT_VERSION),
  ),
  id: read.scalar(projectId, '32 lowercase hex digits'),
  name: read.line(LIMITS.boardName),
  createdAt: read.optionalTime,
  worktrees: read.optional(read.scalar(worktrees, 'shared or separate'), 'shared'),
  epicOrder: read.set(read.epicId),
  priority: (_value, _path, file) => readPriority(file) ?? [],
  nextTaskId: read.optional(read.wholeNumber, null),
  check: command,
  setup: command,
  review: keyReader({ shape: 'flag', default: false, isAddition: true }) as read.Reader<boolean>,
});

/** Of a later format only the version is read, since its other keys may mean anything. */
export function readSettings(file: MarkdownFile): BoardSettings {
  const formatVersion = Number(file.values.formatVersion);
  return formatVersion > FORMAT_VERSION
    ? { ...BOARD_DEFAULTS, formatVersion }
    : readSettingsFields(file.values, [], file);
}

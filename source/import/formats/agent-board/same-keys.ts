// The keys that an Agent Board task shares with one here go through the board's own reader.

import { isMap, MarkdownFile, type Values } from '../../../format/frontmatter/document.ts';
import { FileFault, faultOf } from '../../../format/frontmatter/fault.ts';
import { readTask } from '../../../format/task-format.ts';
import { parseLane } from '../../../model/requests/spelling.ts';
import { TASK_DEFAULTS, type Task } from '../../../model/task.ts';
import { safeJson } from '../../../text/escape.ts';
import type { Fields } from '../../reading/fields.ts';
import { standingFields, standingOf } from '../../reading/statuses.ts';
import type { Detail } from '../../source.ts';
import type { Warning } from '../../warnings.ts';

type Result = { task: Task; details: Detail[] };
type Refusal = { field: string | null; reason: string };

const READ_APART = ['uid', 'source', 'title', 'epicId', 'dependsOn'];
const SAME_KEYS = Object.keys(TASK_DEFAULTS).filter((key) => !READ_APART.includes(key));

/** What reading left out of `typed`, at any depth. */
function unread(name: string, typed: unknown, read: unknown): Detail[] {
  if (Array.isArray(typed) && Array.isArray(read)) {
    return typed.filter(Boolean).flatMap((item, index) => unread(`${name} ${index + 1}`, item, read[index]));
  }
  if (!isMap(typed)) return [];
  if (!isMap(read)) return [[name, typed]];
  return Object.entries(typed).flatMap(([key, value]): Detail[] =>
    Object.hasOwn(read, key) ? unread(`${name} ${key}`, value, read[key]) : [[`${name} ${key}`, value]],
  );
}

function tryReading(values: Values): Task | Refusal {
  try {
    const file = new MarkdownFile(`---\n${safeJson({ ...values, title: '-' })}\n---\n`);
    const { task } = readTask(0, file);
    if (task.agentStatus === 'pending' && !task.pendingRequest) {
      return { field: 'agentStatus', reason: 'agentStatus is pending, but there is no question.' };
    }
    return file.faults.find(({ severity }) => severity === 'error') ?? task;
  } catch (error) {
    return faultOf(error);
  }
}

/** A key that is refused is set aside for the body, and the rest are read again. */
function readLeniently(values: Values, warnings: Warning[]): Result {
  const outcome = tryReading(values);
  if (!('reason' in outcome)) {
    const read: Values = outcome;
    return { task: outcome, details: Object.keys(values).flatMap((key) => unread(key, values[key], read[key])) };
  }
  const key = outcome.field ?? '';
  if (!Object.hasOwn(values, key)) throw new FileFault(outcome.reason, null);
  warnings.push({ kind: 'value', text: `${outcome.reason.split(/\.(?: |$)/)[0]}. All of ${key} is kept in the body.` });
  const { [key]: refused, ...others } = values;
  const { task, details } = readLeniently(others, warnings);
  return { task, details: [[key, refused], ...details] };
}

export function takeSameKeys(fields: Fields): Result {
  const values = Object.fromEntries(SAME_KEYS.map((key) => [key, fields.take(key, (value) => value, 'a value')]));
  // The later format says whose draft it is, and has more lanes, such as one for work that nobody has chosen yet.
  if (fields.take('draft', (value) => value !== false, 'human or ai')) values.isDraft = true;
  const status = values.taskStatus;
  if (typeof status !== 'string' || !status || parseLane(status)) return readLeniently(values, fields.warnings);
  const standing = standingOf(status);
  const { task, details } = readLeniently(
    { ...values, taskStatus: 'todo', ...standingFields(standing) },
    fields.warnings,
  );
  if (standing === 'backlog') return { task, details };
  const outcome = standing ? 'goes by its word' : 'is not understood, so the task is a draft';
  fields.warnings.push({ kind: 'status', text: `The lane "${status}" ${outcome}. It is kept in the body.` });
  return { task, details: [['taskStatus', status], ...details] };
}

import { type Epic, type EpicFields, epicDefaults } from '../model/epic.ts';
import { LIMITS } from '../model/limits.ts';
import { parseColor } from '../model/requests/spelling.ts';
import { shorten } from '../text/length.ts';
import type { MarkdownFile } from './frontmatter/document.ts';
import { faultOf } from './frontmatter/fault.ts';
import { firstHeading } from './frontmatter/markdown-lines.ts';
import * as read from './frontmatter/readers.ts';

/** Undefined, with a warning, unless it is a list of distinct task IDs. The tasks then go by ID. */
export function readPriority(file: MarkdownFile): number[] | undefined {
  try {
    const ids = read.list(read.taskId)(file.values.priority, ['priority'], file);
    if (new Set(ids).size < ids.length) throw file.fault(['priority'], 'names a task twice. Keep one of the two.');
    return ids;
  } catch (error) {
    file.faults.push({ ...faultOf(error), severity: 'warning' });
    return undefined;
  }
}

const readFields = read.record<EpicFields>(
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
  const stored = { ...readFields(file.values, [], file), priority: priority ?? [] };
  const name = stored.name || epicNameFrom(id, file.body);
  const color = stored.color || epicDefaults(id).color;
  return { stored, epic: { id, ...stored, name, color, priorityError: !priority, body: file.body } };
}

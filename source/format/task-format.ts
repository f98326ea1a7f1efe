import { CONDITION_FIELDS, TASK_FIELDS } from '../model/fields.ts';
import { LIMITS } from '../model/limits.ts';
import { parseParty } from '../model/requests/spelling.ts';
import { derivedRequestId } from '../model/rules/decisions.ts';
import { type Condition, highestConditionNumber, type Task, type TaskFields, withValidState } from '../model/task.ts';
import { shorten } from '../text/length.ts';
import type { MarkdownFile } from './frontmatter/document.ts';
import { FileFault, faultOf, tooLarge } from './frontmatter/fault.ts';
import { firstHeading } from './frontmatter/markdown-lines.ts';
import * as read from './frontmatter/readers.ts';
import { mapReader } from './shape-readers.ts';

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
const readFields = mapReader<TaskFields>(TASK_FIELDS, { acceptance: () => [] });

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
  const stored = readFields(file.values, [], file);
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
  if (task.pendingRequest) task.pendingRequestId ??= derivedRequestId(task.pendingRequest);
  else if (task.agentStatus === 'pending') {
    file.warn(['agentStatus'], `is pending, but there is no question. Run \`agboard state ${id} idle\`, or ask one.`);
  }
  return { task, stored };
}

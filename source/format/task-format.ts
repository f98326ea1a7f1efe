import { LIMITS } from '../model/limits.ts';
import { derivedRequestId } from '../model/rules/decisions.ts';
import { parseAgentState, parseConditionId, parseLane } from '../model/spelling.ts';
import {
  type Answer,
  type Choice,
  type Condition,
  type HistoryEntry,
  highestConditionNumber,
  type PendingRequest,
  type Task,
  type TaskFields,
  withValidState,
} from '../model/task.ts';
import { shorten } from '../text/length.ts';
import type { MarkdownFile } from './frontmatter/document.ts';
import { FileFault, faultOf } from './frontmatter/fault.ts';
import { firstHeading } from './frontmatter/markdown-lines.ts';
import * as read from './frontmatter/readers.ts';

type TypedCondition = Omit<Condition, 'id'> & { id?: string | undefined };

const fullCondition = read.record<TypedCondition>(
  {
    id: read.optional(read.scalar(parseConditionId, 'an ID such as AC-2'), undefined),
    text: read.scalar((text) => text || undefined, 'text, in quotes if it holds a colon'),
    done: read.flag,
  },
  { checked: 'done', complete: 'done', completed: 'done', met: 'done' },
);

const typedConditions = read.list<TypedCondition>((value, path, file) =>
  typeof value === 'string' ? { text: value, done: false } : fullCondition(value, path, file),
);

function readConditions(file: MarkdownFile): Condition[] {
  const typed = typedConditions(file.values.acceptance, ['acceptance'], file);
  let highest = highestConditionNumber(typed);
  const seen = new Set<string>();
  return typed.map(({ id = `AC-${++highest}`, text, done }, index) => {
    if (seen.has(id)) throw file.fault(['acceptance', index], `repeats the ID ${id}. Give it one of its own.`);
    seen.add(id);
    return { id, text, done };
  });
}

const pendingRequest = read.record<PendingRequest>({
  question: read.text,
  choices: read.list(read.record<Choice>({ id: read.text, label: read.text })),
  recommendedChoiceId: read.optional(read.text, undefined),
  askedAt: read.optionalTime,
});

const answer = read.record<Answer>({
  requestId: read.optionalText,
  question: read.optional(read.text, ''),
  askedAt: read.optionalTime,
  actor: read.optional(read.party, 'human'),
  choiceId: read.optionalText,
  choiceLabel: read.optionalText,
  text: read.optionalText,
  at: read.optionalTime,
});

const historyEntry = read.record<HistoryEntry>(
  {
    at: read.time,
    kind: read.optional(read.text, undefined),
    actor: read.optional(read.party, undefined),
    by: read.optional(read.text, undefined),
    reason: read.optional(read.text, ''),
  },
  { text: 'reason', note: 'reason', message: 'reason', comment: 'reason' },
);

const SYNONYMS = {
  status: 'taskStatus',
  lane: 'taskStatus',
  column: 'taskStatus',
  state: 'agentStatus',
  epic: 'epicId',
  draft: 'isDraft',
  owner: 'assignee',
  tags: 'labels',
  depends: 'dependsOn',
  dependencies: 'dependsOn',
  blockedby: 'dependsOn',
  ac: 'acceptance',
  acceptancecriteria: 'acceptance',
  conditions: 'acceptance',
};

const readFields = read.record<TaskFields>(
  {
    uid: read.optionalText,
    title: read.optional(read.line(LIMITS.title), ''),
    assignee: read.optional(read.party, 'ai'),
    epicId: read.optional(read.epicId, null),
    taskStatus: read.optional(read.scalar(parseLane, 'todo, doing or done'), 'todo'),
    agentStatus: read.optional(read.scalar(parseAgentState, 'idle, running or pending'), 'idle'),
    isDraft: read.flag,
    review: read.flag,
    submittedAt: read.optionalTime,
    labels: read.set(read.text),
    dependsOn: read.set(read.taskId),
    claimedBy: read.optionalText,
    createdAt: read.optionalTime,
    startedAt: read.optionalTime,
    taskStatusChangedAt: read.optionalTime,
    archivedAt: read.optionalTime,
    onboardingSample: read.optional(read.record({ runId: read.text, ordinal: read.wholeNumber }), null),
    source: read.optional(read.record({ tool: read.text, id: read.text }), null),
    // Read apart, since bad conditions leave the rest of the task usable.
    acceptance: () => [],
    pendingRequestId: read.optionalText,
    pendingRequest: read.optional(pendingRequest, null),
    requestAnswers: read.list(answer),
    history: read.list(historyEntry),
  },
  SYNONYMS,
);

function titleFromHeading(file: MarkdownFile): string {
  const heading = firstHeading(file.body);
  if (heading) return shorten(heading, LIMITS.title);
  const cause = file.parts.close || file.body.trim() ? 'The task has no title' : 'The file is empty';
  const remedy = 'Add `title: …` between two --- lines at the top, or a heading such as `# Fix the login`.';
  throw new FileFault(`${cause}. ${remedy}`, file.lineOf(['title']), 'title');
}

/** `stored` is the frontmatter as typed, and `task` what it means. Lesser faults are added to `file.faults`. */
export function readTask(id: number, file: MarkdownFile): { task: Task; stored: TaskFields } {
  const stored = readFields(file.values, [], file);
  let acceptanceError = false;
  try {
    stored.acceptance = readConditions(file);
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
  if (task.pendingRequest) task.pendingRequestId ??= derivedRequestId(task.pendingRequest);
  else if (task.agentStatus === 'pending') {
    file.warn(['agentStatus'], `is pending, but there is no question. Run \`agboard state ${id} idle\`, or ask one.`);
  }
  return { task, stored };
}

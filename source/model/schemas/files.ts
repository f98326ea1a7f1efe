// The frontmatter as agboard writes it. `satisfies` keeps each schema in step with its type.
import * as z from 'zod/mini';
import { type BoardSettings, FORMAT_VERSION } from '../board.ts';
import type { EpicFields } from '../epic.ts';
import { LIMITS } from '../limits.ts';
import { COLOR, EPIC_ID } from '../spelling.ts';
import { AGENT_STATES, LANES, PARTIES, type TaskFields } from '../task.ts';

export const text = z.string();
export const count = z.int().check(z.nonnegative());
export const taskId = z.int().check(z.positive());
export const epicId = z.string().check(z.regex(EPIC_ID), z.maxLength(LIMITS.epicId));
export const time = z.string().check(z.regex(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/));
export const projectId = z.string().check(z.regex(/^[0-9a-f]{32}$/));

const party = z.enum(PARTIES);
const maybeText = z.nullable(text);
const maybeTime = z.nullable(time);

export const storedAnswer = z.object({
  requestId: maybeText,
  question: text,
  askedAt: maybeTime,
  actor: party,
  choiceId: maybeText,
  choiceLabel: maybeText,
  text: maybeText,
  at: maybeTime,
});

export const pendingRequest = z.object({
  question: text,
  choices: z.array(z.object({ id: text, label: text })),
  recommendedChoiceId: z.optional(text),
  askedAt: maybeTime,
});

export const taskFields = z.object({
  uid: maybeText,
  title: text,
  assignee: party,
  epicId: z.nullable(epicId),
  taskStatus: z.enum(LANES),
  agentStatus: z.enum(AGENT_STATES),
  isDraft: z.boolean(),
  review: z.boolean(),
  submittedAt: maybeTime,
  labels: z.array(text),
  dependsOn: z.array(taskId),
  claimedBy: maybeText,
  createdAt: maybeTime,
  startedAt: maybeTime,
  taskStatusChangedAt: maybeTime,
  archivedAt: maybeTime,
  onboardingSample: z.nullable(z.object({ runId: text, ordinal: count })),
  source: z.nullable(z.object({ tool: text, id: text })),
  acceptance: z.array(z.object({ id: z.string().check(z.regex(/^AC-[1-9]\d*$/)), text, done: z.boolean() })),
  pendingRequestId: maybeText,
  pendingRequest: z.nullable(pendingRequest),
  requestAnswers: z.array(storedAnswer),
  history: z.array(
    z.object({ at: time, kind: z.optional(text), actor: z.optional(party), by: z.optional(text), reason: text }),
  ),
}) satisfies z.ZodMiniType<TaskFields>;

export const epicFields = z.object({
  name: text,
  color: z.string().check(z.regex(COLOR)),
  createdAt: maybeTime,
  priority: z.array(taskId),
}) satisfies z.ZodMiniType<EpicFields>;

export const project = z.object({ id: projectId, name: text, createdAt: maybeTime });

const settings = z.extend(project, {
  formatVersion: z.literal(FORMAT_VERSION),
  worktrees: z.enum(['shared', 'separate']),
  epicOrder: z.array(epicId),
  priority: z.array(taskId),
  nextTaskId: z.nullable(count),
}) satisfies z.ZodMiniType<BoardSettings>;

/** A key at its default need not be written. */
export const FILE_SCHEMAS = {
  'task-file': z.partial(taskFields),
  'epic-file': z.partial(epicFields),
  'board-file': z.partial(settings, {
    createdAt: true,
    worktrees: true,
    epicOrder: true,
    priority: true,
    nextTaskId: true,
  }),
};

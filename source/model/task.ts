import { keysWith, TASK_FIELDS, TASK_KEYS } from './fields.ts';
import { recordOf } from './records.ts';
import { formatTime } from './time.ts';

export const LANES = ['todo', 'doing', 'done'] as const;
export const AGENT_STATES = ['idle', 'running', 'pending'] as const;
export const PARTIES = ['ai', 'human'] as const;

export type Lane = (typeof LANES)[number];
export type AgentState = (typeof AGENT_STATES)[number];
export type Party = (typeof PARTIES)[number];

export const LANE_NAMES: Record<Lane, string> = { todo: 'Todo', doing: 'Doing', done: 'Done' };

export type Condition = {
  id: string;
  text: string;
  done: boolean;
  /** A shell command that verifies it. */
  check?: string;
  /** Marks a condition that agboard itself added. */
  topic?: string;
};
/** A condition as a request gives it. */
export type NewCondition = string | { text: string; check?: string | null | undefined };
export type Landed = { commit: string; into: string; at: string };

/** What a planning task has proposed. `marks` tell the planner's words from the person's; see plans/edits.ts. */
export type Plan = { epicId: string | null; marks: string; tasks: Array<{ key: string; uid: string; marks: string }> };

export const NO_PLAN: Plan = { epicId: null, marks: '', tasks: [] };

/** One try of an agent in a team. Null stands for what its client doesn't report. */
export type Run = {
  at: string;
  by: string;
  /** `work`, `review` or `plan`. */
  role: string;
  client: string | null;
  model: string | null;
  outcome: string;
  seconds: number;
  inputTokens: number | null;
  outputTokens: number | null;
  costUsd: number | null;
};

export function runEnd({ at, seconds }: Run): string {
  const end = new Date(Date.parse(at) + seconds * 1000);
  return /^\d{4}-/.test(end.toJSON()) ? formatTime(end) : at;
}

export type Choice = { id: string; label: string };
export type Question = {
  question: string;
  choices: Choice[];
  recommendedChoiceId?: string;
  /** Marks a question that agboard itself asks, so that a rule can act on its answer. */
  topic?: string;
};
export type PendingRequest = Question & { askedAt: string | null };
/** `reopens` marks a move out of Done, which a merge must tell from any other move. */
export type HistoryEntry = { at: string; kind?: string; actor?: Party; by?: string; reason: string; reopens?: boolean };

export type Answer = {
  requestId: string | null;
  question: string;
  topic?: string;
  askedAt: string | null;
  actor: Party;
  choiceId: string | null;
  choiceLabel: string | null;
  text: string | null;
  at: string | null;
};

/** The frontmatter of a TASK.md. Each key has a row in `TASK_FIELDS`. */
export type TaskFields = {
  uid: string | null;
  title: string;
  assignee: Party;
  /** The person who answers for it, whether a person or an agent does the work. */
  owner: string | null;
  epicId: string | null;
  taskStatus: Lane;
  agentStatus: AgentState;
  isDraft: boolean;
  /** The archived, unfinished dependencies that made it a draft. Restoring the last of them releases it. */
  draftFor: number[];
  review: boolean;
  submittedAt: string | null;
  labels: string[];
  dependsOn: number[];
  claimedBy: string | null;
  branch: string | null;
  pullRequest: string | null;
  landed: Landed | null;
  createdAt: string | null;
  startedAt: string | null;
  taskStatusChangedAt: string | null;
  archivedAt: string | null;
  onboardingSample: { runId: string; ordinal: number } | null;
  source: { tool: string; id: string } | null;
  /** Set on a planning task, whose agent hands in a plan and no code. */
  plan: Plan | null;
  acceptance: Condition[];
  /** Keeps the number of a removed condition from being given again. */
  nextConditionId: number | null;
  pendingRequestId: string | null;
  pendingRequest: PendingRequest | null;
  requestAnswers: Answer[];
  runs: Run[];
  history: HistoryEntry[];
};

export type Task = TaskFields & { id: number; body: string; acceptanceError: boolean };

/** Every key at its default, in the order that files are written in. */
export const TASK_DEFAULTS = recordOf<TaskFields>(TASK_KEYS, (key) => TASK_FIELDS[key].default);

/** Keys that are valid only in certain combinations, and so change and merge together. */
export const STATE_KEYS = keysWith('merge', 'state');

/** Meeting its conditions doesn't finish it: a person signs it off, or its work has yet to land. */
export const endsBySubmitting = ({ review, branch }: Pick<TaskFields, 'review' | 'branch'>): boolean =>
  review || branch !== null;

/** Drops whatever the task's lane and assignee rule out, as when a person edits only `taskStatus` in the file. */
export function withValidState<T extends TaskFields>(task: T): T {
  const isForAgents = task.assignee === 'ai' && task.taskStatus !== 'done' && !task.archivedAt;
  const submittedAt = endsBySubmitting(task) && task.taskStatus === 'doing' ? task.submittedAt : null;
  const isWorkable = isForAgents && !submittedAt;
  const isValid = isWorkable && (task.agentStatus !== 'running' || task.taskStatus === 'doing');
  const agentStatus = isValid ? task.agentStatus : 'idle';
  return {
    ...task,
    agentStatus,
    submittedAt,
    claimedBy: isWorkable ? task.claimedBy : null,
    pendingRequestId: agentStatus === 'pending' ? task.pendingRequestId : null,
    pendingRequest: agentStatus === 'pending' ? task.pendingRequest : null,
  };
}

/** Every time at which the task is known to have been written, in no order. */
export function writeTimes(task: TaskFields): string[] {
  const times = [task.createdAt, task.startedAt, task.taskStatusChangedAt, task.archivedAt, task.submittedAt];
  return [...times.filter((time) => time !== null), ...task.history.map((entry) => entry.at)];
}

/** A sync ends a body with this where it had to keep two versions of some lines. Deleting it clears the Inbox's item. */
export const TWO_VERSIONS_MARK = '<!-- agboard:two-versions';

export function updatedAt(task: TaskFields): string | null {
  let latest = '';
  for (const time of writeTimes(task)) if (time > latest) latest = time;
  return latest || null;
}

/** What a person wrote to whoever works on the task. An entry typed into the file may name no actor. */
export function commentsOf({ history }: Pick<TaskFields, 'history'>): HistoryEntry[] {
  return history.filter(({ kind, actor }) => actor !== 'ai' && (kind === undefined || kind === 'send-back'));
}

export const SUMMARY = 'summary';

/** What the agent said on finishing: its last message, or else its last note. */
export function closingSummary({ history }: Pick<TaskFields, 'history'>): HistoryEntry | undefined {
  return history.findLast(
    ({ kind, actor, reason }) =>
      actor === 'ai' && (kind ?? SUMMARY) === SUMMARY && !/^Commit subject:.*$/i.test(reason),
  );
}

function conditionNumber(id: string): number {
  return Number(id.slice('AC-'.length));
}

export function highestConditionNumber(conditions: ReadonlyArray<{ id?: string | undefined }>): number {
  return conditions.reduce((highest, { id }) => Math.max(highest, id ? conditionNumber(id) : 0), 0);
}

export const newCondition = (id: string, text: string): Condition => ({ id, text, done: false });

type Conditions = Pick<TaskFields, 'acceptance' | 'nextConditionId'>;

export function nextConditionNumber({ acceptance, nextConditionId }: Conditions): number {
  return Math.max(highestConditionNumber(acceptance) + 1, nextConditionId ?? 1);
}

/** The task's conditions, followed by a new one for each text. */
export function withConditions(task: Conditions, texts: NewCondition[]): Condition[] {
  const next = nextConditionNumber(task);
  const added = texts.map((each, index): Condition => {
    const { text, check } = typeof each === 'string' ? { text: each, check: null } : each;
    return { ...newCondition(`AC-${next + index}`, text), ...(check && { check }) };
  });
  return [...task.acceptance, ...added];
}

/** `nextConditionId` is written only if the conditions that remain no longer show which IDs have been used. */
export function withRemainingConditions<T extends Conditions>(task: T, acceptance: Condition[]): T {
  const [changed, next] = [{ ...task, acceptance }, nextConditionNumber(task)];
  return nextConditionNumber(changed) < next ? { ...changed, nextConditionId: next } : changed;
}

export const FEEDBACK_TOPIC = 'feedback';

/** A person's reason for wanting more, such as "You changed nothing", is a request and no statement to make true. */
export const conditionText = ({ text, topic }: Condition): string =>
  topic === FEEDBACK_TOPIC ? `Act on this feedback: "${text}"` : text;

export const LANDING_TOPIC = 'landing';

/** The one condition that agboard adds by itself, when work can't land. */
export const isLandingCondition = ({ topic }: Condition): boolean => topic === LANDING_TOPIC;

/** Ticks the landing condition. Nothing has to verify it, since the work is checked again before it lands. */
export function withLandingMet(task: Task): Task {
  const acceptance = task.acceptance.map((each) => (isLandingCondition(each) ? { ...each, done: true } : each));
  return { ...task, acceptance };
}

// Tasks and epics as the JSON output has them.
import type { Board, Epic } from './board.ts';
import { blockedBy, type TaskLookup } from './readiness.ts';
import type { TaskSummary } from './summary.ts';
import { type Answer, type Lane, type Task, updatedAt } from './task.ts';

export type TaskView = Task & { blockedBy: number[]; updatedAt: string | null };

export type TaskRow = Pick<
  TaskSummary,
  | 'id'
  | 'title'
  | 'assignee'
  | 'epicId'
  | 'taskStatus'
  | 'agentStatus'
  | 'isDraft'
  | 'labels'
  | 'claimedBy'
  | 'acceptance'
  | 'updatedAt'
> & { blockedBy: number[]; owner?: string };

export type Counts = Record<Lane | 'archived', number>;
export type EpicView = Omit<Epic, 'createdAt'> & { counts: Counts };

type TaskSurroundings = TaskLookup & { epics: { has: (id: string) => boolean } };

export function taskView(task: Task, board: TaskSurroundings): TaskView {
  const { id, body, acceptanceError, ...fields } = task;
  return {
    id,
    ...fields,
    epicId: task.epicId !== null && board.epics.has(task.epicId) ? task.epicId : null,
    body,
    acceptanceError,
    blockedBy: blockedBy(task, board),
    updatedAt: updatedAt(task),
  };
}

export function taskRow(task: TaskSummary, board: Board): TaskRow {
  return {
    id: task.id,
    title: task.title,
    assignee: task.assignee,
    epicId: task.epicId,
    taskStatus: task.taskStatus,
    agentStatus: task.agentStatus,
    isDraft: task.isDraft,
    labels: task.labels,
    blockedBy: blockedBy(task, board),
    claimedBy: task.claimedBy,
    acceptance: task.acceptance,
    updatedAt: task.updatedAt,
    owner: task.owner ?? undefined,
  };
}

export function countTasks(tasks: Iterable<TaskSummary>): Counts {
  const counts = { todo: 0, doing: 0, done: 0, archived: 0 };
  for (const task of tasks) counts[task.archivedAt ? 'archived' : task.taskStatus]++;
  return counts;
}

export function epicView({ id, name, color, body, priority, priorityError }: Epic, members: TaskSummary[]): EpicView {
  return { id, name, color, body, priority, priorityError, counts: countTasks(members) };
}

export type AnswerView = Pick<Answer, 'actor' | 'choiceId' | 'choiceLabel' | 'text'>;

export function answerView({ actor, choiceId, choiceLabel, text }: Answer): AnswerView {
  return { actor, choiceId, choiceLabel, text };
}

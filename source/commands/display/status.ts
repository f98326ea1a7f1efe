// A task's situation in a few words.

import type { Reply } from '../../cli/command.ts';
import { summarize, type TaskSummary } from '../../model/summary.ts';
import { LANE_NAMES } from '../../model/task.ts';
import type { TaskView } from '../../model/views.ts';
import type { TaskChange } from '../../operations/change.ts';
import { safeLine } from '../../text/escape.ts';
import { paint } from './style.ts';

export function statusWords(task: TaskSummary, blockedBy: number[]): string[] {
  const { acceptance, agentStatus, claimedBy } = task;
  const words = [
    task.archivedAt && 'archived',
    task.isDraft && 'draft',
    task.assignee === 'human' && 'for a person',
    task.owner && `owned by ${safeLine(task.owner)}`,
    agentStatus === 'pending' && paint('yellow', 'needs an answer'),
    task.submittedAt && paint('yellow', 'needs review'),
    agentStatus === 'running' && paint('green', 'running'),
    claimedBy && `claimed by ${safeLine(claimedBy)}`,
    task.taskStatus !== 'done' && blockedBy.length > 0 && `waits for ${blockedBy.join(', ')}`,
    task.acceptanceError && paint('red', 'conditions unreadable'),
    acceptance.total > 0 && `${acceptance.done}/${acceptance.total}`,
  ];
  return words.filter((word) => typeof word === 'string');
}

export function taskLine(task: TaskView): string {
  const status = [LANE_NAMES[task.taskStatus], ...statusWords(summarize(task), task.blockedBy)].join(' · ');
  return `${paint('bold', `#${task.id}`)} ${safeLine(task.title)}  [${status}]`;
}

export function changeLine({ task, before, after, provisional }: TaskChange): string {
  const note = provisional ? '  (the ID may change at the next sync)' : before === after && '  (unchanged)';
  return `${taskLine(task)}${note ? paint('dim', note) : ''}`;
}

/** The reply of every command that changes one task. */
export function taskReply(change: TaskChange): Reply {
  return { json: { task: change.task, provisional: change.provisional }, text: () => changeLine(change) };
}

export function tasksReply(changes: TaskChange[], ifNone = 'No task matches.'): Reply {
  const tasks = changes.map(({ task }) => task);
  return {
    json: { tasks, provisional: changes[0]?.provisional },
    text: () => changes.map(changeLine).join('\n') || ifNone,
  };
}

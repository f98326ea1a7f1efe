// Tasks, epics and problems, each in a line or a few words.

import type { Reply } from '../../cli/command.ts';
import { type Problem, placeOf } from '../../model/board.ts';
import { summarize, type TaskSummary } from '../../model/summary.ts';
import { LANE_NAMES } from '../../model/task.ts';
import type { PermissionRequest } from '../../model/team/work.ts';
import type { Counts, EpicView, TaskView } from '../../model/views.ts';
import { type Concern, describeConcern } from '../../model/work/concerns.ts';
import { type Stage, stageInFile } from '../../model/work/stage.ts';
import type { TaskChange } from '../../operations/change.ts';
import { safeLine } from '../../text/escape.ts';
import { plural } from '../../text/numbers.ts';
import { paint } from './style.ts';

const STAGE_WORDS: Partial<Record<Stage, [Parameters<typeof paint>[0], string]>> = {
  preparing: ['green', 'running'],
  working: ['green', 'running'],
  interrupted: ['red', 'interrupted'],
  permission: ['yellow', 'needs a permission'],
  question: ['yellow', 'needs an answer'],
  submitted: ['yellow', 'submitted'],
  unchecked: ['yellow', 'needs review, not checked yet'],
  checking: ['green', 'being checked'],
  review: ['yellow', 'needs review'],
  queued: ['yellow', 'ready to land'],
  held: ['dim', 'submitted'],
  blocked: ['red', 'blocked'],
  offered: ['yellow', 'in a pull request'],
  landing: ['green', 'landing'],
};

export function statusWords(task: TaskSummary, stage: Stage, blockedBy: number[]): string[] {
  const { acceptance, claimedBy } = task;
  const stageWord = STAGE_WORDS[stage];
  const words = [
    task.archivedAt && 'archived',
    task.isDraft && 'draft',
    task.assignee === 'human' && 'for a person',
    task.owner && `owned by ${safeLine(task.owner)}`,
    stageWord && paint(...stageWord),
    claimedBy && `claimed by ${safeLine(claimedBy)}`,
    task.taskStatus !== 'done' && blockedBy.length > 0 && `waits for ${blockedBy.join(', ')}`,
    task.acceptanceError && paint('red', 'conditions unreadable'),
    acceptance.total > 0 && `${acceptance.done}/${acceptance.total}`,
  ];
  return words.filter((word) => typeof word === 'string');
}

export function taskLine(task: TaskView, stage = stageInFile(task)): string {
  const status = [LANE_NAMES[task.taskStatus], ...statusWords(summarize(task), stage, task.blockedBy)].join(' · ');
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

export function countsText({ todo, doing, done, archived }: Counts): string {
  return `${todo} todo · ${doing} doing · ${done} done${archived ? ` · ${archived} archived` : ''}`;
}

export function epicLine({ id, name, counts }: EpicView): string {
  return `${paint('bold', id)}${name === id ? '' : ` ${safeLine(name)}`}  [${countsText(counts)}]`;
}

export function problemCounts(problems: Problem[]): string {
  const errors = problems.filter(({ severity }) => severity === 'error').length;
  return `${plural(errors, 'error')}, ${plural(problems.length - errors, 'warning')}`;
}

export function problemLines(problems: Problem[]): string {
  return problems
    .map((problem) => {
      const { severity, reason } = problem;
      const place = safeLine(placeOf(problem));
      return `${paint('bold', place)}: ${paint(severity === 'error' ? 'red' : 'yellow', severity)}: ${safeLine(reason)}`;
    })
    .join('\n');
}

/** Under a list: the errors in full, since they may be tasks that it lacks, and a count of the rest. */
export function problemFooter(problems: Problem[]): string {
  if (problems.length === 0) return '';
  const errors = problemLines(problems.filter(({ severity }) => severity === 'error'));
  return `${errors && `${errors}\n`}${problemCounts(problems)}. \`agboard doctor\` lists them.`;
}

export function concernLines(concerns: Concern[]): string[] {
  return concerns.map((concern) => paint('yellow', `! ${safeLine(describeConcern(concern))}`));
}

/** Line ends are marked, or a second command could pass for an argument of the first. */
export const requestLine = ({ tool, text }: PermissionRequest): string =>
  safeLine(`${tool}: ${text.replaceAll('\n', ' ↵ ')}`);

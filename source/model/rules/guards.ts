// What an agent may not do. These restrain a cooperative agent, and are not authentication.
import { BoardError, type ErrorCode } from '../errors.ts';
import type { Task } from '../task.ts';
import { type Context, isAgent } from './context.ts';

const ASK_A_PERSON = 'Ask a person to do it. If you are one, in a script, add --actor human.';

export function requirePerson(context: Pick<Context, 'actor'>, action: string): void {
  if (isAgent(context)) throw new BoardError('human_only', `Only a person may ${action}.`, ASK_A_PERSON);
}

export function refuseArchived(task: Task): void {
  if (!task.archivedAt) return;
  const reason = `A person can bring it back with \`agboard restore ${task.id}\`.`;
  throw new BoardError('task_archived', `Task ${task.id} is archived.`, reason);
}

export function refuseDraft(task: Task): void {
  if (!task.isDraft) return;
  const reason = `Leave it until a person releases it with \`agboard edit ${task.id} --no-draft\`.`;
  throw new BoardError('task_is_draft', `Task ${task.id} is a draft.`, reason);
}

export function refuseDone(task: Task): void {
  if (task.taskStatus !== 'done') return;
  const reason = `An agent can still add a note to it. A person can reopen it with \`agboard mv ${task.id} todo\`, in a script with --actor human.`;
  throw new BoardError('task_is_done', `Task ${task.id} is Done.`, reason);
}

export function refuseUnreadableConditions(task: Task, code: ErrorCode): void {
  if (!task.acceptanceError) return;
  const reason = 'Mend `acceptance` in its file; `agboard doctor` gives the line.';
  throw new BoardError(code, `The conditions of task ${task.id} can't be read.`, reason);
}

export function guardNote(task: Task, context: Context): void {
  if (!isAgent(context)) return;
  refuseArchived(task);
  refuseDraft(task);
}

export function guardChange(task: Task, context: Context): void {
  guardNote(task, context);
  if (isAgent(context)) refuseDone(task);
  // Without its branch, the task would become Done although none of its code lands.
  if (context.actor?.teamTaskId === task.id && !task.branch)
    throw new BoardError(
      'task_claimed',
      `Task ${task.id} no longer has your branch: its work was discarded, or git rewound the board.`,
      'Stop now. Your files are kept, and after a rewind a person can run `agboard recover`.',
    );
}

export function claimedError(task: Pick<Task, 'id' | 'claimedBy'>): BoardError {
  return new BoardError(
    'task_claimed',
    task.claimedBy ? `Task ${task.id} is claimed by ${task.claimedBy}.` : `Task ${task.id} is already Running.`,
    `Take another task with \`agboard claim\`. If the claim is yours, give its name with --as. A person can run \`agboard release ${task.id}\`.`,
  );
}

/** For a change of lane or state, which a claim reserves for its holder and for people. */
export function guardClaim(task: Task, { actor }: Context): void {
  const isAnotherAgent = actor?.kind === 'ai' && actor.isNamed && actor.name !== task.claimedBy;
  if (task.claimedBy !== null && isAnotherAgent) throw claimedError(task);
}

import type { Board } from '../../model/board.ts';
import { refuseCycle } from '../../model/dependencies.ts';
import {
  type NewTask,
  newTaskInput,
  reasonInput,
  type TaskEdit,
  taskEditInput,
  validate,
} from '../../model/requests/inputs.ts';
import * as content from '../../model/rules/content.ts';
import type { Rule } from '../../model/rules/context.ts';
import type { Task } from '../../model/task.ts';
import { taskView } from '../../model/views.ts';
import { rememberHeldTask } from '../../store/local/held-tasks.ts';
import { firstFreeId, readBoard } from '../../store/reading/read-board.ts';
import { findTaskByUid, taskIfReadable } from '../../store/reading/read-items.ts';
import { isSynced } from '../../store/sync/home.ts';
import { applyRule, applyToAll, changeTask, type TaskChange, write, writeWithoutSync } from '../change.ts';
import { requireDependencies } from '../claims/renumbered.ts';
import { withNamedOwner } from '../people.ts';
import { existingEpicId } from '../references.ts';
import type { Session } from '../session.ts';

// On a synced board, the remote has the last word on a new task's ID.

/** Gives the new tasks under their final IDs, after one exchange for them all. If that fails, they are `provisional`. */
export async function withAgreedIds<T extends TaskChange>({ root, actor }: Session, changes: T[]): Promise<T[]> {
  if (changes.length === 0 || !isSynced(root)) return changes;
  const { agreeOnIds } = await import('../sync/agreement.ts');
  const uids = changes.flatMap(({ after }) => after.uid ?? []);
  const isAgreed = await agreeOnIds(root, uids);
  const latest = (task: Task): Task => {
    const same = taskIfReadable(root, task.id);
    return (same?.uid === task.uid ? same : findTaskByUid(root, task.uid ?? '')) ?? task;
  };
  const tasks = changes.map(({ after }) => latest(after));
  const isRenumbered = tasks.some(({ id }, position) => id !== changes[position]?.after.id);
  const board = isRenumbered ? await readBoard(root) : undefined;
  return changes.map((change, position) => {
    const after = tasks[position] ?? change.after;
    // The agent may go on using this number after a sync has given it to another task.
    if (!isAgreed && actor.kind === 'ai' && after.uid)
      rememberHeldTask(root, { agent: actor.name, id: after.id, uid: after.uid });
    return {
      ...change,
      ...(board && { after, task: taskView(after, board) }),
      ...(!isAgreed && { provisional: true }),
    };
  });
}

export async function addTask(session: Session, request: NewTask): Promise<TaskChange> {
  const input = await withNamedOwner(session.root, validate(newTaskInput, request, 'task'));
  const added = await writeWithoutSync(session, (transaction, context): TaskChange => {
    const { board } = transaction;
    const epicId = typeof input.epicId === 'string' ? existingEpicId(board, input.epicId) : null;
    requireDependencies(board, context.actor, input.dependsOn ?? []);
    // A task may already name the ID that this one is about to get.
    refuseCycle(board, firstFreeId(board), input.dependsOn ?? []);
    const after = transaction.createTask((id) =>
      content.createTask(id, context, { ...input, epicId, review: input.review ?? board.settings.review }),
    );
    return { task: taskView(after, board), before: null, after };
  });
  const [agreed = added] = await withAgreedIds(session, [added]);
  return agreed;
}

/** An edit, with the checks that need the rest of the board. */
export function checkedEdit(board: Board, edit: TaskEdit): Rule {
  return (task, context) => {
    const epicId = typeof edit.epicId === 'string' ? existingEpicId(board, edit.epicId) : edit.epicId;
    const edited = content.editTask(task, context, { ...edit, epicId });
    const old = new Set(task.dependsOn);
    const added = edited.dependsOn.filter((dependency) => !old.has(dependency));
    requireDependencies(board, context.actor, added);
    refuseCycle(board, task.id, added);
    return edited;
  };
}

export async function editTask(session: Session, id: number, request: TaskEdit): Promise<TaskChange> {
  const edit = await withNamedOwner(session.root, validate(taskEditInput, request, 'task'));
  return write(session, (transaction, context) =>
    applyRule(transaction, context, id, checkedEdit(transaction.board, edit)),
  );
}

export async function addNote(session: Session, id: number, text: string): Promise<TaskChange> {
  const note = validate(reasonInput, text, 'note');
  return changeTask(session, id, (task, context) => content.addNote(task, context, note));
}

export async function editTasks(session: Session, ids: number[], request: TaskEdit): Promise<TaskChange[]> {
  const edit = await withNamedOwner(session.root, validate(taskEditInput, request, 'task'));
  return write(session, (transaction, context) =>
    applyToAll(transaction, context, ids, checkedEdit(transaction.board, edit)),
  );
}

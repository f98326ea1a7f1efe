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
import { taskView } from '../../model/views.ts';
import { firstFreeId } from '../../store/reading/read-board.ts';
import { applyRule, changeTask, type TaskChange, write, writeWithoutSync } from '../change.ts';
import { requireDependencies } from '../claims/renumbered.ts';
import { withNamedOwner } from '../people.ts';
import { existingEpicId } from '../references.ts';
import type { Session } from '../session.ts';
import { withAgreedIds } from './new-ids.ts';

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

// One change to several tasks: under one lock, and to all of them or none.
import { optionalReason, type TaskEdit, taskEditInput, validate } from '../../model/requests/inputs.ts';
import { move } from '../../model/rules/lanes.ts';
import type { Lane } from '../../model/task.ts';
import { applyToAll, type TaskChange, write } from '../change.ts';
import type { Session } from '../session.ts';
import { writeClosing } from './closing.ts';
import { checkedEdit } from './content.ts';

/** `lanes` has each task's target. */
export async function moveTasks(
  session: Session,
  lanes: ReadonlyMap<number, Lane>,
  reason?: string,
): Promise<TaskChange[]> {
  const why = optionalReason(reason);
  return writeClosing(session, (transaction, context) =>
    applyToAll(transaction, context, [...lanes.keys()], (task) =>
      move(task, context, lanes.get(task.id) ?? task.taskStatus, why),
    ),
  );
}

export async function editTasks(session: Session, ids: number[], request: TaskEdit): Promise<TaskChange[]> {
  const edit = validate(taskEditInput, request, 'task');
  return write(session, (transaction, context) =>
    applyToAll(transaction, context, ids, checkedEdit(transaction.board, edit)),
  );
}

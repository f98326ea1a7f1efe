// One change to several tasks: under one lock, and to all of them or none.
import { optionalReason, type TaskEdit, taskEditInput, validate } from '../../model/requests/inputs.ts';
import { isAgent, type Rule } from '../../model/rules/context.ts';
import { move } from '../../model/rules/lanes.ts';
import type { Lane } from '../../model/task.ts';
import { applyToAll, type TaskChange, write } from '../change.ts';
import type { Session } from '../session.ts';
import { writeClosing } from './closing.ts';
import { checkedEdit } from './content.ts';

/** `lanes` has each task's target. A person who moves a planning task to Done approves its plan. */
export async function moveTasks(
  session: Session,
  lanes: ReadonlyMap<number, Lane>,
  reason?: string,
): Promise<TaskChange[]> {
  const why = optionalReason(reason);
  const ids = [...lanes.keys()];
  const rule: Rule = (task, context) => move(task, context, lanes.get(task.id) ?? task.taskStatus, why);
  return writeClosing(session, async (transaction, context) => {
    const approved = ids.filter((id) => lanes.get(id) === 'done' && transaction.board.open.get(id)?.plan);
    if (approved.length === 0 || isAgent(context)) return applyToAll(transaction, context, ids, rule);
    const { moveAndRelease } = await import('../plans/decide.ts');
    return moveAndRelease(session, transaction, context, { ids, approved, move: rule });
  });
}

export async function editTasks(session: Session, ids: number[], request: TaskEdit): Promise<TaskChange[]> {
  const edit = validate(taskEditInput, request, 'task');
  return write(session, (transaction, context) =>
    applyToAll(transaction, context, ids, checkedEdit(transaction.board, edit)),
  );
}

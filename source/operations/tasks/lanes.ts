// Moving tasks between lanes, and setting an agent's state.

import { laneInput, optionalReason, validate } from '../../model/requests/inputs.ts';
import { isAgent, type Rule } from '../../model/rules/context.ts';
import * as lanes from '../../model/rules/lanes.ts';
import { move } from '../../model/rules/lanes.ts';
import { setState } from '../../model/rules/states.ts';
import type { Lane } from '../../model/task.ts';
import { taskIfReadable } from '../../store/reading/read-items.ts';
import { applyRule, applyToAll, changeTask, type TaskChange } from '../change.ts';
import type { Session } from '../session.ts';
import { writeClosing } from './closing.ts';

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

export async function moveTask(session: Session, id: number, lane: Lane, reason?: string): Promise<TaskChange> {
  const [target, why] = [validate(laneInput, lane, 'lane'), optionalReason(reason)];
  if (target === 'done' && session.actor.kind === 'human' && taskIfReadable(session.root, id)?.plan) {
    return (await moveTasks(session, new Map([[id, target]]), why))[0] as TaskChange;
  }
  return writeClosing(session, (transaction, context) =>
    applyRule(transaction, context, id, (task) => lanes.move(task, context, target, why)),
  );
}

export async function setTaskState(
  session: Session,
  id: number,
  state: 'idle' | 'running',
  reason?: string,
): Promise<TaskChange> {
  const why = optionalReason(reason);
  return changeTask(session, id, (task, context) => setState(task, context, state, why));
}

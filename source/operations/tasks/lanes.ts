import { laneInput, optionalReason, validate } from '../../model/requests/inputs.ts';
import * as lanes from '../../model/rules/lanes.ts';
import { setState } from '../../model/rules/states.ts';
import type { Lane } from '../../model/task.ts';
import { applyRule, changeTask, type TaskChange } from '../change.ts';
import type { Session } from '../session.ts';
import { writeClosing } from './closing.ts';

export async function moveTask(session: Session, id: number, lane: Lane, reason?: string): Promise<TaskChange> {
  const [target, why] = [validate(laneInput, lane, 'lane'), optionalReason(reason)];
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

import { laneInput, optionalReason, validate } from '../../model/requests/inputs.ts';
import * as lanes from '../../model/rules/lanes.ts';
import { setState } from '../../model/rules/states.ts';
import type { Lane } from '../../model/task.ts';
import { taskIfReadable } from '../../store/reading/read-items.ts';
import { applyRule, changeTask, type TaskChange } from '../change.ts';
import type { Session } from '../session.ts';
import { writeClosing } from './closing.ts';

export async function moveTask(session: Session, id: number, lane: Lane, reason?: string): Promise<TaskChange> {
  const [target, why] = [validate(laneInput, lane, 'lane'), optionalReason(reason)];
  if (target === 'done' && session.actor.kind === 'human' && taskIfReadable(session.root, id)?.plan) {
    const { moveTasks } = await import('./bulk.ts');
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

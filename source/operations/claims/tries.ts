import { settle } from '../../model/rules/lanes.ts';
import * as tries from '../../model/rules/tries.ts';
import { changeTask } from '../change.ts';
import type { Session } from '../session.ts';

export async function endTry(session: Session, id: number, attempt: tries.Try): Promise<tries.TryOutcome> {
  let outcome: tries.TryOutcome = 'failed';
  await changeTask(session, id, (task, context) => {
    // The agent may have ticked the last condition in the file.
    const ended = tries.endTry(settle(task, context), context, attempt);
    outcome = ended.outcome;
    return ended.task;
  });
  return outcome;
}

export async function releaseOwn(session: Session, id: number, reason: string): Promise<void> {
  await changeTask(session, id, (task, context) => tries.releaseOwn(task, context, reason));
}

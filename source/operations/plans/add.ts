import { randomBytes } from 'node:crypto';
import { BoardError } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import { newTaskInput, validate } from '../../model/requests/inputs.ts';
import { createTask } from '../../model/rules/content.ts';
import { requirePerson } from '../../model/rules/guards.ts';
import { NO_PLAN } from '../../model/task.ts';
import { taskView } from '../../model/views.ts';
import { plainLine } from '../../text/escape.ts';
import { shorten } from '../../text/length.ts';
import { type TaskChange, writeWithoutSync } from '../change.ts';
import type { Session } from '../session.ts';
import { withAgreedIds } from '../tasks/content.ts';

/** The document is copied into the task, since the planner's copy of the project may not have it. */
export type Goal = { goal: string; document?: { name: string; text: string } | undefined };

export function describeGoal({ goal, document }: Goal): { title: string; body: string } {
  const wish = goal.trim();
  if (document ? !document.text.trim() : !wish) {
    const message = document ? `${document.name} is empty.` : 'There is no goal to plan.';
    throw new BoardError('invalid_argument', message, 'Say what you want, as in "Let shoppers use coupons".');
  }
  const title = shorten(`Plan: ${plainLine(wish.split('\n', 1)[0] || (document?.name ?? ''))}`, LIMITS.title);
  const body = [wish, document && `## From ${plainLine(document.name)}\n\n${document.text.trim()}`];
  return { title: validate(newTaskInput, { title }, 'goal').title, body: body.filter(Boolean).join('\n\n') };
}

export const newPlannerName = (): string => `planner-${randomBytes(3).toString('hex')}`;

/** It is claimed for the planner that is about to start, or a running team could take it first. Null leaves it to a team. */
export async function addPlanningTask(session: Session, goal: Goal, plannerName: string | null): Promise<TaskChange> {
  requirePerson(session, 'start a planner');
  const input = { ...describeGoal(goal), review: true };
  const added = await writeWithoutSync(session, (transaction, context): TaskChange => {
    const after = transaction.createTask((id) => ({
      ...createTask(id, context, input),
      plan: NO_PLAN,
      claimedBy: plannerName,
    }));
    return { task: taskView(after, transaction.board), before: null, after };
  });
  const [agreed = added] = await withAgreedIds(session, [added]);
  return agreed;
}

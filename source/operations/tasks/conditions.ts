import { commandInput, reasonInput, validate } from '../../model/requests/inputs.ts';
import * as conditions from '../../model/rules/conditions.ts';
import { isAgent, type Rule } from '../../model/rules/context.ts';
import { formatTime } from '../../model/time.ts';
import { taskIfReadable } from '../../store/reading/read-items.ts';
import { changeTask, type TaskChange } from '../change.ts';
import { refuseOldId } from '../claims/renumbered.ts';
import type { Session } from '../session.ts';

/** `rule` may add or remove a condition's command, which a person at a terminal approves by doing so. */
async function changeCommands(session: Session, id: number, rule: Rule): Promise<TaskChange> {
  const change = await changeTask(session, id, rule);
  if (session.mayApprove)
    await (await import('../trust/approve.ts')).approveOwnEdit(session, change.before, change.after);
  return change;
}

/** `check` is a shell command that verifies each of them. */
export async function addConditions(
  session: Session,
  id: number,
  texts: string[],
  check?: string,
): Promise<TaskChange> {
  for (const text of texts) validate(reasonInput, text, 'condition');
  if (check !== undefined) validate(commandInput, check, 'check');
  return changeCommands(session, id, (task, context) => conditions.addConditions(task, context, texts, check));
}

/** Runs outside the lock, since they may take long. */
async function verifyTicks(session: Session, id: number, ids: string[], rule: Rule): Promise<void> {
  const task = taskIfReadable(session.root, id);
  if (!task) return;
  refuseOldId(session.root, session.actor, id);
  if (rule(task, { actor: session.actor, now: formatTime() }) === task) return;
  const unmet = task.acceptance.filter((each) => ids.includes(each.id) && !each.done).map((each) => each.id);
  const { conditionChecks } = await import('../trust/commands.ts');
  if (conditionChecks(session.root, task, {}, unmet).length === 0) return;
  const { requirePassing } = await import('../workspace/commands.ts');
  await requirePassing(session.root, task, unmet, { folder: process.cwd() });
}

/** `ids` are like `AC-2`. An agent's tick runs the condition's command first. */
export async function tickConditions(session: Session, id: number, ids: string[], done: boolean): Promise<TaskChange> {
  const rule: Rule = (task, context) => conditions.tickConditions(task, context, ids, done);
  if (done && isAgent(session)) await verifyTicks(session, id, ids, rule);
  return changeTask(session, id, rule);
}

export function removeConditions(session: Session, id: number, ids: string[]): Promise<TaskChange> {
  return changeCommands(session, id, (task, context) => conditions.removeConditions(task, context, ids));
}

import { reasonInput, validate } from '../../model/inputs.ts';
import * as conditions from '../../model/rules/conditions.ts';
import { changeTask, type TaskChange } from '../change.ts';
import type { Session } from '../session.ts';

export async function addConditions(session: Session, id: number, texts: string[]): Promise<TaskChange> {
  for (const text of texts) validate(reasonInput, text, 'condition');
  return changeTask(session, id, (task, context) => conditions.addConditions(task, context, texts));
}

/** `ids` are like `AC-2`. */
export function tickConditions(session: Session, id: number, ids: string[], done: boolean): Promise<TaskChange> {
  return changeTask(session, id, (task, context) => conditions.tickConditions(task, context, ids, done));
}

export function removeConditions(session: Session, id: number, ids: string[]): Promise<TaskChange> {
  return changeTask(session, id, (task, context) => conditions.removeConditions(task, context, ids));
}

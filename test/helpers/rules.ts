// Tasks and actors for calling the model's rules directly.
import { settle } from '../../source/model/rules/lanes.ts';
import { TASK_DEFAULTS } from '../../source/model/task.ts';

export const NOW = '2026-10-17T00:48:47Z';
export const person = { actor: { kind: 'human', name: 'login', isNamed: false }, now: NOW };
export const agent = { actor: { kind: 'ai', name: 'builder', isNamed: true }, now: NOW };

/** Frozen, since a rule must give a new task and leave its argument alone. */
export const taskWith = (fields = {}) =>
  Object.freeze({ ...TASK_DEFAULTS, id: 1, title: 'A task', body: '', acceptanceError: false, ...fields });

/** A rule as every write applies it: followed by finishing. */
export const apply = (rule, task, context, ...args) => settle(rule(task, context, ...args), context);

export const kindsOf = (task) => task.history.map((entry) => entry.kind);

/** The code of the refusal, or `allowed`. */
export function verdict(rule, task, context, ...args) {
  try {
    rule(task, context, ...args);
    return 'allowed';
  } catch (error) {
    if (!error.code) throw error;
    return error.code;
  }
}

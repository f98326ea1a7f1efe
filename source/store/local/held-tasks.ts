// The ID under which each agent on this machine took a task. A merge can give that ID to another task.
import { tryOr } from '../../model/errors.ts';
import { readLocal, saveLocal } from './local-state.ts';

/** `knowsNewId`: the agent has used the ID that the task has now. `isHolding`: it held the task after its last write. */
export type HeldTask = { agent: string; id: number; uid: string; knowsNewId?: boolean; isHolding?: boolean };

const NAME = 'held-tasks';
const KEPT = 200;

export function heldTasks(root: string): HeldTask[] {
  const saved = tryOr(() => [...JSON.parse(readLocal(root, NAME)?.toString() ?? '[]')], []);
  return saved.filter((held) => held?.uid);
}

/** Replaces what that agent had under that ID. Needs the board's lock. */
export function rememberHeldTask(root: string, held: HeldTask): void {
  const others = heldTasks(root).filter(({ agent, id }) => agent !== held.agent || id !== held.id);
  saveLocal(root, NAME, JSON.stringify([...others, held].slice(-KEPT)));
}

// An agent knows its task by number, and a merge can give that number to another task. The `uid` tells them apart.

import type { Renumbering } from '../../merge/board/merge-boards.ts';
import type { Board } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import type { Actor } from '../../model/rules/context.ts';
import type { Task } from '../../model/task.ts';
import { type HeldTask, heldTasks, rememberHeldTask } from '../../store/local/held-tasks.ts';
import { findTaskByUid } from '../../store/reading/read-items.ts';
import { readBrokenTaskText } from '../../store/reading/task-text.ts';
import { requireTasks } from '../references.ts';

export function renumberedError(from: number, to: number): BoardError {
  return new BoardError(
    'task_renumbered',
    `Your task ${from} is now task ${to}, because another task had the same ID. Nothing was changed.`,
    `Use ${to} from now on.`,
  );
}

/** An agent's last notes come after it has finished its task, and its prompt still has the old ID then. */
const AFTERWARDS_MS = 3_600_000;

/** The held task under its new ID, as long as its agent may still mean it by the old one. */
function movedTask(root: string, { agent, id, uid, knowsNewId }: HeldTask, isClaim = false): Task | undefined {
  if (readBrokenTaskText(root, id).includes(uid)) return undefined;
  const task = findTaskByUid(root, uid);
  const isRecent = task?.history.some(({ by, at }) => by === agent && Date.now() - Date.parse(at) < AFTERWARDS_MS);
  return task && (task.claimedBy === agent || !knowsNewId || (isRecent && !isClaim)) ? task : undefined;
}

/** Refuses an ID that the agent's task has lost. `isClaim` lets one that no longer holds it claim the ID's new task. */
export function refuseOldId(root: string, actor: Actor | undefined, id: number, { isClaim = false } = {}): void {
  if (actor?.kind !== 'ai') return;
  const held = heldTasks(root).find((each) => each.agent === actor.name && each.id === id);
  const moved = held && movedTask(root, held, isClaim);
  if (moved) throw renumberedError(id, moved.id);
}

/** An agent that splits its task makes the parts depend on it, by the number that it knows. */
export function requireDependencies(board: Board, actor: Actor | undefined, ids: readonly number[]): void {
  for (const id of ids) refuseOldId(board.root, actor, id);
  requireTasks(board, ids);
}

/** After each write: notes the ID under which an agent holds the task, and that it has learnt of a new one. */
export function noteAgentsId(root: string, actor: Actor | undefined, { id, uid, claimedBy }: Task): void {
  if (actor?.kind !== 'ai' || !uid) return;
  const known = heldTasks(root).filter((held) => held.agent === actor.name && held.uid === uid);
  for (const held of known)
    if (held.id !== id && !held.knowsNewId) rememberHeldTask(root, { ...held, knowsNewId: true });
  const isHolding = claimedBy === actor.name;
  const wasHolding = known.some((held) => held.id === id && held.isHolding);
  if (isHolding !== wasHolding) rememberHeldTask(root, { agent: actor.name, id, uid, isHolding });
}

/** The tasks that this agent took, and that have another ID now which it has not used yet. */
export function renumberedTasks(root: string, agent: string): Array<{ from: number; to: number }> {
  return heldTasks(root)
    .filter((held) => held.agent === agent && !held.knowsNewId)
    .flatMap((held) => {
      const moved = movedTask(root, held);
      return moved ? { from: held.id, to: moved.id } : [];
    });
}

/** For a merge made here. It covers claims that were never noted, as on a task that had no `uid` until now. */
export function noteRenumbering(root: string, renumbered: Renumbering[]): void {
  for (const { from, uid, claimedBy } of renumbered)
    if (claimedBy) rememberHeldTask(root, { agent: claimedBy, id: from, uid, isHolding: true });
}

/** Whether the agent last knew the task as its own. */
export function believesItHolds(root: string, agent: string, id: number): boolean {
  return heldTasks(root).some(
    (held) =>
      held.agent === agent && held.id === id && held.isHolding && readBrokenTaskText(root, id).includes(held.uid),
  );
}

import type { Epic } from '../board.ts';
import { LIMITS } from '../limits.ts';
import type { EpicEdit } from '../requests/inputs.ts';

/** The wanted ID if it is free, or else that ID with a number from 2 after it. */
export function freeEpicId(wish: string, taken: { has: (id: string) => boolean }): string {
  let id = wish;
  for (let copy = 2; taken.has(id); copy++) id = `${wish.slice(0, LIMITS.epicId - 7).replace(/-$/, '')}-${copy}`;
  return id;
}

export function editedEpic(epic: Epic, { name, color, body, priority }: EpicEdit): Epic {
  return {
    ...epic,
    name: name ?? epic.name,
    color: color ?? epic.color,
    body: body ?? epic.body,
    ...(priority && { priority, priorityError: false }),
  };
}

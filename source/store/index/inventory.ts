// The board's files in one fixed order: BOARD.md, the epics by ID, then the tasks by ID. Each is known by its position.
import { BOARD_FILE, epicFile, type Problem, taskFile } from '../../model/board.ts';

/** A stamp is a file's inode, size, modification time and change time. No program can set the last one back. */
export const STAMP_LENGTH = 4;
export const SIZE = 1;
export const CHANGE_TIME = 3;

export type TaskFolders = {
  /** The stamp of `tasks/` itself, or empty if it can't be trusted to change with the folder's entries. */
  stamp: string;
  ids: number[];
  strays: Problem[];
};

export type Inventory = { epicIds: string[]; taskFolders: TaskFolders; stamps: Float64Array };

export const countOf = ({ stamps }: Inventory): number => stamps.length / STAMP_LENGTH;
export const firstTaskPosition = ({ epicIds }: Inventory): number => 1 + epicIds.length;

export function taskIdAt(inventory: Inventory, position: number): number | undefined {
  const first = firstTaskPosition(inventory);
  return position < first ? undefined : inventory.taskFolders.ids[position - first];
}

export function fileAt(inventory: Inventory, position: number): string {
  const id = taskIdAt(inventory, position);
  if (id !== undefined) return taskFile(id);
  return position === 0 ? BOARD_FILE : epicFile(inventory.epicIds[position - 1] ?? '');
}

/** -1 if there is no such folder. */
export function taskPosition(inventory: Inventory, id: number): number {
  const { ids } = inventory.taskFolders;
  for (let low = 0, high = ids.length - 1; low <= high; ) {
    const middle = (low + high) >> 1;
    const found = ids[middle] ?? 0;
    if (found === id) return firstTaskPosition(inventory) + middle;
    if (found < id) low = middle + 1;
    else high = middle - 1;
  }
  return -1;
}

/** Where `other` has the file that `inventory` has at `position`, or -1. */
export function positionIn(other: Inventory, inventory: Inventory, position: number): number {
  const id = taskIdAt(inventory, position);
  if (id !== undefined) return id === taskIdAt(other, position) ? position : taskPosition(other, id);
  return position === 0 ? 0 : other.epicIds.indexOf(inventory.epicIds[position - 1] ?? '') + 1 || -1;
}

export function bytesOf(stamps: Float64Array): Buffer {
  return Buffer.from(stamps.buffer, stamps.byteOffset, stamps.byteLength);
}

export function isSameInventory(left: Inventory, right: Inventory): boolean {
  const isSameList = (one: unknown[], other: unknown[]): boolean => one === other || one.join() === other.join();
  return (
    left.taskFolders.stamp === right.taskFolders.stamp &&
    bytesOf(left.stamps).equals(bytesOf(right.stamps)) &&
    isSameList(left.epicIds, right.epicIds) &&
    isSameList(left.taskFolders.ids, right.taskFolders.ids)
  );
}

export const hasCoarseClock = (changeTime: number): boolean => changeTime % 10 === 0;

/** A file may change again within its clock tick and keep its stamp, so a fresh stamp proves nothing yet. */
export function isTooFresh(changeTime: number, listedAt: number): boolean {
  return changeTime > listedAt - (hasCoarseClock(changeTime) ? 2100 : 50);
}

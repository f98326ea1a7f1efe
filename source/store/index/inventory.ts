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

/** How many files, from the first on, have the same position in both. Mostly that is all but the newest tasks. */
export function sharedCount(left: Inventory | undefined, right: Inventory): number {
  if (left?.epicIds.join() !== right.epicIds.join()) return 0;
  const [one, other] = [left.taskFolders.ids, right.taskFolders.ids];
  let count = one === other ? one.length : 0;
  while (count < one.length && one[count] === other[count]) count++;
  return firstTaskPosition(right) + count;
}

/** A list with an item for each file of `from`, in the positions of `to`. A file that is new there gets `blank`. */
export function rearranged<T>(items: T[], from: Inventory | undefined, to: Inventory, blank: T): T[] {
  const shared = sharedCount(from, to);
  const moved = items.slice(0, shared);
  for (let position = shared; position < countOf(to); position++)
    moved[position] = (from && items[positionIn(from, to, position)]) ?? blank;
  return moved;
}

/** The stamps of `from` in the positions of `to`, with zeros for a file that is new there. */
export function rearrangedStamps(from: Inventory | undefined, to: Inventory): Float64Array {
  const stamps = new Float64Array(to.stamps.length);
  if (!from) return stamps;
  const shared = sharedCount(from, to);
  stamps.set(from.stamps.subarray(0, shared * STAMP_LENGTH));
  for (let position = shared; position < countOf(to); position++) {
    const at = positionIn(from, to, position) * STAMP_LENGTH;
    if (at >= 0) stamps.set(from.stamps.subarray(at, at + STAMP_LENGTH), position * STAMP_LENGTH);
  }
  return stamps;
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

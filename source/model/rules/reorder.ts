// An order is a list of the items that come first. The rest follow by ID, so a list is only as long as it must be.

export type Direction = -1 | 1;

/** `item` went past `neighbour`, which turned the list from `before` into `after`. */
export type Shift<Id> = { item: Id; neighbour: Id; direction: Direction; before: Id[]; after: Id[] };

function movedPast<Id>(list: Id[], item: Id, neighbour: Id, direction: Direction): Id[] {
  const others = list.filter((id) => id !== item);
  return others.toSpliced(others.indexOf(neighbour) + (direction === 1 ? 1 : 0), 0, item);
}

/** `inOrder` is every item as the list `before` orders them. */
export function shift<Id>(before: Id[], inOrder: Id[], item: Id, neighbour: Id, direction: Direction): Shift<Id> {
  const leading = inOrder.slice(0, inOrder.indexOf(direction === 1 ? neighbour : item) + 1);
  const after = movedPast([...new Set([...before, ...leading])], item, neighbour, direction);
  return { item, neighbour, direction, before, after };
}

/** The list with the shift taken back. Undefined if the item or its neighbour has moved since. */
export function unshift<Id>(list: Id[], { item, neighbour, direction, before, after }: Shift<Id>): Id[] | undefined {
  if (list.join() === after.join()) return before;
  const isStillPast = Math.sign(list.indexOf(item) - list.indexOf(neighbour)) === direction;
  if (!isStillPast || !list.includes(item) || !list.includes(neighbour)) return undefined;
  return movedPast(list, item, neighbour, direction === 1 ? -1 : 1);
}

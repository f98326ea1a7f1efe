import { append, recordOf } from '../../model/records.ts';
import { compareText } from '../../model/time.ts';
import { safeJson } from '../../text/escape.ts';

/**
 * The winner is the side that wrote last, and its value stands where both sides set one.
 * No rule knows which side is "ours", so merging in either direction gives the same file.
 */
export type Sides<T> = { base: T; winner: T; loser: T };

/** `notes` are sentences that record what the merge overruled. */
export type Merged<T> = { value: T; notes: string[] };

export const isSame = (left: unknown, right: unknown): boolean => JSON.stringify(left) === JSON.stringify(right);

function mapSides<T, U>({ base, winner, loser }: Sides<T>, map: (side: T) => U): Sides<U> {
  return { base: map(base), winner: map(winner), loser: map(loser) };
}

/** The three values of one key. */
export const valuesAt = <T, Key extends keyof T>(sides: Sides<T>, key: Key): Sides<T[Key]> =>
  mapSides(sides, (side) => side[key]);

function isContested<T>({ base, winner, loser }: Sides<T>): boolean {
  return !isSame(base, winner) && !isSame(base, loser) && !isSame(winner, loser);
}

export function changedValue<T>({ base, winner, loser }: Sides<T>): T {
  return isSame(base, winner) ? loser : winner;
}

export function describeLoss(name: string, value: unknown): string {
  return `The other side had ${name}: ${safeJson(value ?? null)}.`;
}

/** The changed value. If both sides changed it, the winner's, and the loser's is added to `notes`. */
export function mergeValue<T>(name: string, values: Sides<T>, notes: string[]): T {
  if (isContested(values)) notes.push(describeLoss(name, values.loser));
  return changedValue(values);
}

export function mergeKeys<T, Key extends keyof T & string>(
  sides: Sides<T>,
  keys: readonly Key[],
  notes: string[],
): Pick<T, Key> {
  return recordOf<Pick<T, Key>>(keys, (key) => mergeValue(key, valuesAt(sides, key), notes));
}

/** Merges the time at which something first happened: the earlier of the two. */
export function earlierTime(times: Sides<string | null>): string | null {
  const { winner, loser } = times;
  return isContested(times) && winner && loser && loser < winner ? loser : changedValue(times);
}

function sharedOrders<T>(sides: Sides<T[]>): Sides<T[]> {
  const sets = Object.values(mapSides(sides, (items) => new Set(items)));
  return mapSides(sides, (items) => items.filter((item) => sets.every((set) => set.has(item))));
}

/** Applies both sides' additions and removals. If one side reordered the list, its order is kept. */
export function mergeList<T>(sides: Sides<T[]>): T[] {
  const orders = sharedOrders(sides);
  const isLosersOrder = isSame(orders.base, orders.winner) && !isSame(orders.base, orders.loser);
  const [leading, other] = isLosersOrder ? [sides.loser, sides.winner] : [sides.winner, sides.loser];
  const [inBase, inLeading, inOther] = [new Set(sides.base), new Set(leading), new Set(other)];

  // An addition stays behind the item that it followed on its own side.
  const additions = new Map<T | undefined, T[]>();
  let previous: T | undefined;
  for (const item of other) {
    if (inLeading.has(item)) previous = item;
    else if (!inBase.has(item)) append(additions, previous, item);
  }
  const kept = leading.filter((item) => inOther.has(item) || !inBase.has(item));
  return [...(additions.get(undefined) ?? []), ...kept.flatMap((item) => [item, ...(additions.get(item) ?? [])])];
}

/** For a list whose order is its meaning. If both sides reordered it, the order that lost is added to `notes`. */
export function mergeOrder<T>(name: string, sides: Sides<T[]>, notes: string[]): T[] {
  if (isContested(sharedOrders(sides))) notes.push(describeLoss(name, sides.loser));
  return mergeList(sides);
}

/** Unites two logs in time order. An entry that both sides have appears once; one that a side has twice stays twice. */
export function mergeLog<T extends { at: string | null }>(sides: Sides<T[]>): T[] {
  const entries = new Map<string, T>();
  const keys = mapSides(sides, (log) => {
    const counts = new Map<string, number>();
    return log.map((entry) => {
      const text = JSON.stringify(entry);
      const count = (counts.get(text) ?? 0) + 1;
      counts.set(text, count);
      entries.set(count + text, entry);
      return count + text;
    });
  });
  return mergeList(keys)
    .flatMap((key) => entries.get(key) ?? [])
    .sort((left, right) => compareText(left.at, right.at));
}

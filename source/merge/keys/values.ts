import { recordOf } from '../../model/records.ts';
import { safeJson } from '../../text/escape.ts';

/**
 * The winner is the side that wrote last, and its value stands where both sides set one.
 * No rule knows which side is "ours", so merging in either direction gives the same file.
 */
export type Sides<T> = { base: T; winner: T; loser: T };

/** `notes` are sentences that record what the merge overruled. */
export type Merged<T> = { value: T; notes: string[] };

export const isSame = (left: unknown, right: unknown): boolean => JSON.stringify(left) === JSON.stringify(right);

export function mapSides<T, U>({ base, winner, loser }: Sides<T>, map: (side: T) => U): Sides<U> {
  return { base: map(base), winner: map(winner), loser: map(loser) };
}

export function isContested<T>({ base, winner, loser }: Sides<T>): boolean {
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
  return recordOf<Pick<T, Key>>(keys, (key) =>
    mergeValue(
      key,
      mapSides(sides, (side) => side[key]),
      notes,
    ),
  );
}

/** Merges the time at which something first happened: the earlier of the two. */
export function earlierTime(times: Sides<string | null>): string | null {
  const { winner, loser } = times;
  return isContested(times) && winner && loser && loser < winner ? loser : changedValue(times);
}

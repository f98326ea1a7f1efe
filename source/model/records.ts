/** A record with those keys in that order, less any whose value is undefined. */
export function recordOf<T>(keys: ReadonlyArray<keyof T>, valueAt: (key: keyof T) => unknown): T {
  return Object.fromEntries(keys.map((key) => [key, valueAt(key)]).filter(([, value]) => value !== undefined));
}

export function pick<T, Key extends keyof T>(source: T, keys: readonly Key[]): Pick<T, Key> {
  return recordOf<Pick<T, Key>>(keys, (key) => source[key]);
}

/** Spread over a record, the result changes only the keys that were given a value. */
export function withoutUndefined<T extends object>(values: T): Partial<T> {
  return pick(values, Object.keys(values) as Array<keyof T>);
}

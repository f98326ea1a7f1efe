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

/**
 * Gives a fast `{...pick(source, keys), ...others}`, for `others` that always has the same keys. V8 turns an object
 * that gains many keys one by one into a slow dictionary, so each result starts as a copy of a parsed, complete one.
 */
export function assembler<T, Key extends keyof T>(
  keys: readonly Key[],
): <Others extends object>(source: T, others: Others) => Pick<T, Key> & Others {
  let template: Pick<T, Key> | undefined;
  return (source, others) => {
    template ??= JSON.parse(JSON.stringify({ ...pick(source, keys), ...others })) as Pick<T, Key>;
    const result = { ...template };
    for (const key of keys) result[key] = source[key];
    return Object.assign(result, others);
  };
}

/** Adds to the list under `key`, starting one if there is none. */
export function append<Key, T>(groups: Map<Key, T[]>, key: Key, item: T): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

// A way to describe a stored value as plain data. The file reader, the JSON schemas and the merge each interpret it.

/** The kinds of single value, each with its type. */
export type Scalars = {
  text: string;
  /** Text that is not empty. */
  words: string;
  title: string;
  time: string;
  epicId: string;
  conditionId: string;
  flag: boolean;
  taskId: number;
  /** A whole number from 0. */
  count: number;
  /** A number from 0, which may have a fraction. */
  amount: number;
  party: 'ai' | 'human';
  lane: 'todo' | 'doing' | 'done';
  agentState: 'idle' | 'running' | 'pending';
};

type ListOf<Item> = {
  list: Item;
  /** Reading drops repeated items. */
  isSet?: true;
  /** For maps: the groups of keys that identify one item in two versions of a file, the surest group first. */
  identity?: string[][];
};

export type Shape = keyof Scalars | ListOf<AnyMap | keyof Scalars> | AnyMap;
type AnyMap = { keys: Record<string, Key> };

/** One key of a map. A file must have it, unless it has a default, is optional or is a list. */
export type Key = {
  shape: Shape;
  default?: unknown;
  /** Absent from the value, and so from files and JSON, until it is set. */
  isOptional?: true;
  /**
   * For a key that was added to the format later. Older files may use its name for something of their own,
   * so a value of another shape gives a warning and counts as not set.
   */
  isAddition?: true;
  /** What people type by mistake, in lower case without spaces. Each gets a warning that names this key. */
  synonyms?: string[];
};

type ScalarFor<T> = {
  [Name in keyof Scalars]: [T, Scalars[Name]] extends [Scalars[Name], T] ? Name : never;
}[keyof Scalars];

type ShapeFor<T> = [T] extends [Array<infer Item>]
  ? ListOf<ShapeFor<Item>>
  : [T] extends [object]
    ? { keys: KeysFor<T> }
    : ScalarFor<T>;

type Absence<T> = undefined extends T ? { isOptional: true } : null extends T ? { default: null } : { default?: T };

/** The descriptions that fit a value of type `T`, so that the type checker refuses any other. */
export type KeyFor<T> = Pick<Key, 'isAddition' | 'synonyms'> & { shape: ShapeFor<NonNullable<T>> } & Absence<T>;
export type KeysFor<T> = { [Name in keyof Required<T>]: KeyFor<T[Name]> };

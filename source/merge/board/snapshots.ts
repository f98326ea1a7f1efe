// A board as git stores it in a commit: its files by path, and the texts of the Markdown ones.
import { BOARD_FILE } from '../../model/board.ts';

export type Blob = { mode: string; oid: string };

/** By path inside the board's folder. */
export type Tree = Map<string, Blob>;

export type Three<T> = { base: T; ours: T; theirs: T };

/** Undefined for a link, or for a file that is not UTF-8. */
export type TextOf = (blob: Blob | undefined) => string | undefined;

export function mapThree<T, U>({ base, ours, theirs }: Three<T>, map: (side: T) => U): Three<U> {
  return { base: map(base), ours: map(ours), theirs: map(theirs) };
}

/** The task's or epic's folder that a file is in, or BOARD.md for itself. Undefined for any other file. */
export function itemOf(file: string): string | undefined {
  return file === BOARD_FILE ? file : /^(tasks\/[1-9]\d{0,14}|epics\/[^/]+)(?=\/)/.exec(file)?.[0];
}

export function mainFileOf(item: string): string {
  return item === BOARD_FILE ? item : `${item}/${item.startsWith('tasks/') ? 'TASK' : 'EPIC'}.md`;
}

export function isMainFile(file: string): boolean {
  const item = itemOf(file);
  return item !== undefined && file === mainFileOf(item);
}

export function taskIdIn(file: string): number | undefined {
  const id = /^tasks\/(\d+)/.exec(itemOf(`${file}/`) ?? '')?.[1];
  return id ? Number(id) : undefined;
}

export function differingFiles(left: Tree, right: Tree): string[] {
  return [...new Set([...left.keys(), ...right.keys()])].filter((file) => left.get(file)?.oid !== right.get(file)?.oid);
}

/** Each item's files, keyed by the rest of their path, such as `/TASK.md`. */
export function groupByItem(tree: Tree, items: ReadonlySet<string>): Map<string, Tree> {
  const groups = new Map<string, Tree>();
  for (const [file, blob] of tree) {
    const item = itemOf(file);
    if (item && items.has(item)) groups.set(item, (groups.get(item) ?? new Map()).set(file.slice(item.length), blob));
  }
  return groups;
}

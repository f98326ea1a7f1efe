// A board as git stores it in a commit: its files by path, and the texts of the Markdown ones.

import { BOARD_FILE } from '../../model/board.ts';
import { inMebibytes, LIMITS } from '../../model/limits.ts';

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

// Which files may travel on the board's branch. What comes from a remote is data, and is held to the same rules.

const KEPT_DOT_FILES = new Set(['.gitignore', '.gitattributes']);
// Hidden names cover `..`, `.git` and `.local`. The rest are editors' backups, and what Windows reads as another path.
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const UNSAFE_NAME = /^$|^\.|~$|^git~\d|[\u0000-\u001f\\\ufffd]/i;

export function isSyncable(file: string): boolean {
  return (
    KEPT_DOT_FILES.has(file) ||
    file.split('/').every((name) => !UNSAFE_NAME.test(name) && Buffer.byteLength(name) <= 255)
  );
}

/** Why a file's type or size keeps it from being synced, if it does. */
export function refusalOf(file: string, isRegular: boolean, size: number): string | undefined {
  if (!isRegular) return 'it is a link or a special file';
  if (size <= LIMITS.fileBytes) return undefined;
  const limit = isMainFile(file) ? LIMITS.fileBytes : LIMITS.attachmentBytes;
  return size > limit ? `it is larger than ${inMebibytes(limit)}` : undefined;
}

function foldersOf(file: string): string[] {
  return [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index));
}

type Incoming = Map<string, { mode: string; oid: string } | undefined>;

/** The files among a remote's changes to `tree` that must not be written, each with the reason. */
export function refusedChanges(tree: Tree, changes: Incoming, sizes: Map<string, number>): Map<string, string> {
  const stays = (file: string): boolean => (changes.has(file) ? Boolean(changes.get(file)) : tree.has(file));
  const reasonFor = (file: string): string | undefined => {
    const blob = changes.get(file);
    if (!blob) return file === BOARD_FILE ? 'a board needs it, so it was not removed' : undefined;
    if (!isSyncable(file) || file.length > 1000) return 'its path is hidden or leaves the folder';
    const isFolderName =
      /^(tasks|epics)(\/[^/.]+)?$/.test(file) || (!tree.has(file) && !isMainFile(file) && folders().has(file));
    if (isFolderName || foldersOf(file).some((folder) => stays(folder) && tree.has(folder)))
      return 'a file and a folder have one name';
    return refusalOf(file, blob.mode.startsWith('100'), sizes.get(blob.oid) ?? 0);
  };
  let knownFolders: Set<string> | undefined;
  const folders = (): Set<string> => {
    knownFolders ??= new Set([...tree.keys()].filter(stays).flatMap(foldersOf));
    return knownFolders;
  };
  return new Map(
    [...changes.keys()].flatMap((file) => {
      const reason = reasonFor(file);
      return reason ? [[file, reason] as const] : [];
    }),
  );
}

// Which board files exist, and what `stat` says of each. This runs on every command, so it does little else.
import fs from 'node:fs';
import { BOARD_FILE, epicFile, type Problem, taskFile } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import { parseEpicId, parseTaskId } from '../../model/spelling.ts';
import { LINK_REASON } from '../files.ts';

/** A stamp is a file's inode, size, modification time and change time. No program can set the last one back. */
export const STAMP_LENGTH = 4;
export const CHANGE_TIME = 3;

export type Listing = {
  /** BOARD.md, the epics by ID, then the tasks by ID. */
  files: string[];
  stamps: Float64Array;
  /** Things in the tree that look like a misplaced task or epic. */
  strays: Problem[];
  /** Counts folders without a readable task too. */
  highestId: number;
};

/** Lets a watcher, which knows the folders that changed, skip `stat` on the others. */
export type Changes = { since: Listing; folders: ReadonlySet<string> };

const TASK_FOLDER = /^[1-9]\d{0,14}$/;
const JUNK = /^[.#]|~$|\.(sw.|tmp|bak|orig)$|^(Thumbs\.db|desktop\.ini|README\.md)$/i;
const MAY_BE_MISSING = { throwIfNoEntry: false } as const;

const stray = (file: string, reason: string, severity: Problem['severity'] = 'warning'): Problem => ({
  file,
  line: null,
  field: null,
  severity,
  reason,
});

function rightName(parent: string, name: string): string {
  const stem = name.replace(/\.md$/i, '');
  if (parent === 'epics') return epicFile(parseEpicId(stem) ?? '<ID>');
  const id = parseTaskId(/^\d+/.exec(stem)?.[0] ?? '');
  return id ? taskFile(id) : 'tasks/<number>/TASK.md, with a free number';
}

function subfolders(root: string, parent: string, isValid: (name: string) => boolean, strays: Problem[]): string[] {
  const stats = fs.lstatSync(`${root}/${parent}`, MAY_BE_MISSING);
  if (!stats) return [];
  if (!stats.isDirectory()) {
    strays.push(
      stray(parent, stats.isSymbolicLink() ? LINK_REASON : 'This must be a folder. Move the file away.', 'error'),
    );
    return [];
  }
  const names: string[] = [];
  for (const entry of fs.readdirSync(`${root}/${parent}`, { withFileTypes: true })) {
    const { name } = entry;
    if (entry.isDirectory() && isValid(name)) names.push(name);
    else if (entry.isSymbolicLink() && !JUNK.test(name)) strays.push(stray(`${parent}/${name}`, LINK_REASON, 'error'));
    else if (!JUNK.test(name))
      strays.push(stray(`${parent}/${name}`, `This is not read. The right name is ${rightName(parent, name)}.`));
  }
  return names;
}

function misnamedFiles(root: string, file: string): Problem[] {
  const folder = file.slice(0, file.lastIndexOf('/'));
  try {
    const names = fs
      .readdirSync(`${root}/${folder}`)
      .filter((name) => /\.(md|markdown|txt)$/i.test(name) && !name.startsWith('.'));
    return names.map((name) => stray(`${folder}/${name}`, `This is not read. The right name is ${file}.`));
  } catch {
    return [];
  }
}

/** False if there is no such file. One that can't be examined gets a stamp that matches nothing. */
function stamp(file: string, stamps: Float64Array, at: number): boolean {
  try {
    const stats = fs.lstatSync(file, MAY_BE_MISSING);
    if (!stats) return false;
    stamps[at] = stats.ino;
    stamps[at + 1] = stats.size;
    stamps[at + 2] = stats.mtimeMs;
    stamps[at + CHANGE_TIME] = stats.ctimeMs;
  } catch {
    stamps[at + CHANGE_TIME] = Infinity;
  }
  return true;
}

export function placesOf(files: string[]): Map<string, number> {
  const places = new Map<string, number>();
  for (let index = 0; index < files.length; index++) places.set(files[index] ?? '', index);
  return places;
}

export function listFiles(root: string, changes?: Changes): Listing {
  const strays: Problem[] = [];
  const epicIds = subfolders(root, 'epics', (name) => parseEpicId(name) === name, strays).sort();
  const taskIds = new Float64Array(
    subfolders(root, 'tasks', (name) => TASK_FOLDER.test(name), strays).map(Number),
  ).sort();
  if (taskIds.length > LIMITS.tasks) {
    throw new BoardError(
      'board_unavailable',
      'The board has more than the limit of 100,000 tasks.',
      'Move some task folders out of it.',
    );
  }
  const candidates = [BOARD_FILE, ...epicIds.map(epicFile), ...Array.from(taskIds, taskFile)];
  const files: string[] = [];
  const stamps = new Float64Array(candidates.length * STAMP_LENGTH);
  const unchanged = placesOf(changes?.since.files ?? []);
  for (const folder of changes?.folders ?? [])
    for (const name of ['TASK.md', 'EPIC.md']) unchanged.delete(`${folder}/${name}`);
  unchanged.delete(BOARD_FILE);

  for (const file of candidates) {
    const at = files.length * STAMP_LENGTH;
    const known = changes && unchanged.get(file);
    if (changes && known !== undefined) {
      stamps.set(changes.since.stamps.subarray(known * STAMP_LENGTH, (known + 1) * STAMP_LENGTH), at);
      files.push(file);
    } else if (stamp(`${root}/${file}`, stamps, at)) files.push(file);
    else if (file !== BOARD_FILE) strays.push(...misnamedFiles(root, file));
  }
  return { files, stamps: stamps.subarray(0, files.length * STAMP_LENGTH), strays, highestId: taskIds.at(-1) ?? 0 };
}

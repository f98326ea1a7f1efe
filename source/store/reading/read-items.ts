// One whole task or epic, or the settings, straight from its file.

import fs from 'node:fs';
import path from 'node:path';
import { MarkdownFile } from '../../format/frontmatter/document.ts';
import { FileFault, faultOf } from '../../format/frontmatter/fault.ts';
import { readEpic, readSettings, readTask } from '../../format/read.ts';
import {
  BOARD_FILE,
  type BoardSettings,
  describeProblem,
  type Epic,
  epicFile,
  refuseLaterFormat,
  taskFile,
} from '../../model/board.ts';
import { BoardError, isBoardError } from '../../model/errors.ts';
import type { Task } from '../../model/task.ts';
import { BoardFileError, boardGone, epicNotFound, taskNotFound } from '../board-errors.ts';
import { decodeText, readBoardFile } from '../files.ts';
import { readBrokenTaskText } from './task-text.ts';

export type Loaded<T> = { value: T; bytes: Buffer; file: MarkdownFile };

function load<T>(root: string, name: string, read: (file: MarkdownFile) => T): Loaded<T> | undefined {
  try {
    const bytes = readBoardFile(root, name);
    if (!bytes) return undefined;
    const file = new MarkdownFile(decodeText(bytes));
    return { value: read(file), bytes, file };
  } catch (error) {
    if (name === BOARD_FILE) throw new BoardFileError(root, faultOf(error));
    if (!(error instanceof FileFault)) throw error;
    const problem = describeProblem({ file: name, ...faultOf(error) });
    throw new BoardError('file_invalid', problem, `Mend ${path.join(root, name)} in an editor. It was left as it is.`);
  }
}

export function loadTask(root: string, id: number): Loaded<Task> {
  const loaded = load(root, taskFile(id), (file) => readTask(id, file).task);
  if (!loaded) throw taskNotFound(id);
  return loaded;
}

/** For readers that carry on without a task that is broken or has just gone. */
export function tryLoadTask(root: string, id: number): Loaded<Task> | 'missing' | 'unreadable' {
  try {
    return loadTask(root, id);
  } catch (error) {
    return isBoardError(error) && error.code === 'task_not_found' ? 'missing' : 'unreadable';
  }
}

/** For readers to which a broken task and a missing one are the same. */
export function taskIfReadable(root: string, id: number): Task | undefined {
  const loaded = tryLoadTask(root, id);
  return typeof loaded === 'object' ? loaded.value : undefined;
}

/** Looks through the files, newest first, since a renumbered task gets a high ID. */
export function findTaskByUid(root: string, uid: string): Task | undefined {
  for (const id of taskIdsIn(root).sort((left, right) => right - left)) {
    const task = readBrokenTaskText(root, id).includes(uid) ? taskIfReadable(root, id) : undefined;
    if (task?.uid === uid) return task;
  }
  return undefined;
}

export function taskIdsIn(root: string): number[] {
  const folder = path.join(root, 'tasks');
  return (fs.existsSync(folder) ? fs.readdirSync(folder) : [])
    .filter((name) => /^[1-9]\d{0,14}$/.test(name))
    .map(Number);
}

export function loadEpic(root: string, id: string): Loaded<Epic> {
  const loaded = load(root, epicFile(id), (file) => readEpic(id, file).epic);
  if (!loaded) throw epicNotFound(id);
  return loaded;
}

export function hasEpic(root: string, id: string): boolean {
  return fs.existsSync(path.join(root, epicFile(id)));
}

export function loadSettings(root: string): Loaded<BoardSettings> {
  const loaded = load(root, BOARD_FILE, readSettings);
  if (!loaded) throw boardGone(root);
  refuseLaterFormat(loaded.value);
  return loaded;
}

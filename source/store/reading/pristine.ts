// Whether deleting an item would lose only what its fields hold: no comment, key of the user's own, or other file.
import fs from 'node:fs';
import path from 'node:path';
import { renderEpic, renderTask } from '../../format/render.ts';
import { type Epic, epicFile, taskFile } from '../../model/board.ts';
import type { Task } from '../../model/task.ts';
import { readBoardFile } from '../files.ts';

/** What a change leaves behind when it is undone: a key at its default. */
const EMPTY_KEY = /^(\w+:( \[\]| null| false| idle)?)?$/;

function holdsOnly(root: string, file: string, text: string): boolean {
  const expected = new Set(text.split('\n'));
  const lines = readBoardFile(root, file)?.toString().split('\n');
  const isAsWritten = lines?.every((line) => expected.has(line) || EMPTY_KEY.test(line)) ?? false;
  return isAsWritten && fs.readdirSync(path.join(root, path.dirname(file))).length === 1;
}

export function isPristineTask(root: string, task: Task): boolean {
  return holdsOnly(root, taskFile(task.id), renderTask(task));
}

export function isPristineEpic(root: string, epic: Epic): boolean {
  return holdsOnly(root, epicFile(epic.id), renderEpic(epic));
}

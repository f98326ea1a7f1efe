// The user's own files. Links are followed, since AGENTS.md and skills are often linked, but never out of the project.

import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { isInside } from '../../clients/files.ts';
import { type Content, Unusable } from '../../clients/parts/part.ts';
import { BOARD_FOLDER } from '../../model/board.ts';

const FILE_BYTES = 8 * 2 ** 20;

/** The nearest folder with a board, a binding or a repository. In a linked worktree it is that worktree, wherever the board is. */
export function projectFolder(cwd: string): string {
  for (let folder = cwd; folder !== path.dirname(folder); folder = path.dirname(folder)) {
    if ([BOARD_FOLDER, '.git'].some((name) => fs.existsSync(path.join(folder, name)))) return fs.realpathSync(folder);
  }
  return fs.realpathSync(cwd);
}

function resolveLinks(file: string): string {
  if (fs.existsSync(file)) return fs.realpathSync(file);
  const resolved = path.join(resolveLinks(path.dirname(file)), path.basename(file));
  if (fs.lstatSync(resolved, { throwIfNoEntry: false })) throw new Unusable('is behind a link that leads nowhere');
  return resolved;
}

export function readProjectFile(folder: string, file: string): { target: string; content: Content } {
  const target = resolveLinks(path.join(folder, file));
  if (!isInside(folder, target)) throw new Unusable(`is a link to ${target}, outside the project`);
  const stats = fs.statSync(target, { throwIfNoEntry: false });
  if (!stats) return { target, content: null };
  if (!stats.isFile()) throw new Unusable('is not a regular file');
  if (stats.size > FILE_BYTES) throw new Unusable('is larger than the limit of 8 MiB');
  const bytes = fs.readFileSync(target);
  if (!isUtf8(bytes)) throw new Unusable('is not UTF-8');
  return { target, content: bytes.toString() };
}

/** Throws if the file, or the folder that it would be made in, is read-only. */
export function checkWritable(target: string): void {
  if (fs.existsSync(target)) fs.accessSync(target, fs.constants.W_OK);
  else checkWritable(path.dirname(target));
}

function removeWithEmptyFolders(folder: string, target: string): void {
  fs.rmSync(target, { force: true });
  for (let parent = path.dirname(target); isInside(folder, parent); parent = path.dirname(parent)) {
    if (!fs.existsSync(parent) || fs.readdirSync(parent).length > 0) return;
    fs.rmdirSync(parent);
  }
}

export async function writeProjectFile(folder: string, target: string, content: Content): Promise<void> {
  if (content === null) return removeWithEmptyFolders(folder, target);
  const { writeFileSync } = await import('atomically');
  writeFileSync(target, content);
}

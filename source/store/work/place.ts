// What agboard keeps about a board's work on this machine lies in the user's data folder, where neither a
// `git pull` nor a sandboxed agent can write.

import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import envPaths from 'env-paths';
import { type Checkout, checkoutOf, linkedWorktrees, sharedGitFolder } from '../../git/checkout.ts';
import { systemCode } from '../../model/errors.ts';
import { slugOf } from '../../text/slug.ts';
import { ifPossible, isMissing } from '../files.ts';
import { loadSettings } from '../reading/read-items.ts';

export function dataFolder(): string {
  return path.resolve(process.env.AGBOARD_HOME || envPaths('agboard', { suffix: '' }).data);
}

const places = new Map<string, string>();

/** Clones share a board's ID but not their branches, so the folder is named after both. */
function placeFor(clone: string, boardId: string): string {
  const hash = createHash('sha256').update(`${clone}\0${boardId}`);
  const name = [slugOf(path.basename(path.dirname(clone))), hash.digest('hex').slice(0, 8)].filter(Boolean).join('-');
  return path.join(dataFolder(), 'work', name);
}

/** After a project has moved, its worktrees still name the git folder that it had, and so the place of its work. */
function bringWorkAlong(checkout: Checkout, clone: string, boardId: string): void {
  const former = linkedWorktrees(checkout)
    .map((worktree) => path.resolve(checkoutOf(worktree)?.gitFolder ?? '/', '..', '..'))
    .find((each) => !fs.existsSync(each) && fs.existsSync(placeFor(each, boardId)));
  if (!former) return;
  const [from, to] = [placeFor(former, boardId), placeFor(clone, boardId)];
  for (const name of namesIn(path.join(from, 'tasks'))) {
    const file = path.join(from, 'tasks', name);
    const record = readState<{ checkout: string }>(file);
    if (record && !fs.existsSync(record.checkout)) saveState(file, { ...record, checkout: checkout.top });
  }
  ensurePrivateFolder(to);
  // Worktrees stay where they are, since git and what was installed in them know their paths.
  for (const name of namesIn(from).filter((each) => each !== 'worktrees'))
    fs.renameSync(path.join(from, name), path.join(to, name));
}

function placeOf(root: string): string {
  const known = places.get(root);
  if (known) return known;
  const checkout = checkoutOf(root);
  const clone = fs.realpathSync(checkout ? sharedGitFolder(checkout) : root);
  const { id } = loadSettings(root).value;
  const place = placeFor(clone, id);
  if (checkout && !fs.existsSync(path.join(place, 'tasks'))) ifPossible(() => bringWorkAlong(checkout, clone, id));
  places.set(root, place);
  return place;
}

export function workPath(root: string, ...names: string[]): string {
  return path.join(placeOf(root), ...names);
}

export function ensurePrivateFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
}

function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    // A board works for a user who has no home folder of their own too.
    if (isMissing(error) || systemCode(error) === 'EACCES') return undefined;
    throw error;
  }
}

export const namesIn = (folder: string): string[] => unlessMissing(() => fs.readdirSync(folder)) ?? [];

/** Undefined for a file that is missing or can't be read, so that one such file stops nothing. `doctor` names it. */
export function readState<T>(file: string): T | undefined {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8')) ?? undefined;
  } catch {
    return undefined;
  }
}

/** The paths of a board's `.json` files, in its place and in the folders that hold state. */
export function stateFiles(root: string): string[] {
  return ['', 'tasks', 'runners', 'reviews', 'landed', 'red', 'plans', 'verdicts'].flatMap((folder) =>
    namesIn(workPath(root, folder)).flatMap((name) => (name.endsWith('.json') ? workPath(root, folder, name) : [])),
  );
}

export function statesIn<T>(folder: string): T[] {
  return namesIn(folder).flatMap((name) => (name.endsWith('.json') && readState<T>(path.join(folder, name))) || []);
}

/** Replaces the file whole. `isDurable` waits for the disk, for what must survive a power cut. */
export function saveState(file: string, state: unknown, isDurable = true): void {
  ensurePrivateFolder(path.dirname(file));
  const temporary = `${file}.${process.pid}.saving`;
  fs.writeFileSync(temporary, JSON.stringify(state), { mode: 0o600, flush: isDurable });
  fs.renameSync(temporary, file);
}

const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

export function removeOldEntries(folder: string): void {
  for (const name of namesIn(folder)) {
    const entry = path.join(folder, name);
    const changedAt = fs.lstatSync(entry, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - changedAt > KEPT_MS) fs.rmSync(entry, { recursive: true, force: true });
  }
}

/** A uid comes from a board file, so it may hold any character. */
export const fileNameOf = (uid: string): string =>
  /^[0-9a-f]{1,64}$/.test(uid) ? uid : `x${Buffer.from(uid).toString('hex').slice(0, 200)}`;

// What agboard keeps about a board's work on this machine lies in the user's data folder, where neither a
// `git pull` nor a sandboxed agent can write.

import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import envPaths from 'env-paths';
import { checkoutOf, sharedGitFolder } from '../../git/checkout.ts';
import { systemCode } from '../../model/errors.ts';
import { slugOf } from '../../text/slug.ts';
import { isMissing } from '../files.ts';
import { loadSettings } from '../reading/read-items.ts';

export function dataFolder(): string {
  return path.resolve(process.env.AGBOARD_HOME || envPaths('agboard', { suffix: '' }).data);
}

const places = new Map<string, string>();

/** Clones share a board's ID but not their branches, so the folder is named after both. */
function placeOf(root: string): string {
  const known = places.get(root);
  if (known) return known;
  const checkout = checkoutOf(root);
  const clone = fs.realpathSync(checkout ? sharedGitFolder(checkout) : root);
  const hash = createHash('sha256').update(`${clone}\0${loadSettings(root).value.id}`);
  const name = [slugOf(path.basename(path.dirname(clone))), hash.digest('hex').slice(0, 8)].filter(Boolean).join('-');
  const place = path.join(dataFolder(), 'work', name);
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

export function readState<T>(file: string): T | undefined {
  return unlessMissing(() => JSON.parse(fs.readFileSync(file, 'utf8')));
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

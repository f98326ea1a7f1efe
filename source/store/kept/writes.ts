// What each write leaves in git's folder: the file's version, and the task's claim.

import fs from 'node:fs';
import path from 'node:path';
import { readOrEmpty } from '../../git/checkout.ts';
import { tryOr } from '../../model/errors.ts';
import { isOpen } from '../../model/summary.ts';
import type { Task } from '../../model/task.ts';
import { ifPossible } from '../files.ts';
import { hashOf } from '../index/rebuild.ts';
import { KEPT_MS, namesIn, saveKept } from './folder.ts';

// Every version that a command writes. Each day has a `.data` file of contents and a `.log` that lists them.
// A write only appends to the two, and a day expires by deleting them.

/** A file's bytes, as a stretch of a day's data. */
export type Content = { day: string; start: number; length: number; hash: string };

/** One write. `before` is null for a new file, and `after` for a removed one. `at` is in milliseconds. */
export type Version = { at: number; file: string; before: Content | null; after: Content | null };

const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);
const isExpired = (name: string): boolean => /^\d{4}-/.test(name) && name < dayOf(Date.now() - KEPT_MS);

/** Starts with a line end, so that a line that a crash cut short spoils no other. */
function appendLine(folder: string, name: string, value: unknown): void {
  fs.appendFileSync(path.join(folder, name), `\n${JSON.stringify(value)}`);
}

function readLines<T>(folder: string, extension: string): T[] {
  const parse = (line: string): T[] => tryOr(() => [JSON.parse(line)], []);
  return namesIn(folder)
    .filter((name) => name.endsWith(extension) && !isExpired(name))
    .flatMap((name) => readOrEmpty(folder, name).split('\n').flatMap(parse));
}

function startDay(folder: string): void {
  fs.mkdirSync(folder, { recursive: true });
  for (const name of namesIn(folder).filter(isExpired)) fs.rmSync(path.join(folder, name), { force: true });
}

/** Needs the board's lock. */
export function keepVersion(folder: string, file: string, before: Buffer | null, after: Buffer | null): void {
  const at = Date.now();
  const day = dayOf(at);
  const data = path.join(folder, `${day}.data`);
  ifPossible(() => {
    const start = fs.statSync(data, { throwIfNoEntry: false })?.size ?? 0;
    if (start === 0) startDay(folder);
    fs.appendFileSync(data, Buffer.concat([before ?? Buffer.alloc(0), after ?? Buffer.alloc(0)]));
    const contentOf = (bytes: Buffer | null, offset: number): Content | null =>
      bytes && { day, start: start + offset, length: bytes.length, hash: hashOf(bytes) };
    const version: Version = { at, file, before: contentOf(before, 0), after: contentOf(after, before?.length ?? 0) };
    appendLine(folder, `${day}.log`, version);
  });
}

/** Oldest first. */
export function readVersions(folder: string): Version[] {
  return readLines(folder, '.log');
}

/** Undefined if it has expired or was damaged. */
export function readContent(folder: string, { day, start, length, hash }: Content): Buffer | undefined {
  const bytes = Buffer.alloc(length);
  ifPossible(() => {
    const descriptor = fs.openSync(path.join(folder, `${day}.data`), 'r');
    try {
      fs.readSync(descriptor, bytes, 0, length, start);
    } finally {
      fs.closeSync(descriptor);
    }
  });
  return hashOf(bytes) === hash ? bytes : undefined;
}

export const idOf = ({ at, file, after }: Version): string => `${at} ${file} ${after?.hash}`;

/** The IDs of the versions that were recovered or forgotten. */
export function readSettled(folder: string): Set<string> {
  return new Set(readLines<string[]>(folder, '.settled').flat());
}

export function markSettled(folder: string, versions: Version[]): void {
  appendLine(folder, `${dayOf(Date.now())}.settled`, versions.map(idOf));
}

// The claims that are in force, so that a task is not handed out again when git rewinds its file.

/** `count` is how many claims the history had from `claimedAt` on, which tells apart two made in one second. */
export type KeptClaim = { uid: string | null; agent: string; claimedAt: string; count: number; writtenAt: number };

const claimsSince = ({ history }: Task, time: string): number =>
  history.filter(({ kind, at }) => kind === 'claim' && at >= time).length;

export function dropClaim(folder: string, id: number): void {
  ifPossible(() => fs.rmSync(path.join(folder, 'claims', String(id)), { force: true }));
}

/** After each write of a task. A write to a rewound file, which shows no claim before or after, leaves the claim in force. */
export function keepClaim(folder: string, before: Task, after: Task): void {
  const claimedAt = after.history.findLast(({ kind }) => kind === 'claim')?.at;
  if (after.claimedBy && claimedAt) {
    const count = claimsSince(after, claimedAt);
    const claim: KeptClaim = { uid: after.uid, agent: after.claimedBy, claimedAt, count, writtenAt: Date.now() };
    saveKept(folder, `claims/${after.id}`, JSON.stringify(claim));
  } else if (before.claimedBy || !isOpen(after) || after.submittedAt) dropClaim(folder, after.id);
}

/** The claim on this task, if its file is from before that claim was made. */
export function rewoundClaim(folder: string | undefined, task: Task): KeptClaim | undefined {
  const text = folder && readOrEmpty(folder, `claims/${task.id}`);
  const claim = text && tryOr((): KeptClaim => JSON.parse(text), undefined);
  if (!claim) return undefined;
  const isLive = claim.uid === task.uid && claim.writtenAt > Date.now() - KEPT_MS;
  return isLive && claimsSince(task, claim.claimedAt) < claim.count ? claim : undefined;
}

export function claimedIds(folder: string): number[] {
  return namesIn(path.join(folder, 'claims')).map(Number);
}

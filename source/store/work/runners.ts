// Each runner keeps a folder: its lock, what it is doing, and an inbox for requests from other processes.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { RunnerRequest, RunnerStatus } from '../../model/team/work.ts';
import { ifPossible } from '../files.ts';
import { isLocked, tryWorkLock, type WorkLock } from './locks.ts';
import { namesIn, readState, saveState, statesIn, workPath } from './place.ts';

const lockName = (id: string): string => `runner-${id}`;
const statusFile = (root: string, id: string): string => workPath(root, 'runners', `${id}.json`);
const inboxOf = (root: string, id: string): string => workPath(root, 'requests', id);

/** Held for as long as the runner lives. */
export const tryRunnerLock = (root: string, id: string): WorkLock | undefined => tryWorkLock(root, lockName(id));
export const isRunnerAlive = (root: string, id: string): boolean => isLocked(workPath(root, 'locks', lockName(id)));

/** Those that were killed are among them, for as long as a claim of theirs may turn up. */
export function recordedRunners(root: string): RunnerStatus[] {
  return statesIn<RunnerStatus>(workPath(root, 'runners')).filter(({ agents }) => Array.isArray(agents));
}

export function saveRunnerStatus(root: string, status: RunnerStatus): void {
  ifPossible(() => saveState(statusFile(root, status.id), status, false));
}

export function forgetRunner(root: string, id: string): void {
  for (const entry of [inboxOf(root, id), statusFile(root, id)]) fs.rmSync(entry, { recursive: true, force: true });
}

export function sendRequest(root: string, id: string, request: RunnerRequest): void {
  const order = process.hrtime.bigint().toString().padStart(20, '0');
  saveState(path.join(inboxOf(root, id), `${order}-${randomUUID()}.json`), request, false);
}

export function takeRequests(root: string, id: string): RunnerRequest[] {
  const inbox = inboxOf(root, id);
  const names = namesIn(inbox).filter((name) => name.endsWith('.json'));
  return names.sort().flatMap((name) => {
    const request = readState<RunnerRequest>(path.join(inbox, name));
    fs.rmSync(path.join(inbox, name));
    return request ?? [];
  });
}

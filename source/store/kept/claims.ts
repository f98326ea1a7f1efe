// The claims that are in force, so that a task is not handed out again when git rewinds its file.
import fs from 'node:fs';
import path from 'node:path';
import { readOrEmpty } from '../../git/checkout.ts';
import { isOpen } from '../../model/summary.ts';
import type { Task } from '../../model/task.ts';
import { ifPossible } from '../files.ts';
import { KEPT_MS, namesIn, saveKept } from './folder.ts';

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
  let claim: KeptClaim;
  try {
    claim = JSON.parse(folder ? readOrEmpty(folder, `claims/${task.id}`) : '');
  } catch {
    return undefined;
  }
  const isLive = claim.uid === task.uid && claim.writtenAt > Date.now() - KEPT_MS;
  return isLive && claimsSince(task, claim.claimedAt) < claim.count ? claim : undefined;
}

export function claimedIds(folder: string): number[] {
  return namesIn(path.join(folder, 'claims')).map(Number);
}

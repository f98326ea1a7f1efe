import { keepUnder } from '../../git/work/commits.ts';
import type { Snapshot } from '../../git/work/snapshot.ts';
import { branchTip } from '../../git/work/target.ts';
import { fileNameOf } from '../../store/work/records.ts';
import type { HeldWork } from './held-work.ts';

/** Saves all that the worktree holds, and gives the ref. A task has one, with earlier savings among its parents. */
export async function keepSnapshot(
  { record, checkout }: HeldWork,
  { head, fullTree }: Snapshot,
  why: string,
): Promise<string> {
  const ref = `refs/agboard/kept/${record.taskId}-${fileNameOf(record.uid).slice(0, 8)}`;
  const tip = (await branchTip(record.checkout, record.branch)) ?? head;
  await keepUnder(checkout, ref, fullTree, [head, tip], `${why} (task ${record.taskId})`);
  return ref;
}

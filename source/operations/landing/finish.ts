// Marking a task Done once its work is on the target, whoever put it there.
import { isAncestor } from '../../git/work/ask.ts';
import { commitHolding, commitWithLine } from '../../git/work/merged.ts';
import { branchTip } from '../../git/work/target.ts';
import { finishLanded } from '../../model/rules/work.ts';
import type { Task } from '../../model/task.ts';
import type { WorkRecord } from '../../model/team/work.ts';
import { type HeldWork, snapshotOf } from '../work/held-work.ts';
import { removeWork } from '../work/remove.ts';
import { trailerPattern } from './commit-message.ts';

/** `commit` is null for work that changed no file. */
export async function finishTask(work: HeldWork, commit: string | null, isByHand = false): Promise<void> {
  const { into } = work.record;
  await work.changeTask((task, context) => {
    if (commit && task.landed?.commit === commit) return task;
    return finishLanded(task, context, commit ? { commit, into, at: context.now } : null, isByHand);
  });
}

/** A landing that was cut off. The trailer finds it even if the target has been rebased since. */
async function ownLanding({ checkout, landing, checked, uid }: WorkRecord, tip: string): Promise<string | undefined> {
  if (!landing) return undefined;
  if (await isAncestor(checkout, landing, tip)) return landing;
  return checked && commitWithLine(checkout, [tip, `^${checked.parent}`], trailerPattern(uid));
}

async function mergedByHand(record: WorkRecord, tip: string): Promise<string | undefined> {
  const { checkout, branch, base } = record;
  const commit = await commitHolding(checkout, { branch, base, tip });
  if (!commit) return undefined;
  const { tree, headTree, isOnBranch, isMerging } = await snapshotOf(record);
  return tree === headTree && isOnBranch && !isMerging ? commit : undefined;
}

/** The commit that holds the work already, if there is one. */
export async function findLanded(record: WorkRecord): Promise<{ commit: string; isByHand: boolean } | undefined> {
  const tip = await branchTip(record.checkout, record.into);
  const own = tip && (await ownLanding(record, tip));
  const commit = own || (tip && (await mergedByHand(record, tip)));
  return commit ? { commit, isByHand: !own } : undefined;
}

/** Gives the commit. */
export async function finishIfLanded(work: HeldWork, task: Task | undefined): Promise<string | undefined> {
  const landed = await findLanded(work.record);
  if (!landed) return undefined;
  if (task) await finishTask(work, landed.commit, landed.isByHand);
  await removeWork(work, landed.isByHand ? `refs/heads/${work.record.branch}` : work.record.landing);
  return landed.commit;
}

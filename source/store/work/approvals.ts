import type { Approvals } from '../../model/team/trust.ts';
import { withWorkLock } from './locks.ts';
import { readState, saveState, workPath } from './place.ts';

const approvalsFile = (root: string): string => workPath(root, 'approvals.json');

export function readApprovals(root: string): Approvals {
  return readState(approvalsFile(root)) ?? { commands: [], checks: {} };
}

export function changeApprovals(root: string, change: (approvals: Approvals) => Approvals): Promise<void> {
  return withWorkLock(root, 'approvals', async () => saveState(approvalsFile(root), change(readApprovals(root))));
}

import { readTree } from '../../git/objects.ts';
import { type Changes, changesBetween, mergeBase } from '../../git/sync/commits.ts';
import { differingFiles, itemOf } from '../../merge/board/snapshots.ts';
import { BOARD_BRANCH } from '../../model/board.ts';
import type { SyncStatus } from '../../model/schemas/results.ts';
import { readSyncState } from '../../store/sync/state.ts';
import { BoardBranch, bringsForeignHistory, withChanges } from './board-branch.ts';

const FOREIGN_HEAD = `This clone's branch ${BOARD_BRANCH} has the code's history, so it is left out. Rename it with \`git branch -m ${BOARD_BRANCH} NAME\`, and the next sync makes it again.`;

const countItems = (files: Iterable<string>): number => new Set([...files].map((file) => itemOf(file) ?? file)).size;

export async function countChanges(branch: BoardBranch): Promise<Pick<SyncStatus, 'ahead' | 'behind'>> {
  const { repository, tip, fetched } = branch;
  const live = branch.liveTree();
  if (!branch.remote) return { ahead: 0, behind: 0 };
  const base = tip && fetched && (tip === fetched ? tip : await mergeBase(repository.root, tip, fetched));
  const shared = base ? withChanges(branch.tree, await changesBetween(repository.root, tip, base)) : new Map();
  const ahead = countItems(differingFiles(shared, live));
  if (fetched && fetched !== base && (await bringsForeignHistory(repository, fetched, tip)))
    return { ahead, behind: 0 };
  const incoming: Changes = base
    ? await changesBetween(repository.root, base, fetched)
    : await readTree(repository, fetched);
  return { ahead, behind: countItems(incoming.keys()) };
}

/** `error` also names the files that were refused from the remote, or left out of the last commit. */
export function statusOf(branch: BoardBranch, counts: Pick<SyncStatus, 'ahead' | 'behind'>): SyncStatus {
  const { lastSyncAt, error, refused } = readSyncState(branch.root);
  const list = (heading: string, names: string[]): string[] =>
    names.length > 0
      ? [`${heading}: ${names.slice(0, 20).join(', ')}${names.length > 20 ? ` and ${names.length - 20} more` : ''}.`]
      : [];
  const skipped = [...branch.skipped].map(([file, reason]) => `${file} (${reason})`);
  const troubles = [
    ...(error ? [error] : []),
    ...(branch.isHeadForeign ? [FOREIGN_HEAD] : []),
    ...list('Refused from the remote', refused),
    ...list('Not sent', skipped),
  ];
  return { remote: branch.settings.remote, ...counts, lastSyncAt, error: troubles.join(' ') || null };
}

/** Uses no network, and waits for no sync. */
export async function readSyncStatus(root: string): Promise<SyncStatus> {
  const branch = await BoardBranch.open(root, { isReadOnly: true });
  return statusOf(branch, await countChanges(branch));
}

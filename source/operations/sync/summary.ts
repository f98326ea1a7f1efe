import { isSynced, readSyncSettings } from '../../store/sync/home.ts';
import { readSyncState } from '../../store/sync/state.ts';

export type SyncSummary = { hasRemote: boolean; lastSyncAt: string | null; unsent: number; error: string | null };

/** What the last sync left behind, cheap enough to ask every second. Undefined for a board in the working tree. */
export function syncSummary(root: string): SyncSummary | undefined {
  if (!isSynced(root)) return undefined;
  const { lastSyncAt, unsent, error } = readSyncState(root);
  return { hasRemote: readSyncSettings(root).remote !== null, lastSyncAt, unsent, error };
}

// What the last sync found. Losing it costs time, and nothing else.
import { tryOr } from '../../model/errors.ts';
import { readLocal, saveLocal } from '../local/local-state.ts';

export type SyncState = {
  lastSyncAt: string | null;
  error: string | null;
  /** The remote let the last call wait, so commands don't wait for it until a sync gets through. */
  isSilent: boolean;
  /** How many tasks, epics and other files the last sync could not send. */
  unsent: number;
  /** The remote's commit that was last taken in or pushed. */
  remoteTip: string | null;
  /** The files that were last refused on their way in, each with its reason. */
  refused: string[];
};

const NAME = 'sync-state';
const INITIAL: SyncState = { lastSyncAt: null, error: null, isSilent: false, unsent: 0, remoteTip: null, refused: [] };

export function readSyncState(root: string): SyncState {
  return tryOr(() => ({ ...INITIAL, ...JSON.parse(readLocal(root, NAME)?.toString() ?? '{}') }), INITIAL);
}

/** Needs the sync's lock. */
export function updateSyncState(root: string, changes: Partial<SyncState>): void {
  saveLocal(root, NAME, JSON.stringify({ ...readSyncState(root), ...changes }));
}

export function forgetSyncState(root: string): void {
  updateSyncState(root, INITIAL);
}

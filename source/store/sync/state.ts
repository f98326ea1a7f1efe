// What the last sync found. Losing it costs time, and nothing else.

import type { Tree } from '../../git/objects.ts';
import { tryOr } from '../../model/errors.ts';
import { readLocal, saveLocal } from '../local/local-state.ts';

type SyncState = {
  lastSyncAt: string | null;
  error: string | null;
  /** The remote did not answer in time. Until a sync gets through, commands go on without asking it. */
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

// The files of one commit, kept because git takes long to list a board of thousands of folders.

const TREE_CACHE = 'sync-tree';

export function readCachedTree(root: string, commit: string): Tree | undefined {
  const [header, ...fields] = readLocal(root, TREE_CACHE)?.toString().split('\n') ?? [];
  if (header !== commit || fields.pop() !== commit) return undefined;
  const tree: Tree = new Map();
  for (let at = 0; at < fields.length; at += 2)
    tree.set(fields[at] ?? '', { mode: '100644', oid: fields[at + 1] ?? '' });
  return tree;
}

/** The commit stands at both ends, so that a file that was cut short is not believed. */
export function saveCachedTree(root: string, commit: string, tree: Tree): void {
  let text = `${commit}\n`;
  for (const [file, { oid }] of tree) text += `${file}\n${oid}\n`;
  saveLocal(root, TREE_CACHE, text + commit);
}

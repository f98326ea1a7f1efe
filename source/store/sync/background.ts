// A sync in the background is a process of its own, so that no command waits for it and no screen freezes.
import fs from 'node:fs';
import path from 'node:path';
import { LOCAL, saveLocal } from '../local/local-state.ts';

const STARTED = 'sync-started';

/** A clock that was set back must not stop syncing, so a time in the future counts by its distance too. */
export function millisecondsSinceSyncStarted(root: string): number {
  const stats = fs.lstatSync(path.join(root, LOCAL, STARTED), { throwIfNoEntry: false });
  return Math.abs(Date.now() - (stats?.mtimeMs ?? 0));
}

export function noteSyncStart(root: string): boolean {
  return saveLocal(root, STARTED, '');
}

export async function spawnSyncProcess(root: string): Promise<void> {
  // Only the built package has the command beside its code.
  const command = path.join(import.meta.dirname, 'agboard.cjs');
  if (!fs.existsSync(command) || !noteSyncStart(root)) return;
  const { spawn } = await import('node:child_process');
  // A runner ends all that has its agent's prompt file, and the sync must outlive the agent.
  const env = { ...process.env, AGBOARD_PROMPT_FILE: undefined };
  const options = { cwd: path.dirname(root), env, detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, [command, 'sync', '--background', '--board', root], options)
    .on('error', () => {})
    .unref();
}

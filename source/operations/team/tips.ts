import { askGit } from '../../git/run.ts';
import { isSynced } from '../../store/sync/home.ts';
import { readState, saveState, workPath } from '../../store/work/place.ts';

/** True once for each board that lies in a working tree, where git can turn it back under a team. */
export async function takeSyncTip(root: string): Promise<boolean> {
  const told = workPath(root, 'sync-tip.json');
  if (isSynced(root) || readState(told) || !(await askGit(root, ['rev-parse', '--git-dir']))) return false;
  saveState(told, true, false);
  return true;
}

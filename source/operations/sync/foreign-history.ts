// Telling the board's commits from the code's, after someone has reset the board's branch to the code or merged that in.
import { readTexts } from '../../git/objects.ts';
import { lookUp } from '../../git/repository.ts';
import { git } from '../../git/run.ts';
import { settingsOf } from '../../merge/board/settings.ts';
import { BOARD_FILE, type BoardSettings } from '../../model/board.ts';

/** Every commit that a sync makes has this trailer. */
export const SYNC_TRAILER = 'Agboard-Sync';

/** Undefined unless the commit has a board at its top. */
export async function settingsAt(repository: { root: string }, commit: string): Promise<BoardSettings | undefined> {
  const [oid] = await lookUp(repository, [`${commit}:${BOARD_FILE}`]);
  const blob = oid ? { mode: '100644', oid } : undefined;
  return blob && settingsOf([new Map([[BOARD_FILE, blob]])], await readTexts(repository, [blob]))[0];
}

/** Whether `commit` adds a history to that of `known` which neither a sync nor a board began. */
export async function bringsForeignHistory(
  repository: { root: string },
  commit: string,
  known: string | undefined,
): Promise<boolean> {
  const byHand = async (...args: string[]): Promise<string[]> =>
    `${await git(repository.root, ['rev-list', '--invert-grep', `--grep=^${SYNC_TRAILER}: `, ...args, '--'])}`
      .split('\n')
      .filter(Boolean);
  // A clone that joins accepts whatever the other clones have synced on top of.
  if (!known && (await byHand(`${commit}^!`)).length === 0) return false;
  for (const first of await byHand('--max-parents=0', commit, ...(known ? [`^${known}`] : []))) {
    if (!(await settingsAt(repository, first))) return true;
  }
  return false;
}

// `resolve` decides everything first and saves that, so a run that was killed halfway is finished and not redone:
// its own half-written files would look like someone's edits.
import { lookUp, type Repository } from '../../git/repository.ts';
import { readLocal, removeLocal, saveLocal } from '../../store/local/local-state.ts';

const NAME = 'resolving';
const STATE_REFS = ['HEAD', 'MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'REBASE_HEAD', 'AUTO_MERGE', 'refs/stash'];

export type Journal<T> = { unfinished: T | undefined; save: (work: T) => void; clear: () => void };

/** A journal is valid only while these refs are unchanged, so one from an aborted merge is ignored. */
export async function openJournal<T>(repository: Repository): Promise<Journal<T>> {
  const { root } = repository;
  const header = `${(await lookUp(repository, STATE_REFS)).join(' ')}\n`;
  const saved = readLocal(root, NAME)?.toString();
  return {
    unfinished: saved?.startsWith(header) ? JSON.parse(saved.slice(header.length)) : undefined,
    save: (work) => saveLocal(root, NAME, header + JSON.stringify(work)),
    clear: () => removeLocal(root, NAME),
  };
}

import { readTexts } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import { gitRecords } from '../../git/run.ts';
import type { Renumbering } from '../../merge/board/merge-boards.ts';
import { followIds } from '../../merge/board/references.ts';
import { isMainFile, taskIdIn } from '../../merge/board/snapshots.ts';
import { putWorkingFile, readWorkingFile, removeWorkingFile } from '../../store/working-files.ts';
import type { Writer } from '../../store/writing/atomic.ts';
import type { CheckoutState } from './file-updates.ts';

/** Uncommitted files refer to HEAD's tasks by their old IDs, so their references and attachments are renumbered too. */
export async function followInUncommittedWork(
  repository: Repository,
  writer: Writer,
  { staged, unmerged }: CheckoutState,
  renumbered: Renumbering[],
): Promise<void> {
  const newIds = new Map(renumbered.filter(({ isOurs }) => isOurs).map(({ from, to }) => [from, to]));
  if (newIds.size === 0) return;
  const { root } = repository;
  const listed = await gitRecords(root, ['ls-files', '-z', '--modified', '--others', '--exclude-standard']);
  const files = listed.filter((file) => !unmerged.has(file));
  const committed = files.filter(isMainFile).map((file) => staged.get(file));
  const textOf = await readTexts(repository, committed);
  for (const file of files) {
    const bytes = readWorkingFile(root, file);
    const newId = newIds.get(taskIdIn(file) ?? 0);
    if (!bytes) continue;
    if (isMainFile(file)) {
      const text = followIds(file, `${bytes}`, newIds, textOf(staged.get(file)));
      if (text !== `${bytes}`) putWorkingFile(writer, file, text, bytes);
    } else if (newId && !staged.has(file)) {
      putWorkingFile(writer, file.replace(/\d+/, String(newId)), bytes, undefined);
      removeWorkingFile(writer, file);
    }
  }
}

import { readTexts } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import { gitRecords } from '../../git/run.ts';
import type { Renumbering } from '../../merge/board/merge-boards.ts';
import { followIds } from '../../merge/board/references.ts';
import { isMainFile, taskIdIn } from '../../merge/board/snapshots.ts';
import { putWorkingFile, readWorkingFile, removeWorkingFile } from '../../store/working-files.ts';
import type { Writer } from '../../store/writing/atomic.ts';
import type { Situation } from './file-updates.ts';

/** Git merges around work that is not committed. That work meant HEAD's tasks, so it follows them too. */
export async function followInUncommittedWork(
  repository: Repository,
  writer: Writer,
  { staged, unmerged }: Situation,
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

// Uncommitted files refer to HEAD's tasks by their old IDs, so their references and attachments are renumbered too.
import { readTexts } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import { gitRecords } from '../../git/run.ts';
import type { Renumbering } from '../../merge/board/merge-boards.ts';
import { followIds } from '../../merge/board/references.ts';
import { isMainFile, taskIdIn } from '../../merge/board/snapshots.ts';
import { fingerprintOf, putWorkingFile, readWorkingFile, removeWorkingFile } from '../../store/working-files.ts';
import type { Writer } from '../../store/writing/atomic.ts';
import { untrackedFiles } from '../versioning/ignored-files.ts';
import type { CheckoutState } from './file-updates.ts';

/** A file gets a new text, or moves. `before` is the fingerprint of what it holds until then. */
export type UncommittedChange = { file: string; before: string; text?: string; movesTo?: string };

export async function changesToUncommittedWork(
  repository: Repository,
  { staged, unmerged }: CheckoutState,
  renumbered: Renumbering[],
): Promise<UncommittedChange[]> {
  const newIds = new Map(renumbered.filter(({ isOurs }) => isOurs).map(({ from, to }) => [from, to]));
  if (newIds.size === 0) return [];
  const { root } = repository;
  const [modified, { visible, hidden }] = await Promise.all([
    gitRecords(root, ['ls-files', '-z', '--modified']),
    untrackedFiles(root),
  ]);
  const files = [...modified, ...visible, ...hidden].filter((file) => !unmerged.has(file));
  const textOf = await readTexts(
    repository,
    files.filter(isMainFile).map((file) => staged.get(file)),
  );
  return files.flatMap((file): UncommittedChange[] => {
    const bytes = readWorkingFile(root, file);
    if (!bytes) return [];
    const before = fingerprintOf(bytes);
    if (isMainFile(file)) {
      const text = followIds(file, `${bytes}`, newIds, textOf(staged.get(file)));
      return text === `${bytes}` ? [] : [{ file, before, text }];
    }
    const newId = newIds.get(taskIdIn(file) ?? 0);
    return newId && !staged.has(file) ? [{ file, before, movesTo: file.replace(/\d+/, String(newId)) }] : [];
  });
}

/** Safe to run again: a file that no longer matches `before` is skipped. */
export function applyToUncommittedWork(writer: Writer, changes: UncommittedChange[]): void {
  for (const { file, before, text, movesTo } of changes) {
    const bytes = readWorkingFile(writer.root, file);
    if (!bytes || fingerprintOf(bytes) !== before) continue;
    if (text !== undefined) putWorkingFile(writer, file, text, bytes);
    if (movesTo === undefined) continue;
    putWorkingFile(writer, movesTo, bytes, readWorkingFile(writer.root, movesTo));
    removeWorkingFile(writer, file);
  }
}

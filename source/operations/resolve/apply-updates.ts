// Changes the working folder and the index, with one git process for each kind of change.

import { isContentOf } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import { git } from '../../git/run.ts';
import type { Conflict } from '../../merge/board/merge-boards.ts';
import type { Blob } from '../../merge/board/snapshots.ts';
import {
  fingerprintOf,
  keepCopy,
  putWorkingFile,
  readWorkingFile,
  removeWorkingFile,
} from '../../store/working-files.ts';
import type { Writer } from '../../store/writing/atomic.ts';
import type { FileUpdate } from './file-updates.ts';

function indexLines(prefix: string, file: string, stages: Array<Blob | undefined>, hashLength: number): string {
  const entries = stages.flatMap((blob, stage) => (blob ? `${blob.mode} ${blob.oid} ${stage}` : []));
  return [`0 ${'0'.repeat(hashLength)}`, ...entries].map((entry) => `${entry}\t${prefix}${file}\0`).join('');
}

const stagesOf = ({ stages }: Conflict): Array<Blob | undefined> => [
  undefined,
  stages.base,
  stages.ours,
  stages.theirs,
];

/**
 * Keeps a copy of content that is in no commit and about to be overwritten. Gives the copy's path if a person wrote
 * that content.
 */
function copyIfOverwritten(
  root: string,
  { file, before, target, unstaged, overwrites }: FileUpdate,
): string | undefined {
  const content = readWorkingFile(root, file);
  const now = fingerprintOf(content);
  if (!content || (now === before && !overwrites)) return undefined;
  const isWritten = isContentOf(target?.blob, content) || [target?.text, unstaged].includes(`${content}`);
  if (now !== before && isWritten) return undefined;
  const copy = keepCopy(root, file, content);
  return now !== before || overwrites === 'user-edit' ? copy : undefined;
}

/** Safe to run again. Gives the paths of the copies that it kept of edited files. */
export async function applyUpdates(
  { root, prefix, hashLength }: Repository,
  writer: Writer,
  updates: FileUpdate[],
): Promise<string[]> {
  const copies = updates.flatMap((update) => copyIfOverwritten(root, update) ?? []);
  const send = async (args: string[], lines: string[]): Promise<void> => {
    if (lines.length > 0) await git(root, args, { input: lines.join('') });
  };
  const setEntries = (entries: Array<[string, Array<Blob | undefined>]>): Promise<void> =>
    send(
      ['update-index', '-z', '--index-info'],
      entries.map(([file, stages]) => indexLines(prefix, file, stages, hashLength)),
    );
  const names = (chosen: FileUpdate[]): string[] => chosen.map(({ file }) => `${file}\0`);

  for (const { file, target } of updates) {
    if (target?.text !== undefined) putWorkingFile(writer, file, target.text, readWorkingFile(root, file));
  }
  const texts = updates.filter(({ target }) => target?.text !== undefined);
  await send(['update-index', '--add', '-z', '--stdin'], names(texts.filter(({ target }) => !target?.conflict)));
  for (const { file, target, unstaged } of texts) {
    if (unstaged !== undefined) putWorkingFile(writer, file, unstaged, Buffer.from(target?.text ?? ''));
  }

  // Git writes the attachments itself, so that modes and filters such as LFS apply.
  const others = updates.filter(({ target }) => target?.text === undefined);
  await setEntries(others.map(({ file, target }) => [file, [target?.blob]]));
  await send(['checkout-index', '--force', '--index', '-z', '--stdin'], names(others.filter(({ target }) => target)));
  for (const { file, target } of others) if (!target) removeWorkingFile(writer, file);

  await setEntries(
    updates.flatMap(({ file, target }) => (target?.conflict ? [[file, stagesOf(target.conflict)]] : [])),
  );
  return copies;
}

// Which breaks are git's doing, and took away something that no commit has.
import path from 'node:path';
import { checkoutOf, unfinishedOperation } from '../../git/checkout.ts';
import { readTexts } from '../../git/objects.ts';
import { blobIdOf, blobsCommittedSince, type CommittedBlob } from '../../git/recent-blobs.ts';
import { lookUp, openRepository } from '../../git/repository.ts';
import { isTaskFile } from '../../merge/file/kinds.ts';
import { uidOf } from '../../merge/file/merge-file.ts';
import { type Dated, dated, descendsFrom, withLostChanges } from '../../merge/file/rewound.ts';
import { KEPT_MS } from '../../store/kept/folder.ts';
import { idOf, readContent } from '../../store/kept/versions.ts';
import { hasWorkingFile, readWorkingFile } from '../../store/working-files.ts';
import { type Break, findBreaks, isAttachment, type Place } from './breaks.ts';

/** `bases` are versions that the lost one and the current one may both descend from. */
export type Loss = Break & { bases: Dated[] };

/** Versions that were found in a commit. An open board asks after every change, and need not start git for these again. */
const inCommits = new Set<string>();

/** The text that brings a loss back into `current`. Undefined if there is nothing to add, or no way to. */
export function mergedText({ version: { file }, bytes, bases }: Loss, current: Buffer): string | undefined {
  if (isAttachment(file)) return undefined;
  const text = withLostChanges(file, dated(file, `${current}`), dated(file, `${bytes}`), bases);
  return text === `${current}` ? undefined : text;
}

/** Oldest first within each file, and tasks before their attachments. */
export async function findLosses(place: Place): Promise<Loss[]> {
  const { root, folder } = place;
  const checkout = checkoutOf(root);
  // Until a merge or a rebase ends, git may still put the files back, as from its own stash.
  const breaks =
    checkout && !unfinishedOperation(checkout)
      ? findBreaks(place).filter(({ version }) => !inCommits.has(idOf(version)))
      : [];
  if (!checkout || breaks.length === 0) return [];

  // The board's folder may be gone, so git runs in the checkout.
  const repository = {
    ...(await openRepository(checkout.top)),
    prefix: `${path.relative(checkout.top, root).replaceAll(path.sep, '/')}/`,
  };
  const [committed, known] = await Promise.all([
    blobsCommittedSince(repository, Date.now() - 2 * KEPT_MS),
    lookUp(
      repository,
      breaks.map(({ following }) => blobIdOf(repository, following ?? Buffer.alloc(0))),
    ),
  ]);
  const commitsOf = ({ version, file }: Break): CommittedBlob[] =>
    [...new Set([version.file, file])].flatMap((each) => committed.get(each ?? '') ?? []);
  const uncommitted = breaks.filter((each, index) => {
    const oid = blobIdOf(repository, each.bytes);
    if (commitsOf(each).some((blob) => blob.oid === oid)) {
      inCommits.add(idOf(each.version));
      return false;
    }
    // Without a history to go by, a later commit of the file is taken to hold it, and a text that git never had is a hand edit.
    return each.task || (!commitsOf(each).some(({ at }) => at > each.version.at) && (!each.following || known[index]));
  });
  const textOf = await readTexts(
    repository,
    uncommitted.filter(({ version }) => isTaskFile(version.file)).flatMap(commitsOf),
  );

  const losses = uncommitted.flatMap((each): Loss[] => {
    const { version, task, following, earlier, file } = each;
    if (isAttachment(version.file)) return [{ ...each, bases: [] }];
    // Another clone's task may have had this ID.
    const uid = uidOf(`${each.bytes}`);
    const parse = (content: Buffer | string | undefined): Dated[] =>
      content !== undefined && uidOf(`${content}`) === uid ? [dated(version.file, `${content}`)] : [];
    const committedTexts = commitsOf(each).flatMap((blob) => parse(textOf(blob)));
    if (task && committedTexts.some((later) => descendsFrom(later, task))) return [];
    const kept = earlier.flatMap(({ before }) => (before ? parse(readContent(folder, before)) : []));
    const loss = { ...each, bases: [...parse(following), ...committedTexts, ...kept] };
    const current = file && readWorkingFile(root, file);
    return !current || mergedText(loss, current) ? [loss] : [];
  });
  const lostTasks = new Set(losses.map(({ version }) => version.file));
  const hasTask = ({ version }: Loss): boolean => {
    const file = version.file.replace(/assets\/.*/, 'TASK.md');
    return lostTasks.has(file) || hasWorkingFile(root, file);
  };
  const attachments = losses.filter(({ version }) => isAttachment(version.file));
  return [...losses.filter(({ version }) => !isAttachment(version.file)), ...attachments.filter(hasTask)];
}

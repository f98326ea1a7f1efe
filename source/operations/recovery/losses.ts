// Finds the uncommitted changes that git has taken out of the board's files, in two steps.
// `findBreaks` compares each kept version with what came after it, and starts no git process.
// `findLosses` then asks git which of those it caused, and whose changes no commit holds.

import path from 'node:path';
import { checkoutOf, unfinishedOperation } from '../../git/checkout.ts';
import { readTexts } from '../../git/objects.ts';
import { blobIdOf, blobsCommittedSince, type CommittedBlob } from '../../git/recent-blobs.ts';
import { lookUp, openRepository } from '../../git/repository.ts';
import { isTaskFile } from '../../merge/file/kinds.ts';
import { type Dated, dated, descendsFrom, hasEventsOf, uidOf, withLostChanges } from '../../merge/file/merge-file.ts';
import { taskFile } from '../../model/board.ts';
import { append } from '../../model/records.ts';
import { hashOf } from '../../store/index/rebuild.ts';
import { once } from '../../store/index/rows.ts';
import { KEPT_MS } from '../../store/kept/folder.ts';
import { type Content, idOf, readContent, readSettled, readVersions, type Version } from '../../store/kept/writes.ts';
import type { StoredBoard } from '../../store/reading/read-board.ts';
import { hasWorkingFile, readWorkingFile } from '../../store/working-files.ts';

/** `board` is undefined if git has taken away BOARD.md too. */
export type Place = { root: string; folder: string; board: StoredBoard | undefined };

/** A version that a command wrote, and that git or an editor then replaced with one that lacks its changes. */
export type Break = {
  version: Version;
  bytes: Buffer;
  /** What took its place. Undefined if the file was deleted, or came to hold another task. */
  following: Buffer | undefined;
  /** The file's writes up to this one. */
  earlier: Version[];
  /** Where the file is now, which differs for a renumbered task. Undefined if it is gone. */
  file: string | undefined;
  /** Set if history entries went with it. Another version has this one's changes if it has those entries. */
  task: Dated | undefined;
};

const isAttachment = (file: string): boolean => file.split('/')[2] === 'assets';

const taskIdOf = (file: string): number => Number(file.split('/')[1]);

/** Versions already found to be no break. An open board checks after every change, and need not parse these again. */
const harmless = new Set<string>();

function currentHash({ root, board }: Place, file: string): string | undefined {
  if (board && isTaskFile(file)) return board.hashOf(taskIdOf(file)) || undefined;
  const bytes = readWorkingFile(root, file);
  return bytes && hashOf(bytes);
}

function placeOfTask(
  { root, board }: Place,
  file: string,
  uid: string | undefined,
  idsByUid: () => Map<string | null, number>,
): string | undefined {
  const now = readWorkingFile(root, file);
  if (now && uidOf(`${now}`) === uid) return file;
  const id = board && uid ? idsByUid().get(uid) : undefined;
  return id === undefined ? undefined : taskFile(id);
}

export function findBreaks(place: Place): Break[] {
  const { root, folder, board } = place;
  const settled = readSettled(folder);
  const read = (content: Content | null): Buffer | undefined => (content ? readContent(folder, content) : undefined);
  const idsByUid = once(() => new Map([...(board?.tasks.values() ?? [])].map(({ uid, id }) => [uid, id])));

  /** Git asks a file's size and then reads it. After a write in between, it stores the new text cut to the old size. */
  const isCutBy = (copy: Buffer, { before, after }: Version): boolean =>
    before?.length === copy.length &&
    (after?.length ?? 0) > copy.length &&
    Boolean(read(after)?.subarray(0, copy.length).equals(copy));

  function examine(version: Version, earlier: Version[], next: Version | undefined): Break | undefined {
    const bytes = read(version.after);
    if (!bytes) return undefined;
    const replacement = next ? read(next.before) : readWorkingFile(root, version.file);
    if (!isTaskFile(version.file)) {
      const file = readWorkingFile(root, version.file) && version.file;
      return { version, bytes, following: replacement, earlier, file, task: undefined };
    }
    const parse = (content: Buffer | undefined): Dated => dated(version.file, `${content ?? ''}`);
    const uid = uidOf(`${bytes}`);
    const following = replacement && uidOf(`${replacement}`) === uid ? replacement : undefined;
    const file = placeOfTask(place, version.file, uid, idsByUid);
    if (following && earlier.some((write) => isCutBy(following, write)))
      return { version, bytes, following, earlier, file, task: parse(bytes) };
    // While the task's file is broken or in conflict, there is no telling whether it has this version's changes.
    if (file && board?.unreadable.has(taskIdOf(file))) return undefined;
    const written = parse(bytes);
    const hasEntry = written.history.length > parse(read(version.before)).history.length;
    const isKept = following !== undefined && hasEventsOf(parse(following), written);
    if (hasEntry && isKept) return undefined;
    // A write that adds no entry, such as a run's cost, still holds the entries of the writes before it.
    const task = isKept || written.history.length === 0 ? undefined : written;
    if (task && file && descendsFrom(parse(readWorkingFile(root, file)), task)) return undefined;
    return { version, bytes, following, earlier, file, task };
  }

  const byFile = new Map<string, Version[]>();
  for (const version of readVersions(folder)) append(byFile, version.file, version);
  return [...byFile].flatMap(([file, versions]) => {
    // An attachment is only ever restored whole, so one that is there need not be read.
    if (isAttachment(file) && hasWorkingFile(root, file)) return [];
    const now = currentHash(place, file);
    // Versions from before `rm` removed the task or epic are gone on purpose, and are not offered back.
    const live = versions.slice(versions.findLastIndex(({ after }) => !after) + 1);
    return live.flatMap((version, index) => {
      const next = live[index + 1];
      const key = `${root} ${idOf(version)} ${next?.at} ${now}`;
      const isFollowed = version.after?.hash === now || version.after?.hash === next?.before?.hash;
      if (isFollowed || settled.has(idOf(version)) || harmless.has(key)) return [];
      const found = examine(version, live.slice(0, index + 1), next);
      // Git may have changed the file since the board was read, and then this says nothing about `now`.
      if (!found && now && now === currentHash({ ...place, board: undefined }, file)) harmless.add(key);
      return found ?? [];
    });
  });
}

/** A break that git caused. `bases` are possible common ancestors, for merging the lost version into the current. */
export type Loss = Break & { bases: Dated[] };

/** Versions already found in a commit. An open board checks after every change, and need not start git for these. */
const inCommits = new Set<string>();

/** The text that brings a loss back into `current`. Undefined if there is nothing to add, or no way to. */
export function mergedText({ version: { file }, bytes, bases }: Loss, current: Buffer): string | undefined {
  if (isAttachment(file)) return undefined;
  const text = withLostChanges(file, dated(file, `${current}`), dated(file, `${bytes}`), bases);
  return text === `${current}` ? undefined : text;
}

/** Oldest first within each file, and tasks before their attachments. */
export async function findLosses(place: Place, found?: Break[]): Promise<Loss[]> {
  const { root, folder } = place;
  const checkout = checkoutOf(root);
  // Until a merge or a rebase ends, git may still put the files back, as from its own stash.
  const breaks =
    checkout && !unfinishedOperation(checkout)
      ? (found ?? findBreaks(place)).filter(({ version }) => !inCommits.has(idOf(version)))
      : [];
  if (!checkout || breaks.length === 0) return [];

  // The board's folder may be gone, so git runs in the checkout.
  const repository = {
    ...(await openRepository(checkout.top)),
    prefix: `${path.relative(checkout.top, root).replaceAll(path.sep, '/')}/`,
  };
  const replacements = breaks.map(({ following }) => blobIdOf(repository, following ?? Buffer.alloc(0)));
  const [committed, known] = await Promise.all([
    blobsCommittedSince(repository, Date.now() - 2 * KEPT_MS),
    lookUp(repository, replacements),
  ]);
  const commitsOf = ({ version, file }: Break): CommittedBlob[] =>
    [...new Set([version.file, file])].flatMap((each) => committed.get(each ?? '') ?? []);
  const uncommitted = breaks.filter((each, index) => {
    const oid = blobIdOf(repository, each.bytes);
    if (commitsOf(each).some((blob) => blob.oid === oid)) {
      inCommits.add(idOf(each.version));
      return false;
    }
    // A change with no history entry can't be traced. It is not lost if the file was committed later, or if git has
    // never stored the text that replaced it, which then came from an editor.
    return each.task || (!commitsOf(each).some(({ at }) => at > each.version.at) && (!each.following || known[index]));
  });
  const taskBlobs = uncommitted.filter(({ version }) => isTaskFile(version.file)).flatMap(commitsOf);
  const textOf = await readTexts(repository, taskBlobs);

  const losses = uncommitted.flatMap((each): Loss[] => {
    const { version, task, following, earlier, file } = each;
    if (isAttachment(version.file)) return [{ ...each, bases: [] }];
    // Only versions with this uid count, since another clone's task may have had the same ID and path.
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

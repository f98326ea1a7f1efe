// The places where a file's kept versions stop following from each other. This part starts no git process.
import { isTaskFile } from '../../merge/file/kinds.ts';
import { uidOf } from '../../merge/file/merge-file.ts';
import { type Dated, dated, descendsFrom, hasEventsOf } from '../../merge/file/rewound.ts';
import { append } from '../../model/append.ts';
import { taskFile } from '../../model/board.ts';
import { hashOf } from '../../store/index/rebuild.ts';
import { once } from '../../store/index/rows.ts';
import { type Content, idOf, readContent, readSettled, readVersions, type Version } from '../../store/kept/versions.ts';
import type { StoredBoard } from '../../store/reading/read-board.ts';
import { hasWorkingFile, readWorkingFile } from '../../store/working-files.ts';

/** `board` is undefined if git has taken away BOARD.md too. */
export type Place = { root: string; folder: string; board: StoredBoard | undefined };

/** A version that something other than a command replaced, and whose changes the board doesn't have now. */
export type Break = {
  version: Version;
  bytes: Buffer;
  /** What took its place. Undefined if the file was deleted, or came to hold another task. */
  following: Buffer | undefined;
  /** The file's writes up to this one. */
  earlier: Version[];
  /** Where the file is now, which differs for a renumbered task. Undefined if it is gone. */
  file: string | undefined;
  /** Set if the write added to a task's history, which then shows whether another version has this one's changes. */
  task: Dated | undefined;
};

export const isAttachment = (file: string): boolean => file.split('/')[2] === 'assets';

const taskIdOf = (file: string): number => Number(file.split('/')[1]);

/** Versions that were found harmless against a file's current content. An open board asks after every change. */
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
    // A file that is broken or in conflict says nothing yet.
    if (file && board?.unreadable.has(taskIdOf(file))) return undefined;
    const written = parse(bytes);
    const task = written.history.length > parse(read(version.before)).history.length ? written : undefined;
    if (task && following && hasEventsOf(parse(following), task)) return undefined;
    if (task && file && descendsFrom(parse(readWorkingFile(root, file)), task)) return undefined;
    return { version, bytes, following, earlier, file, task };
  }

  const byFile = new Map<string, Version[]>();
  for (const version of readVersions(folder)) append(byFile, version.file, version);
  return [...byFile].flatMap(([file, versions]) => {
    // An attachment is only ever restored whole, so one that is there need not be read.
    if (isAttachment(file) && hasWorkingFile(root, file)) return [];
    const now = currentHash(place, file);
    // Removing a task or an epic is meant to drop all that came before.
    const live = versions.slice(versions.findLastIndex(({ after }) => !after) + 1);
    return live.flatMap((version, index) => {
      const next = live[index + 1];
      const key = `${root} ${idOf(version)} ${next?.at} ${now}`;
      const isFollowed = version.after?.hash === now || version.after?.hash === next?.before?.hash;
      if (isFollowed || settled.has(idOf(version)) || harmless.has(key)) return [];
      const found = examine(version, live.slice(0, index + 1), next);
      if (!found && now) harmless.add(key);
      return found ?? [];
    });
  });
}

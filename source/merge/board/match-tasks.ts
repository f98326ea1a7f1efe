// Which task folders of three boards are one task, and which ID each task ends with.
import { taskFile } from '../../model/board.ts';
import { uidOf } from '../file/merge-file.ts';
import type { NewIds } from './references.ts';
import { differingFiles, mapThree, type TextOf, type Three, type Tree, taskIdIn } from './snapshots.ts';

type Folder = { id: number; files: Tree; uid: string | undefined };
type MatchedTask = Three<Folder | undefined>;

/** `oldId` is there if the task had to give its ID up. */
export type PlacedTask = MatchedTask & { id: number; oldId?: number; uid: string };

export type Numbering = {
  /** Boards that others build on, the most widely shared first. Their tasks keep their IDs. */
  shared: Tree[];
  textOf: TextOf;
  freeIdFor: (uid: string) => number;
};

const SIDES = ['base', 'ours', 'theirs'] as const;
const oidOf = (folder: Folder | undefined): string => folder?.files.get('/TASK.md')?.oid ?? '';

/** The uids that occur twice on one board, as after copying a folder. Such tasks are matched by ID as well. */
function repeatedUids(folders: Three<Folder[]>): Set<string | undefined> {
  const repeated = new Set<string | undefined>();
  for (const side of SIDES) {
    const seen = new Set<string | undefined>();
    for (const { uid } of folders[side]) (seen.has(uid) ? repeated : seen).add(uid);
  }
  return repeated;
}

export function matchTasks(items: Three<Map<string, Tree>>, textOf: TextOf): MatchedTask[] {
  const folders = mapThree(items, (side) =>
    [...side].flatMap(([item, files]): Folder[] => {
      const id = taskIdIn(item);
      return id ? [{ id, files, uid: uidOf(textOf(files.get('/TASK.md')) ?? '') }] : [];
    }),
  );
  const repeated = repeatedUids(folders);
  const withoutUid = new Set(folders.base.filter(({ uid }) => !uid).map(({ id }) => id));
  const keyOf = (folder: Folder): string => {
    const { id, uid } = folder;
    if (uid) return repeated.has(uid) ? `${id} uid ${uid}` : `uid ${uid}`;
    return withoutUid.has(id) ? `${id}` : `${id} ${oidOf(folder)}`;
  };
  const tasks = new Map<string, MatchedTask>();
  for (const side of SIDES) {
    for (const folder of folders[side]) {
      const task = tasks.get(keyOf(folder)) ?? { base: undefined, ours: undefined, theirs: undefined };
      tasks.set(keyOf(folder), { ...task, [side]: folder });
    }
  }
  return [...tasks.values()];
}

/** Whether a task or epic is gone after the merge. If one side removed it and the other changed it, it stays. */
export function isRemoved({ base, ours, theirs }: Three<Tree | undefined>): boolean {
  const survivor = ours ?? theirs;
  return !survivor || Boolean(base && !(ours && theirs) && differingFiles(base, survivor).length === 0);
}

export function placeTasks(tasks: MatchedTask[], { shared, textOf, freeIdFor }: Numbering): PlacedTask[] {
  const hasTask = (tree: Tree, folder: Folder): boolean => {
    const blob = tree.get(taskFile(folder.id));
    return Boolean(blob && (folder.uid ? uidOf(textOf(blob) ?? '') === folder.uid : blob.oid === oidOf(folder)));
  };
  // The task of lowest rank keeps a contested ID: first those on a shared board, in order, then ours, then theirs.
  const rankOf = (folder: Folder | undefined, isOurs: boolean): number =>
    [...shared.map((tree) => Boolean(folder && hasTask(tree, folder))), isOurs, true].indexOf(true);
  const candidates = tasks.flatMap((task) => {
    const { base, ours, theirs } = task;
    const hasTheirId = ours?.id === base?.id || (theirs?.id !== base?.id && rankOf(theirs, false) < rankOf(ours, true));
    const folder = (hasTheirId && theirs) || ours || theirs;
    if (!folder || isRemoved(mapThree(task, (side) => side?.files))) return [];
    const rank = rankOf(folder, ours?.id === folder.id);
    // A renumbered task needs a uid. A missing one is derived from the content, so that every run gives the same.
    return [{ rank, task: { ...task, id: folder.id, uid: folder.uid ?? oidOf(folder).slice(0, 16) } }];
  });
  const taken = new Set<number>();
  return candidates
    .sort((left, right) => left.task.id - right.task.id || left.rank - right.rank)
    .map(({ task }) => {
      if (taken.has(task.id)) return { ...task, oldId: task.id, id: freeIdFor(task.uid) };
      taken.add(task.id);
      return task;
    });
}

/** What each side's IDs become. A removed task's ID maps to null if another task has it now, which drops references. */
export function newIdsOf(tasks: MatchedTask[], placed: PlacedTask[]): Three<NewIds> {
  const finalIds = new Map(placed.flatMap((task) => SIDES.map((side) => [task[side], task.id] as const)));
  const taken = new Set(placed.map(({ id }) => id));
  const changesFor = (...sides: Array<keyof MatchedTask>): NewIds => {
    const folders = sides.flatMap((side) => tasks.flatMap((task) => task[side] ?? []));
    const ids = new Map(folders.map((each) => [each.id, finalIds.get(each) ?? (taken.has(each.id) ? null : each.id)]));
    return new Map([...ids].filter(([from, to]) => from !== to));
  };
  return { base: changesFor('base'), ours: changesFor('base', 'ours'), theirs: changesFor('base', 'theirs') };
}

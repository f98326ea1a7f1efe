// Merges two whole boards against their base. It reads and writes no file.

import { MarkdownFile } from '../../format/frontmatter/document.ts';
import { ifReadable } from '../../format/frontmatter/fault.ts';
import { readTask } from '../../format/read.ts';
import { renderTask } from '../../format/render.ts';
import { record } from '../../model/rules/context.ts';
import type { Task } from '../../model/task.ts';
import { formatTime } from '../../model/time.ts';
import { withKindOf } from '../file/kinds.ts';
import { type MergedFile, mergeVersions } from '../file/merge-file.ts';
import { isRemoved, matchTasks, type Numbering, newIdsOf, type PlacedTask, placeTasks } from './match-tasks.ts';
import { followIds, type NewIds } from './references.ts';
import {
  type Blob,
  differingFiles,
  groupByItem,
  isMainFile,
  itemOf,
  mainFileOf,
  mapThree,
  type Three,
  type Tree,
  taskIdIn,
} from './snapshots.ts';

export type Conflict = { cause: NonNullable<MergedFile['conflict']> | 'not-text'; stages: Three<Blob | undefined> };

/** A new text, or a file that git already has. */
export type ResultFile = ({ text: string; blob?: undefined } | { text?: undefined; blob: Blob }) & {
  conflict?: Conflict;
};

export type Renumbering = {
  from: number;
  to: number;
  title: string;
  uid: string;
  claimedBy: string | null;
  isOurs: boolean;
};

export type MergedBoard = {
  /** All the files of each changed task and epic. Any other file in their folders is to be removed. */
  files: Map<string, ResultFile>;
  renumbered: Renumbering[];
  /** Tasks' and epics' files that one side removed and the other changed. */
  kept: string[];
};

type MergeOptions = Numbering & {
  isSync?: boolean;
  /** The `uid`s of tasks whose IDs nobody has been told yet, so that renumbering them needs no note. */
  unannounced?: ReadonlySet<string> | undefined;
};

type MergeInProgress = MergeOptions & { board: MergedBoard; newIds: Three<NewIds> };

/** The tasks, epics and BOARD.md that either side has changed. */
export function changedItems({ base, ours, theirs }: Three<Tree>): Set<string> {
  return new Set(
    [...differingFiles(base, ours), ...differingFiles(base, theirs)].flatMap((file) => itemOf(file) ?? []),
  );
}

function mergeBlobs(stages: Three<Blob | undefined>): ResultFile | undefined {
  const { base, ours, theirs } = stages;
  if (ours && theirs && new Set([base?.oid, ours.oid, theirs.oid]).size === 3) {
    return { blob: ours, conflict: { cause: 'not-text', stages } };
  }
  const blob = ours?.oid === base?.oid ? theirs : theirs?.oid === base?.oid ? ours : (ours ?? theirs);
  return blob && { blob };
}

function mergeMainFile(
  { textOf, newIds, isSync }: MergeInProgress,
  file: string,
  stages: Three<Blob | undefined>,
): ResultFile | undefined {
  if (Object.values(stages).some((blob) => blob && textOf(blob) === undefined)) return mergeBlobs(stages);
  const [base, ours, theirs] = (['base', 'ours', 'theirs'] as const).map((side) => {
    const text = textOf(stages[side]);
    return text && followIds(file, text, newIds[side]);
  });
  if (ours === undefined || theirs === undefined) {
    const text = ours ?? theirs;
    return text === undefined ? undefined : { text };
  }
  const { text, conflict } = mergeVersions({ file, base, ours, theirs, isSync });
  return { text, ...(conflict && { conflict: { cause: conflict, stages } }) };
}

/** Merges one task's or epic's files. True means that one side had removed it, and it stays for the other's changes. */
function mergeItem(merging: MergeInProgress, item: string, versions: Three<Tree | undefined>): boolean {
  const isKept = Boolean(versions.base) && !(versions.ours && versions.theirs);
  if (isKept) merging.board.kept.push(mainFileOf(item));
  for (const name of new Set([versions.ours, versions.theirs].flatMap((files) => [...(files?.keys() ?? [])]))) {
    const file = item + name;
    const stages = mapThree({ ...versions, ...(isKept && { base: undefined }) }, (files) => files?.get(name));
    const result = isMainFile(file) ? mergeMainFile(merging, file, stages) : mergeBlobs(stages);
    if (result) merging.board.files.set(file, result);
  }
  return isKept;
}

function mergeTaskFolder(merging: MergeInProgress, task: PlacedTask): void {
  const { id, oldId, uid } = task;
  const item = `tasks/${id}`;
  const versions = mapThree(task, (side) => side?.files);
  const isKept = mergeItem(merging, item, versions);
  if (!isKept && !oldId) return;

  const { files, renumbered } = merging.board;
  const { text = '', conflict } = files.get(mainFileOf(item)) ?? {};
  const context = { now: formatTime() };
  const written = ifReadable(() => {
    const file = new MarkdownFile(text);
    let noted: Task = readTask(id, file).task;
    if (isKept) noted = record(noted, context, 'merge', 'Kept: one side removed this task, but the other changed it.');
    if (oldId && !merging.unannounced?.has(uid))
      noted = record({ ...noted, uid }, context, 'renumber', `Was task ${oldId}, an ID that another task has.`);
    files.set(mainFileOf(item), { text: renderTask(noted, file), conflict });
    return noted;
  });
  const { title = '', claimedBy = null } = written ?? {};
  if (oldId) renumbered.push({ from: oldId, to: id, title, uid, claimedBy, isOurs: task.ours?.id === oldId });
}

export function mergeBoards(trees: Three<Tree>, changed: ReadonlySet<string>, options: MergeOptions): MergedBoard {
  const items = mapThree(trees, (tree) => groupByItem(tree, changed));
  const tasks = matchTasks(items, options.textOf);
  const placed = placeTasks(tasks, options);
  const board: MergedBoard = { files: new Map(), renumbered: [], kept: [] };
  const merging = { ...options, board, newIds: newIdsOf(tasks, placed) };
  for (const task of placed) mergeTaskFolder(merging, task);
  for (const item of [...changed].filter((each) => !taskIdIn(each))) {
    const versions = mapThree(items, (side) => side.get(item));
    if (!isRemoved(versions)) mergeItem(merging, item, versions);
  }
  return board;
}

// The merge of a sync, which has nobody to ask. `theirs` is the remote's board. Where the two clash, both stay.

type SyncMerge = {
  /** What turns our board into the merged one: a text, a file that git has, or undefined for a removal. */
  edits: Map<string, string | Blob | undefined>;
  renumbered: Renumbering[];
};

/** The path for the version that lost a clash. For TASK.md it is an attachment, so that the task's page lists it. */
export function otherVersionOf(file: string, oid: string): string {
  const place = isMainFile(file) && taskIdIn(file) ? file.replace(/[^/]+$/, 'assets/$&') : file;
  return place.replace(/(^|\/)\.?([^/]+?)(\.[^./]+)?$/, `$1$2.other-${oid.slice(0, 7)}$3`);
}

export function mergeForSync(trees: Three<Tree>, options: MergeOptions): SyncMerge {
  const { base, ours, theirs } = trees;
  const changed = changedItems(trees);
  const { files, renumbered } = mergeBoards(trees, changed, { ...options, isSync: true });
  const edits: SyncMerge['edits'] = new Map();
  for (const file of ours.keys()) if (changed.has(itemOf(file) ?? '')) edits.set(file, undefined);

  const isReadable = (file: string, blob: Blob): boolean =>
    Boolean(
      ifReadable(() => withKindOf(file, (kind) => Boolean(kind.read(new MarkdownFile(options.textOf(blob) ?? ''))))),
    );
  const put = (file: string, result: ResultFile | undefined): void => {
    const { ours: mine, theirs: other } = result?.conflict?.stages ?? {};
    if (!mine || !other) return void edits.set(file, result?.text ?? result?.blob);
    const [kept, lost] = isReadable(file, mine) && !isReadable(file, other) ? [mine, other] : [other, mine];
    edits.set(file, kept).set(otherVersionOf(file, lost.oid), lost);
  };
  for (const [file, result] of files) put(file, result);
  for (const file of differingFiles(base, theirs).filter((each) => !itemOf(each))) {
    put(file, mergeBlobs(mapThree(trees, (tree) => tree.get(file))));
  }
  for (const [file, edit] of edits) {
    const old = ours.get(file);
    if (typeof edit === 'string' ? edit === options.textOf(old) : edit?.oid === old?.oid) edits.delete(file);
  }
  return { edits, renumbered };
}

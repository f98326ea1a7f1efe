// A task's work as a reviewer reads it: whole, or only what has changed since it was sent back.

import path from 'node:path';
import { treeOf } from '../../git/work/ask.ts';
import { generatedPaths, patchBetween } from '../../git/work/patch.ts';
import { replay } from '../../git/work/trees.ts';
import type { Task } from '../../model/task.ts';
import type { DraftComment, ReviewNotes } from '../../model/team/review.ts';
import { type Concern, despiteVerdict } from '../../model/work/concerns.ts';
import { submittedNow, verdictOn } from '../../model/work/state.ts';
import { attachmentsOf } from '../../store/attachments.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { loadTask, taskIfReadable } from '../../store/reading/read-items.ts';
import { changeNotes, readNotes } from '../../store/work/reviews.ts';
import { concernsOf } from '../concerns/of-work.ts';
import { recordOf } from '../workspace/by-uid.ts';
import { diffTask, type TaskDiff } from '../workspace/diff.ts';
import { snapshotOf } from '../workspace/held-work.ts';
import { versionOf } from '../workspace/submit.ts';

/** One state of a task's work. `hashes` has one for each changed file, which differs once that file does. */
export type WorkShown = Pick<TaskDiff, 'range' | 'version' | 'verdict'> & { hashes: Map<string, string> };

/** What a task has produced beside its diff. For one that asks for an answer or a plan, that is the result. */
type ByProducts = { attachments: string[]; drafts: Array<{ id: number; title: string }> };

export type Review = WorkShown & {
  uid: string | null;
  patch: string;
  generated: string[];
  concerns: Concern[];
  byProducts: ByProducts;
  notes: ReviewNotes;
  /** How the work compares with the last review, if there was one and git can tell. */
  sinceLast: 'changed' | 'unchanged' | undefined;
  isWhole: boolean;
};

export async function readWork(root: string, task: Task): Promise<WorkShown> {
  const record = recordOf(root, task);
  if (!record) {
    const { files, ...landed } = await diffTask(root, task.id, { folder: path.dirname(root), withPatch: false });
    return { ...landed, hashes: new Map(files.map((file) => [file.path, landed.version])) };
  }
  const snapshot = await snapshotOf(record);
  return {
    range: { folder: record.checkout, from: snapshot.base, to: snapshot.tree },
    version: versionOf(snapshot),
    verdict: verdictOn(record, task, versionOf(snapshot)),
    hashes: new Map(snapshot.changes.map(({ file, hash }) => [file, hash])),
  };
}

/** A draft counts if one of the task's agents added it while the task was being worked on. */
async function byProductsOf(root: string, task: Task): Promise<ByProducts> {
  const entries = task.history.filter(({ actor, kind }) => actor === 'ai' && kind !== 'create');
  const agents = new Set(entries.map(({ by }) => by));
  const [first = '', last = ''] = [task.startedAt ?? entries[0]?.at, entries.at(-1)?.at];
  const drafts = [...(await readBoard(root)).open.values()].filter(({ id, isDraft, createdAt }) => {
    const created =
      isDraft && createdAt && createdAt >= first && createdAt <= last && taskIfReadable(root, id)?.history[0];
    return created && created.actor === 'ai' && agents.has(created.by);
  });
  return {
    attachments: attachmentsOf(root, task.id).map(({ name }) => name),
    drafts: drafts.map(({ id, title }) => ({ id, title })),
  };
}

/** `context` is the number of unchanged lines around each change. */
export async function readReview(
  root: string,
  id: number,
  wanted: { isWhole: boolean; context: number },
): Promise<Review> {
  const task = loadTask(root, id).value;
  const work = await readWork(root, task);
  const { folder, from, to } = work.range;
  const stored = readNotes(root, task.uid);
  const record = recordOf(root, task);
  const last = record && stored.last?.preparedAt === record.preparedAt ? stored.last : undefined;
  // What was reviewed is first brought up to the target too, or other tasks' landings would show as changes.
  const replayed = last && (await replay(folder, last, from).catch(() => undefined));
  const reviewed = replayed && (await treeOf(folder, replayed.tree));
  const sinceLast = reviewed === undefined ? undefined : reviewed === to ? 'unchanged' : 'changed';
  const start = sinceLast === 'changed' && !wanted.isWhole ? reviewed : undefined;
  const submission = record && submittedNow(record.state, task)?.submission;
  const [patch, generated, concerns, byProducts] = await Promise.all([
    patchBetween(folder, start ?? from, to, wanted.context),
    generatedPaths(folder, [...work.hashes.keys()]),
    (submission?.tree === to && submission.concerns) || concernsOf(root, task, record, work.range),
    byProductsOf(root, task),
  ]);
  return {
    ...work,
    uid: task.uid,
    patch,
    generated,
    concerns: despiteVerdict(concerns, work.verdict),
    byProducts,
    notes: { ...stored, last },
    sinceLast,
    isWhole: !start,
  };
}

export function unsentComments(root: string, uid: string | null): DraftComment[] {
  return readNotes(root, uid).comments;
}

/** A comment without text is removed. */
export function keepComment(root: string, uid: string, comment: DraftComment): void {
  changeNotes(root, uid, (notes) => {
    const others = notes.comments.filter(({ id }) => id !== comment.id);
    return { ...notes, comments: comment.text.trim() ? [...others, comment] : others };
  });
}

export function keepReadMarks(root: string, uid: string, read: ReviewNotes['read']): void {
  changeNotes(root, uid, (notes) => ({ ...notes, read }));
}

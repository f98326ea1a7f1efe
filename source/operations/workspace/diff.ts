import { askGit, gitError } from '../../git/run.ts';
import { isCommitHash } from '../../git/work/ask.ts';
import { type ChangedFile, changedFiles, patchBetween } from '../../git/work/patch.ts';
import type { Snapshot } from '../../git/work/snapshot.ts';
import { BoardError } from '../../model/errors.ts';
import type { Actor } from '../../model/rules/context.ts';
import { workElsewhereError } from '../../model/rules/work.ts';
import type { Task } from '../../model/task.ts';
import { type Overlap, overlapsOf } from '../../model/team/work.ts';
import { type Concern, despiteVerdict } from '../../model/work/concerns.ts';
import { verdictOn, type WorkRecord } from '../../model/work/state.ts';
import type { Verdict } from '../../model/work/verdict.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { loadTask } from '../../store/reading/read-items.ts';
import { allRecords } from '../../store/work/records.ts';
import { readLandedVerdict } from '../../store/work/reviews.ts';
import { refuseOldId } from '../claims/renumbered.ts';
import { concernsOf } from '../concerns/of-work.ts';
import { askRunner, relayFor } from '../sandbox/ask-runner.ts';
import { findTask, recordOf } from './by-uid.ts';
import { snapshotOf } from './held-work.ts';
import { versionOf } from './submit.ts';

export type { ChangedFile };

export type TaskDiff = {
  files: ChangedFile[];
  patch: string;
  overlaps: Overlap[];
  /** The two sides, and a folder in which git knows them. */
  range: { folder: string; from: string; to: string };
  /** Changes whenever the work does. */
  version: string;
  verdict: Verdict | null;
};

const pathsOf = ({ changes }: Snapshot): string[] => changes.map(({ file }) => file);

export function noWorkError(task: Task): BoardError {
  if (task.branch) return workElsewhereError(task);
  const reason = task.landed
    ? `Its work has landed, as ${task.landed.commit.slice(0, 7)}.`
    : `\`agboard start ${task.id}\` and \`agboard run --jobs N\` give a task one.`;
  return new BoardError('invalid_state_for_column', `Task ${task.id} has no branch.`, reason);
}

/** Each unlanded task's work on this machine. One that git can't read just now is left out. */
export async function unlandedWork(
  root: string,
): Promise<Array<{ taskId: number; record: WorkRecord; snapshot: Snapshot }>> {
  const board = await readBoard(root);
  const found = [];
  for (const record of allRecords(root)) {
    const task = findTask(board, record);
    const snapshot = task?.branch ? await snapshotOf(record).catch(() => undefined) : undefined;
    if (task && snapshot) found.push({ taskId: task.id, record, snapshot });
  }
  return found;
}

async function between(
  range: TaskDiff['range'],
  withPatch: boolean,
): Promise<Pick<TaskDiff, 'files' | 'patch' | 'range'>> {
  const { folder, from, to } = range;
  const [files, patch] = await Promise.all([
    changedFiles(folder, from, to),
    withPatch ? patchBetween(folder, from, to) : '',
  ]);
  return { files, patch, range };
}

async function landedDiff(root: string, commit: string, folders: string[], withPatch: boolean): Promise<TaskDiff> {
  // The hash comes from a board file, and must not reach git as a flag.
  for (const folder of isCommitHash(commit) ? folders : []) {
    const from = await askGit(folder, ['rev-parse', '--verify', '--quiet', `${commit}^`]);
    if (from)
      return {
        ...(await between({ folder, from, to: commit }, withPatch)),
        overlaps: [],
        version: commit,
        verdict: readLandedVerdict(root, commit) ?? null,
      };
  }
  throw gitError(`This repository has no commit ${commit}.`, 'Fetch the branch that it landed on.');
}

type DiffRequest = {
  folder: string;
  actor?: Actor;
  withPatch?: boolean;
  withOverlaps?: boolean;
};

/** The task's work against its target, with what is uncommitted. After landing, its commit. */
export async function diffTask(
  root: string,
  id: number,
  { folder, actor, withPatch = true, withOverlaps = true }: DiffRequest,
): Promise<TaskDiff> {
  refuseOldId(root, actor, id);
  const relay = relayFor(root);
  if (relay) return askRunner(relay, { kind: 'diff', taskId: id, withPatch });
  const task = loadTask(root, id).value;
  // Just after a landing the worktree may still be there, half removed.
  if (task.landed && !task.branch) return landedDiff(root, task.landed.commit, [folder, root], withPatch);
  const record = recordOf(root, task);
  if (!record) throw noWorkError(task);
  const snapshot = await snapshotOf(record);
  const [diff, others] = await Promise.all([
    between({ folder: record.checkout, from: snapshot.base, to: snapshot.tree }, withPatch),
    withOverlaps ? unlandedWork(root) : [],
  ]);
  return {
    ...diff,
    overlaps: overlapsOf(
      id,
      pathsOf(snapshot),
      others.map((other) => ({ taskId: other.taskId, paths: pathsOf(other.snapshot) })),
    ),
    version: versionOf(snapshot),
    verdict: verdictOn(record, task, versionOf(snapshot)),
  };
}

/** Of the work in `diff`, as it is now. */
export async function concernsInDiff(root: string, id: number, { range, verdict }: TaskDiff): Promise<Concern[]> {
  const task = loadTask(root, id).value;
  return despiteVerdict(await concernsOf(root, task, recordOf(root, task), range), verdict);
}

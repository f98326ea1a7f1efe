// What the person does to a task while its agent works: taking it away ends the agent, and a comment or an edit reaches it.

import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { editsSince } from '../../agents/prompt/work.ts';
import { type Board, textMarksOf } from '../../model/board.ts';
import { commentMarks, marksOfText, type TaskSummary } from '../../model/summary.ts';
import { commentsOf, type Task } from '../../model/task.ts';
import { readCurrentText } from '../../operations/briefing/current-text.ts';
import { requireWholeBoard } from '../../operations/recovery/rewound-board.ts';
import { readBoard } from '../../operations/waits/follow.ts';
import { findTask, readByUid } from '../../operations/workspace/by-uid.ts';
import type { RunState } from '../run-state.ts';
import type { Job } from './job.ts';

/** A checkout or an editor's save can take a file away, or turn it back, for a moment. */
const GRACE_MS = 1000;

function isLost({ row }: Job, task: Task | TaskSummary | undefined): boolean {
  if (!task || task.archivedAt || task.isDraft || task.assignee === 'human') return true;
  if (task.taskStatus === 'done') return task.branch === null;
  return task.submittedAt === null && task.claimedBy !== row.name;
}

/** An agent that has handed its task back is about to exit by itself. */
function isOwnRelease({ row }: Job, task: Task | undefined): boolean {
  const last = task?.history.findLast(({ kind }) => kind !== undefined);
  return last?.kind === 'release' && last.by === row.name;
}

function hasNews(job: Job, board: Board, task: TaskSummary): boolean {
  const isEdited = !isDeepStrictEqual(textMarksOf(board, task) ?? job.toldText, job.toldText);
  return isEdited || task.commentMarks.some((mark) => !job.toldComments.has(mark));
}

export class JobWatcher {
  private readonly doubted = new Set<Job>();

  constructor(private readonly run: RunState) {}

  look(job: Job, board: Board): void {
    if (!job.isWatched || board.unreadable.has(job.key.taskId)) return;
    const task = findTask(board, job.key);
    if (task) job.key.taskId = job.row.taskId = task.id;
    if (isLost(job, task)) void this.confirmLoss(job);
    else if (job.onComment && task && hasNews(job, board, task)) void this.passNews(job).catch(() => {});
  }

  private async confirmLoss(job: Job): Promise<void> {
    if (this.doubted.has(job)) return;
    this.doubted.add(job);
    await sleep(GRACE_MS, undefined, { ref: false });
    this.doubted.delete(job);
    if (await this.isSurelyLost(job).catch(() => false)) job.takeAway();
  }

  /**
   * A board that can't be read, or that git has rewound, takes nothing away. Git may change it between any two readings,
   * so the loss must show both before and after the search for a rewind.
   */
  private async isSurelyLost(job: Job): Promise<boolean> {
    const board = await readBoard(job.session.root);
    if (!isLost(job, findTask(board, job.key))) return false;
    await requireWholeBoard(this.run.session, board);
    const task = await readByUid(job.session.root, job.key);
    return job.isWatched && isLost(job, task) && !isOwnRelease(job, task);
  }

  private async passNews(job: Job): Promise<void> {
    const task = await readByUid(job.session.root, job.key);
    if (!task || !job.onComment) return;
    const current = readCurrentText(job.session.root, task);
    const edits = current && editsSince(job.toldText, current);
    if (edits) {
      const told = marksOfText(current);
      job.toldText = told;
      job.onComment({ text: edits, isWorded: true, onHeard: () => Object.assign(job, { heardText: told }) });
    }
    const marks = commentMarks(task);
    for (const [index, { reason }] of commentsOf(task).entries()) {
      const mark = marks[index] ?? 0;
      if (job.toldComments.has(mark)) continue;
      job.toldComments.add(mark);
      job.onComment({ text: reason, onHeard: () => job.heardComments.push(mark) });
    }
  }
}

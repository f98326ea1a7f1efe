// What `doctor` says about branches and worktrees. It changes nothing.

import { notedWorktrees, relink } from '../../git/work/worktrees.ts';
import { BOARD_FILE, type Board, type Problem, taskFile } from '../../model/board.ts';
import { describeOrigin, needsApproval } from '../../model/team/trust.ts';
import { submittedNow, type WorkRecord } from '../../model/work/state.ts';
import { isSynced } from '../../store/sync/home.ts';
import { allRecords, unreadableStates } from '../../store/work/records.ts';
import { folderExists, isOwnFolder } from '../../store/work/worktree-files.ts';
import { findLanded } from '../landing/finish.ts';
import { allRedTargets } from '../landing/red-target.ts';
import { revertedByHand, revertedText } from '../landing/revert.ts';
import { boardCommands } from '../trust/approve.ts';
import { findTask, readByUid } from '../workspace/by-uid.ts';
import { undecidedStrays } from '../workspace/stray-commits.ts';
import { listAgents } from './agents.ts';

function warning(taskId: number | null, field: string | null, reason: string): Problem {
  return { file: taskId === null ? BOARD_FILE : taskFile(taskId), line: null, field, severity: 'warning', reason };
}

async function troubleWith(board: Board, record: WorkRecord): Promise<string | undefined> {
  const { branch, worktree, into, checkout, state } = record;
  const task = findTask(board, record);
  const id = task?.id ?? record.taskId;
  const discard = `\`agboard discard ${id}\` saves it under a ref and removes it`;
  if (!task) return `The task is gone, but its worktree is left at ${worktree}. ${discard}.`;
  if (
    task.branch &&
    (await readByUid(board.root, record)
      .then((whole) => findLanded(board.root, record, whole))
      .catch(() => undefined))
  )
    return `Its work is on ${into} already. \`agboard land ${id}\` finishes the task and clears up.`;
  if (!task.branch)
    return `The worktree ${worktree} is left over. \`agboard land ${id}\` lands its work, and ${discard}.`;
  if (!board.open.has(id))
    return `The task is closed, but its work on ${branch} has not landed, so its dependents wait. \`agboard land ${id}\` lands it, and ${discard}.`;
  if (!folderExists(worktree)) return `Its worktree is missing. \`agboard start ${id}\` makes it again from ${branch}.`;
  if (!relink(checkout, worktree) && state.kind !== 'preparing')
    return `Git has lost track of its worktree, ${worktree}. Copy out what you need, and delete that folder.`;
  const strays = state.kind === 'working' ? await undecidedStrays(board.root, record) : undefined;
  if (strays?.taskId === id) return `${strays.news} Nothing lands until you take them off, or answer its question.`;
  const blocked = submittedNow(state, task)?.obstacle;
  if (record.offer?.trouble) return `Its pull request can't be followed. ${record.offer.trouble}`;
  return blocked
    ? `Its landing waits. ${blocked} Once that is cleared, a team or \`agboard land ${id}\` goes on.`
    : undefined;
}

export async function workFindings(board: Board): Promise<Problem[]> {
  const records = allRecords(board.root);
  const busy = new Set(listAgents(board.root).map(({ taskId }) => taskId));
  const problems: Problem[] = [];
  for (const record of records) {
    const id = findTask(board, record)?.id ?? record.taskId;
    const trouble = busy.has(id) ? undefined : await troubleWith(board, record);
    if (trouble) problems.push(warning(id, 'branch', trouble));
  }
  for (const { id, uid, branch } of board.tasks.values()) {
    if (!branch || records.some((record) => record.uid === uid)) continue;
    // On a synced board, that is a teammate's work in progress.
    if (board.open.has(id) && isSynced(board.root)) continue;
    const state = board.open.has(id) ? 'Its' : 'The task is closed, but its dependents wait for its work. That';
    problems.push(
      warning(
        id,
        'branch',
        `${state} branch ${branch} was not started on this machine. Land it where it was started, or let go of it with \`agboard discard ${id}\`.`,
      ),
    );
  }
  for (const [{ id }, commit] of await revertedByHand(board, board.root).catch(() => []))
    problems.push(warning(id, 'landed', revertedText(id, commit)));
  for (const file of unreadableStates(board.root))
    problems.push(warning(null, null, `${file} can't be read, and is passed over. Restore or delete it.`));
  for (const { top } of notedWorktrees(board.root)) {
    const isKnown = records.some(({ worktree }) => top.startsWith(worktree)) || top.endsWith('.check');
    if (isKnown || !folderExists(top) || !isOwnFolder(board.root, top)) continue;
    const remedy =
      'If nothing in it is needed, run `git worktree unlock` and `git worktree remove` on it, and delete its branch.';
    problems.push(warning(null, null, `The worktree ${top} belongs to no task. ${remedy}`));
  }
  for (const { into, summary } of allRedTargets(board.root))
    problems.push(
      warning(null, null, `${into} failed without any task's work, so no new task starts until it passes. ${summary}`),
    );
  for (const command of boardCommands(board).filter(needsApproval)) {
    const what = `${command.status === 'removed' ? 'the removal of ' : ''}${describeOrigin(command)}`;
    problems.push(
      warning(command.taskId, null, `Nobody has approved ${what} on this machine. Read it with \`agboard trust\`.`),
    );
  }
  return problems;
}

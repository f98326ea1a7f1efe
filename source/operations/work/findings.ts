// What `doctor` says about branches and worktrees. It changes nothing.

import { BOARD_FILE, type Board, type Problem, taskFile } from '../../model/board.ts';
import { describeOrigin, needsApproval } from '../../model/team/trust.ts';
import type { WorkRecord } from '../../model/team/work.ts';
import { isSynced } from '../../store/sync/home.ts';
import { allRecords } from '../../store/work/records.ts';
import { folderExists } from '../../store/work/worktree-files.ts';
import { findLanded } from '../landing/finish.ts';
import { listAgents } from '../team/agents.ts';
import { boardCommands } from '../trust/approve.ts';
import { findTask } from './by-uid.ts';

function warning(taskId: number | null, field: string | null, reason: string): Problem {
  return { file: taskId === null ? BOARD_FILE : taskFile(taskId), line: null, field, severity: 'warning', reason };
}

async function troubleWith(board: Board, record: WorkRecord): Promise<string | undefined> {
  const { branch, worktree, into, blocked } = record;
  const task = findTask(board, record);
  const id = task?.id ?? record.taskId;
  const discard = `\`agboard discard ${id}\` saves it under a ref and removes it`;
  if (!task) return `The task is gone, but its worktree is left at ${worktree}. ${discard}.`;
  if (await findLanded(record).catch(() => undefined))
    return `Its work is on ${into} already. \`agboard land ${id}\` finishes the task and clears up.`;
  if (!task.branch)
    return `The worktree ${worktree} is left over. \`agboard land ${id}\` lands its work, and ${discard}.`;
  if (!board.open.has(id))
    return `The task is closed, but its work on ${branch} has not landed, so its dependents wait. \`agboard land ${id}\` lands it, and ${discard}.`;
  if (!folderExists(worktree)) return `Its worktree is missing. \`agboard start ${id}\` makes it again from ${branch}.`;
  if (record.offer?.trouble) return `Its pull request can't be followed. ${record.offer.trouble}`;
  return blocked && task.submittedAt
    ? `Its landing waits. ${blocked} Clear that, then run \`agboard land ${id}\`.`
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
        `${state} branch ${branch} was not started on this machine, or the project's folder has moved since. Land it where it was started, or let go of it with \`agboard discard ${id}\`.`,
      ),
    );
  }
  for (const command of boardCommands(board).filter(needsApproval)) {
    const what = `${command.status === 'removed' ? 'the removal of ' : ''}${describeOrigin(command)}`;
    problems.push(
      warning(command.taskId, null, `Nobody has approved ${what} on this machine. Read it with \`agboard trust\`.`),
    );
  }
  return problems;
}

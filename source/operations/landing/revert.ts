// Undoing landings with a commit that goes through the line, and noticing a `git revert` that was made by hand.
import { branchTip, gitRecords, isAncestor, isCommitHash, makeCommit, treeOf } from '../../git/work/ask.ts';
import { messageOf } from '../../git/work/commits.ts';
import { type Change, commitWithLine, replay } from '../../git/work/trees.ts';
import type { Board } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import { optionalReason } from '../../model/requests/inputs.ts';
import { refuseArchived, requirePerson } from '../../model/rules/guards.ts';
import { revertLanded } from '../../model/rules/work.ts';
import type { TaskSummary } from '../../model/summary.ts';
import type { Landed, Task } from '../../model/task.ts';
import { NO_CHECK } from '../../model/team/work.ts';
import type { TaskView } from '../../model/views.ts';
import type { Candidate, Target } from '../../model/work/state.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { loadTask } from '../../store/reading/read-items.ts';
import { readLandedSettings } from '../../store/work/records.ts';
import { inertForCommit } from '../../text/commit-text.ts';
import { onOneLine } from '../../text/escape.ts';
import { rewindOf } from '../recovery/rewound-board.ts';
import type { Session } from '../session.ts';
import { projectCheckFor } from '../trust/commands.ts';
import { changeByUid } from '../workspace/by-uid.ts';
import { type Failed, isSetback, lendPackages, runTrial } from '../workspace/check-folder.ts';
import { type HeldWork, type Progress, withTasklessWork } from '../workspace/held-work.ts';
import { removeFolder } from '../workspace/remove.ts';
import { conflictIn } from '../workspace/submit.ts';
import { findTarget, targetTip } from '../workspace/target.ts';
import { makeWorktree } from '../workspace/worktree.ts';
import { type Build, footingOf } from './candidate.ts';
import { trailerPattern } from './commit-message.ts';
import { deliver, rideLine } from './line.ts';
import { followUpstream } from './upstream.ts';

type LandedTask = Pick<Task, 'id' | 'uid' | 'history'> & { landed: Landed };
/** `undo` is the change that takes the commit's work out. */
type Undoing = { commit: string; undo: Change };

const named = (ids: number[]): string => `${ids.length > 1 ? 'tasks' : 'task'} ${ids.join(', ')}`;

function requireLanded(task: Task): LandedTask {
  const { id, landed, branch } = task;
  refuseArchived(task);
  if (landed && !branch) return { ...task, landed };
  const reason = branch ? `Land or discard its work on ${branch} first.` : '`agboard digest` lists what has landed.';
  throw new BoardError(
    'invalid_state_for_column',
    `Task ${id} ${branch ? 'has work that has not landed' : 'has no landing to undo'}.`,
    reason,
  );
}

/** Also those that depend on them by way of a task which changed no file. */
function refuseLandedDependents(board: Board, ids: number[]): void {
  const reached = new Set(ids);
  const all = [...board.tasks.values()];
  for (const id of reached) for (const task of all) if (task.dependsOn.includes(id)) reached.add(task.id);
  const others = [...reached].filter((id) => !ids.includes(id) && board.tasks.get(id)?.landed);
  if (others.length === 0) return;
  const message = `Landed work depends on ${named(ids)}: ${named(others)}.`;
  throw new BoardError('land_blocked', message, `Name them too: \`agboard revert ${[...ids, ...others].join(' ')}\`.`);
}

const undoing = (commit: string): Undoing => ({ commit, undo: { base: commit, tree: `${commit}^^{tree}` } });

/** A task that was sent back after it landed has several commits. A rebase changes their hashes, and keeps their trailer. */
async function undoingsOf(root: string, { checkout, into }: Target, task: LandedTask, tip: string): Promise<Undoing[]> {
  const { id, uid, landed, history } = task;
  const revertedAt = Date.parse(history.findLast(({ kind }) => kind === 'revert')?.at ?? '') || 0;
  const trailed = uid ? await logOf(checkout, ['-E', `--grep=^${trailerPattern(uid)}$`, tip]) : [];
  const found: Undoing[] = [];
  for (const [index, { commit, madeAt }] of trailed.entries()) {
    const isUndone = madeAt < revertedAt || (await commitWithLine(checkout, [tip], `This reverts commit ${commit}.*`));
    if (!isUndone || (index === 0 && madeAt >= revertedAt)) found.push(undoing(commit));
  }
  const isThere =
    landed.into === into && isCommitHash(landed.commit) && (await isAncestor(checkout, landed.commit, tip));
  if (isThere && !trailed.some(({ commit }) => commit === landed.commit)) {
    // Work that was merged by hand may be several commits, of which `landed` names only the last.
    const { base, tree } = readLandedSettings(root, uid)?.submission ?? {};
    const whole = base && tree && (await makeCommit(checkout, tree, [base], 'Work').catch(() => undefined));
    found.push(
      whole ? { commit: landed.commit, undo: { base: whole, tree: `${base}^{tree}` } } : undoing(landed.commit),
    );
  }
  if (found.length > 0) return found;
  const reason = `Pull ${into}, or revert it where it is.`;
  throw new BoardError('land_blocked', `The work of task ${id} is not on ${into} here.`, reason);
}

/** Newest first, which is the order in which they can be undone. */
async function inUndoingOrder(checkout: string, all: Undoing[]): Promise<Undoing[]> {
  const ordered: Undoing[] = [];
  for (const each of all) {
    let place = 0;
    while (place < ordered.length && (await isAncestor(checkout, each.commit, ordered[place]?.commit ?? ''))) place++;
    ordered.splice(place, 0, each);
  }
  return ordered;
}

/** In git's own words, which people and hooks know, and by which a revert is recognised if this process is killed. */
async function revertMessage(
  checkout: string,
  commits: string[],
  ids: number[],
  reason: string | undefined,
): Promise<string> {
  const [first = ''] = commits;
  const subject =
    commits.length > 1 ? `Revert ${named(ids)}` : `Revert "${(await messageOf(checkout, first)).split('\n', 1)[0]}"`;
  const lines = commits.map((commit) => `This reverts commit ${commit}.`).join('\n');
  return `${[subject, reason && inertForCommit(onOneLine(reason)), lines].filter(Boolean).join('\n\n')}\n`;
}

async function checkRevert(
  work: HeldWork,
  undoings: Undoing[],
  message: string,
  { parent, signal, onBuilt }: Build,
): Promise<Candidate | Failed> {
  const { root, record } = work;
  const { checkout, into } = record;
  let tree = await treeOf(checkout, parent.commit);
  const parentTree = tree;
  for (const { undo } of undoings) {
    const undone = await replay(checkout, undo, tree);
    if (undone.conflicts.length > 0) return conflictIn(undone.conflicts, `later work on ${into}`);
    tree = undone.tree;
  }
  const announce = async (built: string): Promise<void> => onBuilt?.(await footingOf(record, built));
  const commit = tree === parentTree ? parent.commit : await makeCommit(checkout, tree, [parent.commit], message);
  await announce(commit);
  if (commit === parent.commit) return { parent: commit, commit, message, checks: [] };
  const unhooked = { parent: parent.commit, message, onHooked: announce };
  const result = await runTrial(work, {
    commit,
    runnables: [projectCheckFor(root, record) ?? []].flat(),
    unhooked,
    signal,
  });
  return isSetback(result) ? result : { ...result, parent: parent.commit, message };
}

export type RevertRequest = Progress & { reason?: string | undefined; folder?: string; mayPrompt?: boolean };

/** A push runs the pre-push hook in the work's worktree, and a revert has none until now. */
async function deliverRevert(
  work: HeldWork,
  candidate: Candidate,
  { mayPrompt }: RevertRequest,
): Promise<string | undefined> {
  const { isPushed, worktree, checkout } = work.record;
  if (!isPushed) return deliver(work, candidate, mayPrompt);
  try {
    await makeWorktree(work, worktree, candidate.commit);
    await lendPackages(checkout, worktree);
    return await deliver(work, candidate, mayPrompt);
  } finally {
    await removeFolder(work, worktree).catch(() => {});
  }
}

/** One commit undoes them all, so a conflict or a failed check changes nothing. */
export async function revertTasks(session: Session, ids: number[], request: RevertRequest = {}): Promise<TaskView[]> {
  const { root } = session;
  requirePerson(session, 'revert a landing');
  const reason = optionalReason(request.reason);
  const tasks = ids.map((id) => requireLanded(loadTask(root, id).value));
  refuseLandedDependents(await readBoard(root), ids);
  const [{ uid, landed }] = tasks as [LandedTask];
  const folder = request.folder ?? root;
  const target = await findTarget(root, folder, landed.into, false);
  const subject = { ...target, subfolder: '', ...readLandedSettings(root, uid) };

  const commit = await withTasklessWork(session, 'revert', subject, request, async (work) => {
    if (!projectCheckFor(root, subject)) work.log('runner', 'message', NO_CHECK);
    if (subject.isPushed) await followUpstream(work);
    const tip = await targetTip(target);
    const ofEach = await Promise.all(tasks.map((task) => undoingsOf(root, target, task, tip)));
    const undoings = await inUndoingOrder(target.checkout, ofEach.flat());
    const commits = [...new Set(undoings.map((each) => each.commit))];
    const message = await revertMessage(target.checkout, commits, ids, reason);
    return rideLine(work, {
      check: (build) => checkRevert(work, undoings, message, build),
      reconsider: async () => undefined,
      land: async (candidate) =>
        candidate.commit === candidate.parent ? candidate.commit : deliverRevert(work, candidate, request),
      async fail({ kind, summary, detail }): Promise<string> {
        const told = `The revert did not land. ${summary}${kind === 'conflict' ? '' : `\n${detail}`}`.trimEnd();
        throw new BoardError(
          kind === 'conflict' ? 'land_conflict' : 'check_failed',
          told,
          'Nothing has changed. Add a task that takes the work out instead.',
        );
      },
    });
  });
  const views: TaskView[] = [];
  for (const { id: taskId, uid: own } of tasks)
    views.push(
      (await changeByUid(session, { uid: own, taskId }, (task, context) => revertLanded(task, context, commit, reason)))
        .task,
    );
  return views;
}

/** A rebase changes `at`, and keeps `madeAt`. */
type Logged = { commit: string; at: number; madeAt: number; message: string };

async function logOf(checkout: string, args: string[]): Promise<Logged[]> {
  const rows = await gitRecords(checkout, ['log', '-z', '--format=%H %ct %at %B', ...args, '--']);
  return rows.map((message) => {
    const [commit = '', at, madeAt] = message.split(' ', 3);
    return { commit, at: Number(at) * 1000, madeAt: Number(madeAt) * 1000, message };
  });
}

const MOST_REVERTS = 200;

/** The tasks that count as landed though a commit on their target has reverted them, each with that commit. */
export async function revertedByHand(board: Board, checkout: string): Promise<Array<[TaskSummary, string]>> {
  const landed = [...board.tasks.values()].filter((task) => task.landed && !task.branch && !task.archivedAt);
  const found: Array<[TaskSummary, string]> = [];
  for (const into of new Set(landed.map((task) => task.landed?.into ?? ''))) {
    const tasks = landed.filter((task) => task.landed?.into === into);
    const [since, tip] = [tasks.map((task) => task.landed?.at ?? '').sort()[0], await branchTip(checkout, into)];
    const search = [
      `-${MOST_REVERTS}`,
      `--since=${Math.floor(Date.parse(since ?? '') / 1000) - 3600}`,
      '--grep=This reverts commit',
    ];
    const reverts = new Map<string, Logged>();
    // Newest first, so that a revert which was itself reverted is passed over.
    for (const each of tip ? await logOf(checkout, [...search, tip]) : []) {
      if (reverts.has(each.commit)) continue;
      for (const [, commit = ''] of each.message.matchAll(/^This reverts commit ([0-9a-f]{40,64})\b/gm))
        reverts.set(commit, each);
    }
    const undone = reverts.size > 0 ? await logOf(checkout, ['--no-walk', '--ignore-missing', ...reverts.keys()]) : [];
    for (const task of undone.length > 0 ? tasks : []) {
      const trailer = new RegExp(`^${trailerPattern(task.uid ?? '?')}$`, 'm');
      // An earlier landing of the task may have been reverted before it was done again.
      const isOwn = ({ commit, message }: Logged): boolean =>
        commit === task.landed?.commit ||
        (trailer.test(message) && (reverts.get(commit)?.at ?? 0) > Date.parse(task.landed?.at ?? ''));
      const revert = reverts.get(undone.find(isOwn)?.commit ?? '');
      if (revert) found.push([task, revert.commit]);
    }
  }
  return found;
}

/** Gives the IDs of the tasks that this has put back in Todo. */
export async function noticeReverts(session: Session, checkout = session.root): Promise<number[]> {
  const board = await readBoard(session.root);
  const reverted = await revertedByHand(board, checkout);
  if (reverted.length === 0 || (await rewindOf(board, session.runsSince))) return [];
  for (const [{ uid, id: taskId }, commit] of reverted)
    await changeByUid(session, { uid, taskId }, (task, context) => revertLanded(task, context, commit));
  return reverted.map(([{ id }]) => id);
}

export const revertedText = (id: number, commit: string): string =>
  `Its work was reverted by ${commit.slice(0, 7)}. \`agboard revert ${id}\` puts the task back in Todo.`;

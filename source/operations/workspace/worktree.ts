// Making a task's worktree ready for its agent, and bringing it up to another commit.
import { createHash } from 'node:crypto';
import { checkoutOf, readOrEmpty } from '../../git/checkout.ts';
import { gitError } from '../../git/run.ts';
import { branchTip, gitLine, makeCommit, step } from '../../git/work/ask.ts';
import { restoreTree, type Snapshot, treeOfFiles } from '../../git/work/snapshot.ts';
import { updateSubmodules } from '../../git/work/submodules.ts';
import { changesBetween, markDeletions, replay, withFilesOf } from '../../git/work/trees.ts';
import { addWorktree, checkOut, copyFiles, includedFiles, relink } from '../../git/work/worktrees.ts';
import { BoardError, isBoardError } from '../../model/errors.ts';
import type { Setback, WorkRecord } from '../../model/work/state.ts';
import { deleteFolder, ensureSubfolder, folderExists, pointAtBoard } from '../../store/work/worktree-files.ts';
import { setupFor } from '../trust/commands.ts';
import { runLogged } from './commands.ts';
import { type HeldWork, hasWorktree, snapshotOf } from './held-work.ts';

export const agentFolder = ({ worktree, subfolder }: WorkRecord): string => ensureSubfolder(worktree, subfolder);

/** No task's worktree can be made, so there is no use in trying the next. */
export class CheckoutError extends BoardError {}

/** Makes a new worktree of `commit`, with the files that `.worktreeinclude` names. Gives those. */
export async function makeWorktree(work: HeldWork, folder: string, commit: string, branch?: string): Promise<string[]> {
  const { checkout } = work.record;
  const place = { ...work.worktree, folder };
  await deleteFolder(folder);
  await work.withWorktreeList(() => addWorktree(work.checkout, folder, commit, branch));
  await checkOut(place, 'HEAD').catch((error: unknown) => {
    if (!isBoardError(error) || !/filter/.test(error.message)) throw error;
    const reason = 'The filter must work in a linked worktree too. Try it with `git worktree add`.';
    throw new CheckoutError('git_failed', `A filter of this repository fails in a worktree. ${error.message}`, reason);
  });
  pointAtBoard(folder, work.root);
  const included = await includedFiles(checkout);
  await copyFiles(checkout, folder, included);
  if (folderExists(`${folder}/.gitmodules`)) await work.withWorktreeList(() => updateSubmodules(place, checkout));
  return included;
}

/** A folder that git doesn't know may hold work, unless it was never finished. */
export function refuseUnknownFolder({ state, checkout, worktree }: WorkRecord): void {
  if (state.kind === 'preparing' || !folderExists(worktree) || relink(checkout, worktree)) return;
  throw gitError(
    `Git has lost track of ${worktree}.`,
    'Copy out what you need, and delete that folder. Then try again.',
  );
}

/** Makes the folder if it is missing or half made, and undoes what a setup that was cut off has left in it. */
export async function ensureWorktree(work: HeldWork): Promise<void> {
  const { worktree, branch, base, restoreTo, state } = work.record;
  refuseUnknownFolder(work.record);
  if (!hasWorktree(work.record)) {
    if (state.kind !== 'preparing' && folderExists(worktree)) {
      const head = await gitLine(worktree, ['rev-parse', 'HEAD']);
      await work.keep({ head, fullTree: await treeOfFiles(worktree, '--all') }, 'A half-made worktree');
    }
    const copiedFiles = await makeWorktree(work, worktree, base, branch);
    work.note({ copiedFiles, preparedAt: undefined, setupStamp: undefined, setupEdits: {}, restoreTo: undefined });
    if (state.kind === 'preparing') work.apply({ kind: 'checked-out' });
    return;
  }
  pointAtBoard(worktree, work.root);
  if (!restoreTo) return;
  await step(work.worktree, ['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
  const { head, presentTree } = await snapshotOf({ ...work.record, restoreTo: undefined });
  if (presentTree !== restoreTo) {
    const ref = await work.keep({ head, fullTree: presentTree }, 'What a command that was cut off left');
    work.log('runner', 'message', `A command was cut off. What it changed is undone, and kept as ${ref}.`);
    await restoreTree(work.worktree, presentTree, restoreTo);
    await step(work.worktree, ['read-tree', '--reset', 'HEAD']);
  }
  work.note({ restoreTo: undefined });
}

const MANIFEST =
  /(^|\/)(package\.json|[^/]*[.-]lock(\.\w+|b)?|pyproject\.toml|requirements[^/]*\.txt|setup\.(py|cfg)|Pipfile|Cargo\.toml|go\.(mod|sum)|Gemfile|composer\.json|pom\.xml|[^/]*\.(gradle(\.kts)?|gemspec|csproj)|mix\.exs|pubspec\.yaml|Package\.(swift|resolved))$/;

function stampOf(command: string, { base, changes }: Snapshot): string {
  const manifests = changes.filter(({ file }) => MANIFEST.test(file));
  return createHash('sha256')
    .update(JSON.stringify([command, base, manifests]))
    .digest('hex');
}

export type SetupFailure = Setback & { ending: string; command: string };

/** Runs the setup, unless it has passed with these manifests, and notes what it changed, so that this never lands. */
async function runSetup(work: HeldWork): Promise<SetupFailure | undefined> {
  const setup = setupFor(work.root, work.record);
  const before = setup && (await snapshotOf(work.record));
  if (!setup || !before || stampOf(setup.command, before) === work.record.setupStamp) return undefined;
  work.progress.onPhase?.('setup');
  work.note({ restoreTo: before.presentTree, base: before.base });
  const { isCleanExit, ending, tail } = await runLogged(work, 'setup', setup, work.record.worktree);
  const { presentTree } = await snapshotOf({ ...work.record, restoreTo: undefined });
  const edits = await changesBetween(work.record.worktree, before.fullTree, presentTree);
  work.note({
    restoreTo: undefined,
    setupEdits: Object.fromEntries(edits.map((edit) => [edit.file, { before: edit.before, after: edit.hash }])),
    setupStamp: isCleanExit ? stampOf(setup.command, before) : undefined,
  });
  return isCleanExit
    ? undefined
    : { kind: 'check_failed', summary: `The setup command ${ending}.`, detail: tail, ending, command: setup.command };
}

/** From whatever state it was left in. Gives the failure of the setup command. */
export async function prepareWorktree(work: HeldWork): Promise<SetupFailure | undefined> {
  await ensureWorktree(work);
  const failure = await runSetup(work);
  if (work.record.preparedAt !== undefined) {
    // The agent's own edit may have broken the setup, and then only the agent can mend it.
    if (failure) work.log('runner', 'message', `${failure.summary} The agent starts all the same.`);
    return undefined;
  }
  if (!failure) work.note({ preparedAt: Date.now() });
  return failure;
}

export const LEFTOVERS = 'Save uncommitted work (agboard)';

/** Commits the snapshot's work on the branch, unless HEAD has moved since it was taken. Gives the branch's tip. */
export async function commitWork(work: HeldWork, { head, headTree, tree }: Snapshot): Promise<string> {
  const { worktree, checkout, branch } = work.record;
  const merging = readOrEmpty(checkoutOf(worktree)?.gitFolder ?? '', 'MERGE_HEAD')
    .split('\n')
    .filter(Boolean);
  if ((tree === headTree && merging.length === 0) || (await branchTip(checkout, branch)) !== head) return head;
  const commit = await makeCommit(checkout, tree, [head, ...merging], LEFTOVERS);
  await step(work.worktree, ['read-tree', '--reset', tree]);
  await step(work.worktree, ['update-ref', '-m', 'agboard: save', `refs/heads/${branch}`, commit, head]);
  if (merging.length > 0) await step(work.worktree, ['merge', '--quit']);
  return commit;
}

/**
 * Makes the change from `from` to `commit` in the worktree, and gives the files that are left with conflict markers.
 * Without `from`, `commit` becomes the base. A kill before that is noted undoes it, or the new files would pass for work.
 */
export async function bringIn(work: HeldWork, commit: string, name: string, from?: string): Promise<string[]> {
  await ensureWorktree(work);
  const { worktree, checkout, branch, boardPath } = work.record;
  const snapshot = await snapshotOf(work.record);
  if ((from ?? snapshot.base) === commit || !snapshot.isOnBranch) return [];
  if (snapshot.fullTree !== snapshot.tree)
    await work.keepAndTell(snapshot, `Edits to the worktree's own copy of ${boardPath}/`);
  const head = await commitWork(work, snapshot);
  const merged = await replay(worktree, { base: from ?? snapshot.base, tree: snapshot.tree }, commit);
  const { conflicts } = merged;
  const tree = await markDeletions(worktree, merged, [snapshot.tree, commit]);
  work.note({ restoreTo: snapshot.presentTree, base: snapshot.base });
  await restoreTree(work.worktree, snapshot.presentTree, tree);
  // The markers stay uncommitted, where `git diff` shows them.
  const committed = await withFilesOf(worktree, tree, commit, conflicts);
  const joined = await makeCommit(worktree, committed, [head, commit], `Bring in ${name}`);
  work.note({ base: from ? snapshot.base : commit, restoreTo: undefined, setupEdits: {}, setupStamp: undefined });
  await step(work.worktree, ['update-ref', '-m', `agboard: bring in ${name}`, `refs/heads/${branch}`, joined, head]);
  if (conflicts.length > 0) await step(work.worktree, ['read-tree', '--reset', committed]);
  await updateSubmodules(work.worktree, checkout);
  return conflicts;
}

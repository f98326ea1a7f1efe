// Freezing what a worktree holds into a submission. From then on, edits there change nothing that lands.

import { createHash } from 'node:crypto';
import { filesWithMarkers, ownSubjects, stashedChanges } from '../../git/work/commits.ts';
import type { Snapshot } from '../../git/work/snapshot.ts';
import { submodulesWithWork } from '../../git/work/submodules.ts';
import { hasChange } from '../../git/work/trees.ts';
import { type Setback, setbackOf, type WorkRecord } from '../../model/work/state.ts';
import { shorten } from '../../text/length.ts';
import { concernsOf } from '../concerns/of-work.ts';
import { type HeldWork, hasWorktree, snapshotOf } from './held-work.ts';
import { commitWork, ensureWorktree, LEFTOVERS } from './worktree.ts';

/** Changes whenever the work does, and names its submission. */
export function versionOf({ changes }: Pick<Snapshot, 'changes'>): string {
  return createHash('sha256').update(JSON.stringify(changes)).digest('hex').slice(0, 16);
}

const FILE_LIST_LENGTH = 500;
export const listed = (files: string[]): string => shorten(files.join(', '), FILE_LIST_LENGTH);

export function conflictIn(files: string[], other: string): Setback {
  return {
    kind: 'conflict',
    summary: `The work conflicts with ${other} in ${listed(files)}.`,
    detail: files.join('\n'),
  };
}

export async function submoduleSetback(
  { worktree }: WorkRecord,
  { base, changes }: Snapshot,
): Promise<Setback | undefined> {
  const nested = changes.filter(({ after }) => after.startsWith('160000')).map(({ file }) => file);
  const files = await submodulesWithWork(worktree, base, nested);
  if (files.length === 0) return undefined;
  const summary = `There are edits or unpublished commits in the submodule ${listed(files)}, which a landing would lose.`;
  return { kind: 'submodule', summary, detail: files.join('\n') };
}

const unfinished = (summary: string, advice: string): Setback => ({
  kind: 'check_failed',
  summary,
  advice,
  detail: '',
});

async function stashSetback(
  { checkout, branch, startedAt }: WorkRecord,
  { tree }: Snapshot,
): Promise<Setback | undefined> {
  for (const change of await stashedChanges(checkout, branch, startedAt)) {
    if ((await hasChange(checkout, tree, change)) !== false) continue;
    const advice = `Find the entry that names ${branch} in \`git stash list\`. Pop it, or drop it if it is not wanted. Leave the others alone.`;
    return unfinished("Some of the work is left in git's stash.", advice);
  }
  return undefined;
}

async function whyUnfinished(record: WorkRecord, snapshot: Snapshot): Promise<Setback | undefined> {
  const { checkout, branch, into } = record;
  if (!snapshot.isOnBranch)
    return unfinished(
      `The worktree is not on the branch ${branch}.`,
      'End any rebase there, and bring the work back to that branch.',
    );
  const [inSubmodule, stashed, marked] = await Promise.all([
    submoduleSetback(record, snapshot),
    stashSetback(record, snapshot),
    filesWithMarkers(checkout, snapshot),
  ]);
  return inSubmodule ?? stashed ?? (marked.length > 0 ? conflictIn(marked, into) : undefined);
}

/** `seen` is the work as a person has read it, and `given` a subject to keep. Gives the reason if it can't be submitted. */
export async function submitWork(
  work: HeldWork,
  submittedAt: string | null,
  seen?: Snapshot,
  given?: string,
): Promise<Setback | undefined> {
  const wasDeleted = work.record.preparedAt !== undefined && !hasWorktree(work.record);
  await ensureWorktree(work);
  const snapshot = seen ?? (await snapshotOf(work.record));
  const { head, base, tree, changes } = snapshot;
  // Deleted work must not be taken for a task that needed no change.
  if (wasDeleted && changes.length === 0)
    return unfinished(
      'The worktree was deleted, and its branch holds no work.',
      'What was not committed there has to be done again.',
    );
  const [setback, subjects, concerns] = await Promise.all([
    whyUnfinished(work.record, snapshot),
    ownSubjects(work.record, head, base).then((all) => all.filter((each) => each !== LEFTOVERS)),
    concernsOf(work.root, await work.readTask(), work.record, { folder: work.record.checkout, from: base, to: tree }),
  ]);
  if (setback) return setback;
  // After a hook has refused a subject, the agent's newest commit is its answer.
  const subject = given ?? (subjects.length === 1 || setbackOf(work.record)?.refusedSubject ? subjects[0] : undefined);
  await commitWork(work, snapshot);
  if (base !== work.record.base && !seen) work.note({ base });
  work.apply({
    kind: 'submitted',
    submission: { id: versionOf(snapshot), base, tree, subject, concerns, submittedAt },
  });
  return undefined;
}

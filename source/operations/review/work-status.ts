// What a card and the Inbox say about work that has not landed.
import { type ChangedFile, changedFiles } from '../../git/work/patch.ts';
import type { WorkRecord } from '../../model/work/state.ts';
import { snapshotOf } from '../workspace/held-work.ts';
import { versionOf } from '../workspace/submit.ts';

/** `changedSince` is the ID of the submission, if the worktree has been edited after that. */
export type WorkChanges = { version: string; files: ChangedFile[]; changedSince: string | undefined };

export async function readChanges(record: WorkRecord): Promise<WorkChanges> {
  const snapshot = await snapshotOf(record);
  const submission = 'submission' in record.state ? record.state.submission : undefined;
  const changedSince = submission?.tree === snapshot.tree ? undefined : submission?.id;
  return {
    version: versionOf(snapshot),
    changedSince,
    files: await changedFiles(record.checkout, snapshot.base, snapshot.tree),
  };
}

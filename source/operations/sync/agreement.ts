// A claim or a new task's ID counts between machines once the remote has accepted it. Until then it is provisional.

import { isContentOf } from '../../git/objects.ts';
import { RemoteError, SILENCE_MS } from '../../git/remote.ts';
import { mergeVersions } from '../../merge/file/merge-file.ts';
import { BoardError, isBoardError, toBoardError } from '../../model/errors.ts';
import { readSyncSettings } from '../../store/sync/home.ts';
import { readSyncState } from '../../store/sync/state.ts';
import { putWorkingFile, readWorkingFile } from '../../store/working-files.ts';
import { withBoardLock } from '../../store/writing/lock.ts';
import { syncSoon, syncsByItself } from './background.ts';
import type { BoardBranch } from './board-branch.ts';
import { commitFiles, Exchange, noteFailure, ROUNDS, withBranch } from './exchange.ts';

/** A claim in the live files: the task's file before and after it. */
export type WrittenClaim = { file: string; before: Buffer; after: Buffer };

type Agreed<T> = { result: T | undefined; isProvisional: boolean };

/** For a caller that can't use a provisional claim, such as a runner. */
function noAgreementError(cause: unknown): BoardError {
  const message = `No task is claimed until the remote can agree. ${toBoardError(cause).message}`;
  return new BoardError('remote_unavailable', message, '`agboard sync` tries the remote now.');
}

/** Runs `work` in a turn at the remote. Gives the error if that failed, and undefined if it worked. */
async function withRemote(
  root: string,
  work: (exchange: Exchange, branch: BoardBranch) => Promise<void>,
): Promise<unknown> {
  const silence = (): BoardError | undefined => {
    const { isSilent, error } = readSyncState(root);
    return isSilent ? new RemoteError(error ?? 'The remote does not answer.', true) : undefined;
  };
  const talk = async (branch: BoardBranch): Promise<void> => {
    try {
      if (branch.remote) await work(new Exchange(branch, branch.remote, { patienceMs: SILENCE_MS }), branch);
    } catch (error) {
      if (error instanceof RemoteError) await noteFailure(branch, error);
      throw error;
    }
  };
  // Any failure counts as being offline, since a sandbox may allow writing the board and nothing else in `.git`.
  const failure = silence() ?? (await withBranch(root, talk, silence).catch((error: unknown) => error));
  if (failure) await syncSoon(root);
  return failure;
}

/** Takes a claim back out of the task's file, and keeps whatever else was written there since. */
function withdraw(root: string, { file, before, after }: WrittenClaim): Promise<void> {
  return withBoardLock(root, async (writer) => {
    const current = readWorkingFile(root, file);
    const merged =
      current && mergeVersions({ file, base: `${after}`, ours: `${current}`, theirs: `${before}`, isSync: true });
    if (merged?.isClean) putWorkingFile(writer, file, merged.text, current);
  });
}

/**
 * `claim` writes a claim to the live files, or finds nothing to claim, or throws a refusal. If another clone has pushed
 * first, the claim is withdrawn and made again on the merged board, so the loser of a race leaves no trace.
 */
export async function agreeOnClaim<T extends { written: WrittenClaim }>(
  root: string,
  claim: () => Promise<T | undefined>,
  mustBeAgreed: boolean,
): Promise<Agreed<T>> {
  if (readSyncSettings(root).remote === null)
    return { result: await claim().finally(() => syncSoon(root)), isProvisional: false };
  let result: T | undefined;
  let refusal: unknown;
  const attempt = async (): Promise<T | undefined> => {
    refusal = undefined;
    result = await claim().catch((error: unknown) => {
      if (!isBoardError(error)) throw error;
      refusal = error;
      return undefined;
    });
    return result;
  };

  const failure = await withRemote(root, async (exchange, branch) => {
    let isFresh = Boolean(readSyncState(root).error);
    if (isFresh) await exchange.sync();
    for (let round = 0; round < ROUNDS; round++) {
      const { written } = (await attempt()) ?? {};
      if (!written) {
        // Nothing could be claimed, but a fetch may bring a new task or a released one.
        if (isFresh || !(await exchange.pull())) return;
      } else {
        const { tip, tree } = branch;
        // Only the claimed file is committed, since scanning all would add a quarter to a claim's time.
        const mayGoAlone = syncsByItself(root) && isContentOf(tree.get(written.file), written.before);
        await (mayGoAlone ? branch.commitFile(written.file, written.after) : commitFiles(branch));
        const rejection = await exchange.push();
        if (!rejection) return;
        await withdraw(root, written);
        result = undefined;
        await branch.moveTo(tip, tree);
        await exchange.catchUp(rejection, { isCommitted: false });
      }
      isFresh = true;
    }
    throw exchange.outrun();
  });

  if (result && !failure) await syncSoon(root);
  if (failure && mustBeAgreed) {
    if (result) await withdraw(root, result.written);
    throw noAgreementError(failure);
  }
  if (failure && !result) await attempt();
  if (refusal) throw refusal;
  return { result, isProvisional: Boolean(failure) };
}

/** Pushes new tasks in one go, renumbering any whose ID was taken meanwhile. False means that their IDs are provisional. */
export async function agreeOnIds(root: string, uids: string[]): Promise<boolean> {
  if (readSyncSettings(root).remote === null) return syncSoon(root).then(() => true);
  return !(await withRemote(root, (exchange) => exchange.sync({ unannounced: new Set(uids) })));
}

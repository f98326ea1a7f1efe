// What a runner does between tasks: freeing killed runners' claims, and finishing work that has landed without it.

import { askGit } from '../../git/run.ts';
import type { StoredBoard } from '../../store/reading/read-board.ts';
import { allRecords } from '../../store/work/records.ts';
import { type Finished, settleLeftovers } from '../landing/leftovers.ts';
import { dueForLook } from '../landing/pull-request-outcome.ts';
import { noticeReverts } from '../landing/revert.ts';
import type { Session } from '../session.ts';
import { removeAbandonedFolders } from '../workspace/remove.ts';
import { clearUpAfterKilled } from './presence.ts';

const EVERY_MS = 2000;
/** A worktree can become clean without any branch moving. */
const THOROUGHLY_EVERY_MS = 30_000;

export class Housekeeper {
  /** A killed runner's agents are still ending, so its tasks are about to be free. */
  isAwaitingKilled = false;
  /** For the runner to clear once it has read the board afresh. */
  hasChangedBoard = false;
  private searched: string | undefined;
  private lookedAt = 0;
  private settledAt = 0;
  private branches: string | undefined;

  /** Without `checkout`, only work that has a pull request is looked at. */
  constructor(
    private readonly session: Session,
    private readonly checkout: string | undefined,
  ) {}

  lookAgain(): void {
    this.branches = undefined;
  }

  /** Cheap to call often. Gives the tasks that it finished. */
  async tidy(board: StoredBoard | undefined): Promise<Finished[]> {
    if (!this.isAwaitingKilled && Date.now() - this.lookedAt < EVERY_MS) return [];
    this.lookedAt = Date.now();
    this.isAwaitingKilled = await clearUpAfterKilled(this.session, board);
    const records = allRecords(this.session.root);
    const due = new Set(dueForLook(records).map(({ uid }) => uid));
    const settleDue = async (): Promise<Finished[]> =>
      due.size === 0 ? [] : settleLeftovers(this.session, ({ uid }) => due.has(uid));
    if (!this.checkout) return settleDue();
    const branches = await askGit(this.checkout, ['show-ref', '--heads']);
    if (branches === this.branches && Date.now() - this.settledAt < THOROUGHLY_EVERY_MS) return settleDue();
    this.branches = branches;
    this.settledAt = Date.now();
    const finished = await settleLeftovers(this.session);
    await removeAbandonedFolders(this.session.root, this.checkout).catch(() => {});
    // A reverted task must be a draft before its dependents are looked at.
    if (branches !== this.searched)
      this.hasChangedBoard = (await noticeReverts(this.session, this.checkout)).length > 0;
    this.searched = branches;
    return finished;
  }
}

// What a runner keeps an eye on beside the board: its project, and the health of the branch that work lands on.
import type { Board } from '../model/board.ts';
import { BoardError } from '../model/errors.ts';
import type { RedTarget } from '../model/work/line.ts';
import { checkTarget, isCurrent, redTargetOf } from '../operations/landing/red-target.ts';
import { catchUp, fetchTarget, requireUpstream } from '../operations/landing/upstream.ts';
import type { WorkPlan } from '../operations/team/start.ts';
import { undecidedStrays } from '../operations/workspace/stray-commits.ts';
import { pinRepository } from '../operations/workspace/target.ts';
import type { RunState } from './run-state.ts';

const EVERY_MS = 1000;
const FETCH_EVERY_MS = 15_000;

export class TargetWatch {
  /** While it is set, no new task starts. */
  red: RedTarget | undefined;
  /** The check of a red target that may have been mended. */
  checking: Promise<unknown> | undefined;
  private lookedAt = 0;
  private fetchedAt = 0;
  private boardId: string | undefined;
  private readonly repository: ReturnType<typeof pinRepository>;

  constructor(private readonly run: RunState) {
    this.repository = pinRepository(run.plan?.target.checkout ?? run.session.root);
  }

  /** The person's commands and trust were for the project that was there when the runner started. */
  requireSameProject(board: Board | undefined): void {
    this.boardId ??= board?.settings.id;
    if (this.repository.isSame() && (!board || board.settings.id === this.boardId)) return;
    throw new BoardError(
      'invalid_argument',
      "The runner's project has been moved, deleted or replaced.",
      'Start a new runner where it is now.',
    );
  }

  /** Cheap to call often. */
  async look(): Promise<void> {
    const { plan, session, jobs } = this.run;
    if (!plan) return;
    const { target } = plan;
    this.red = redTargetOf(session.root, target.into);
    if (this.red)
      this.run.tell(
        'waiting',
        `${target.into} fails without any task's work, so no new task starts. ${this.red.summary}`,
      );
    if (Date.now() - this.lookedAt < EVERY_MS) return;
    this.lookedAt = Date.now();
    if (this.red)
      this.checking ??= this.recheck(this.red, plan)
        .catch(() => {})
        .finally(() => {
          this.checking = undefined;
        });
    const strays = [...jobs].some((job) => job.hasAgent) ? await undecidedStrays(session.root, target) : undefined;
    // The agent is ended, since it is at work on the wrong branch. The end of its try asks the person.
    if (strays) [...jobs].find((job) => job.hasAgent && job.key.taskId === strays.taskId)?.takeAway();
  }

  /** With `--push` the mend may come from the remote, and nothing else fetches while no task starts or lands. */
  private async recheck(red: RedTarget, { target, settings }: WorkPlan): Promise<void> {
    const { session, signal } = this.run;
    if ((settings.isPushed || target.remote) && Date.now() - this.fetchedAt > FETCH_EVERY_MS) {
      this.fetchedAt = Date.now();
      const { remote } = target;
      await (remote
        ? fetchTarget(session.root, { ...target, remote }, signal)
        : catchUp(session.root, target, await requireUpstream(target), signal)
      ).catch(() => {});
    }
    if (!(await isCurrent(red, target, session.runsSince)))
      await checkTarget(session, { ...target, ...settings }, signal, session.runsSince);
  }

  async close(): Promise<void> {
    await this.checking;
    this.repository.release();
  }
}

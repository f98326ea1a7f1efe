// The rules of the line in which work waits to land. Each task in it reads the tickets ahead, and takes its own next step.

/** A commit, and what stands for its files outside the board's folder. Only those files decide a check. */
export type Footing = { commit: string; code: string };

export type Ticket = {
  uid: string;
  /** Its latest candidate. `on` is its parent. There is no `result` before it is built. */
  built?: { on: Footing; result?: Footing | undefined; outcome: 'checking' | 'passed' | 'failed' } | undefined;
};

export type Standing = {
  /** The last candidate ahead that may land, or else the target. */
  parent: Footing;
  /** Whose work `parent` adds to the target. */
  included: string[];
  /** How many of those are still being checked. */
  unproven: number;
};

/** Undefined while a ticket ahead has yet to be built on what is now before it. */
export function standingBehind(ahead: Ticket[], target: Footing | undefined): Standing | undefined {
  // Only the front of the line looks at the target. The others go by what it was built on.
  const parent = ahead.length > 0 ? ahead[0]?.built?.on : target;
  if (!parent) return undefined;
  const standing: Standing = { parent, included: [], unproven: 0 };
  for (const { uid, built } of ahead) {
    if (built?.on.code !== standing.parent.code) return undefined;
    if (built.outcome === 'failed') continue;
    if (!built.result) return undefined;
    standing.parent = built.result;
    standing.included.push(uid);
    if (built.outcome === 'checking') standing.unproven++;
  }
  return standing;
}

/** A failure wastes the checks behind it, so each recent one halves how many are started. */
export const widthAfter = (checks: number, recentFailures: number): number => Math.ceil(checks / 2 ** recentFailures);

export type Step = { kind: 'wait' } | { kind: 'build' | 'land' | 'blame'; standing: Standing };

/**
 * Only the front of the line lands or is blamed. So a task that fails on top of others is never charged for their fault,
 * and one that conflicts with them waits for their outcome. `build` also ends a check that has lost its footing.
 */
export function nextStep({ built }: Ticket, ahead: Ticket[], target: Footing | undefined, width: number): Step {
  const standing = standingBehind(ahead, target);
  if (!standing) return { kind: 'wait' };
  if (built?.on.code !== standing.parent.code) {
    return standing.unproven < width || built?.outcome === 'checking' ? { kind: 'build', standing } : { kind: 'wait' };
  }
  if (ahead.length > 0 || built.outcome === 'checking') return { kind: 'wait' };
  return { kind: built.outcome === 'passed' ? 'land' : 'blame', standing };
}

/** A target that fails the project's check without any task's work. `at` is when that was last seen, in milliseconds. */
export type RedTarget = Footing & {
  into: string;
  checkout: string;
  /** As in `Target`. */
  boardPath: string;
  remote?: string | undefined;
  /** With no setup, the check borrows the packages that are installed there. */
  worktree: string;
  at: number;
  summary: string;
  output: string;
  /** The uid of the one task that goes back for it, since mending the target may be that task's job. */
  first?: string | undefined;
  /** The IDs of the submissions that have failed on it, and wait. */
  waiting: string[];
};

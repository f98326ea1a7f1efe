/**
 * Calls `attempt` until it gives a lock. It gives undefined if `keepWaiting`, asked after each miss, says no.
 * The kernel's own blocking call can't be given up, so this polls, at random intervals that keep waiters out of step.
 */
export function waitForLock<T>(attempt: () => T | undefined): Promise<T>;
export function waitForLock<T>(attempt: () => T | undefined, keepWaiting: () => boolean): Promise<T | undefined>;
export async function waitForLock<T>(
  attempt: () => T | undefined,
  keepWaiting = (): boolean => true,
): Promise<T | undefined> {
  for (let tries = 1; ; tries++) {
    const lock = attempt();
    if (lock || !keepWaiting()) return lock;
    await new Promise((resolve) => setTimeout(resolve, Math.min(tries, 20) * (1 + Math.random())));
  }
}

/** A `keepWaiting` that says yes for so long, counted from now. */
export function forAtMost(milliseconds: number): () => boolean {
  // The hook comes through here, and `performance` would have to be loaded first.
  const deadline = process.uptime() + milliseconds / 1000;
  return () => process.uptime() < deadline;
}

import { HookError } from './event.ts';

/** The limit is 10 s from the start of the process. The rest is for saving the index and replying. */
const WORKING_SECONDS = 9.3;

export function millisecondsLeft(): number {
  return (WORKING_SECONDS - process.uptime()) * 1000;
}

/** Tells `read` when to stop indexing. If it ran out of time, the error names the limit. */
export async function withinDeadline<T>(read: (options: { keepGoing: () => boolean }) => Promise<T>): Promise<T> {
  try {
    return await read({ keepGoing: () => millisecondsLeft() > 0 });
  } catch (error) {
    if (millisecondsLeft() > 0) throw error;
    throw new HookError(
      'context_too_large',
      'Reading the board passed the limit of 10 s. The next call goes on from there.',
    );
  }
}

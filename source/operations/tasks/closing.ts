import { isBoardError } from '../../model/errors.ts';
import type { Context } from '../../model/rules/context.ts';
import type { Transaction } from '../../store/writing/transaction.ts';
import { write } from '../change.ts';
import type { Session } from '../session.ts';

/**
 * A write that may finish, archive or remove tasks. A task with a branch is refused, unless the branch holds no work.
 * Finding that out starts git, so it is done only after a refusal, and the write is then tried again.
 */
export async function writeClosing<T>(
  session: Session,
  work: (transaction: Transaction, context: Context) => T | Promise<T>,
): Promise<T> {
  try {
    return await write(session, work);
  } catch (error) {
    if (!isBoardError(error) || error.code !== 'not_landed') throw error;
    const { settleLeftovers, tasksWithEmptyWork } = await import('../landing/leftovers.ts');
    const emptyBranches = await tasksWithEmptyWork(session.root);
    const result = await write(session, (transaction, context) => work(transaction, { ...context, emptyBranches }));
    await settleLeftovers(session, ({ taskId }) => emptyBranches.has(taskId));
    return result;
  }
}

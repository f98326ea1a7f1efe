// On a synced board, the remote has the last word on a new task's ID.
import type { Task } from '../../model/task.ts';
import { taskView } from '../../model/views.ts';
import { rememberHeldTask } from '../../store/local/held-tasks.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { findTaskByUid, taskIfReadable } from '../../store/reading/read-items.ts';
import { isSynced } from '../../store/sync/home.ts';
import type { TaskChange } from '../change.ts';
import type { Session } from '../session.ts';

/** Gives the new tasks under their final IDs, after one exchange for them all. If that fails, they are `provisional`. */
export async function withAgreedIds<T extends TaskChange>({ root, actor }: Session, changes: T[]): Promise<T[]> {
  if (changes.length === 0 || !isSynced(root)) return changes;
  const { agreeOnIds } = await import('../sync/agreement.ts');
  const isAgreed = await agreeOnIds(
    root,
    changes.flatMap(({ after }) => after.uid ?? []),
  );
  const latest = (task: Task): Task => {
    const same = taskIfReadable(root, task.id);
    return (same?.uid === task.uid ? same : findTaskByUid(root, task.uid ?? '')) ?? task;
  };
  const tasks = changes.map(({ after }) => latest(after));
  const isRenumbered = tasks.some(({ id }, position) => id !== changes[position]?.after.id);
  const board = isRenumbered ? await readBoard(root) : undefined;
  return changes.map((change, position) => {
    const after = tasks[position] ?? change.after;
    // The agent may go on using this number after a sync has given it to another task.
    if (!isAgreed && actor.kind === 'ai' && after.uid)
      rememberHeldTask(root, { agent: actor.name, id: after.id, uid: after.uid });
    return {
      ...change,
      ...(board && { after, task: taskView(after, board) }),
      ...(!isAgreed && { provisional: true }),
    };
  });
}

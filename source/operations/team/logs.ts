import type { Actor } from '../../model/rules/context.ts';
import type { LogEntry } from '../../model/team/work.ts';
import { loadTask } from '../../store/reading/read-items.ts';
import { logReader } from '../../store/work/logs.ts';
import { refuseOldId } from '../claims/renumbered.ts';

/** The first call of the result gives the task's whole log, and each later one what is new. `mostBytes` keeps to the end. */
export function openLog(root: string, id: number, mostBytes?: number, actor?: Actor): () => LogEntry[] {
  refuseOldId(root, actor, id);
  let read: (() => LogEntry[]) | undefined;
  return () => {
    // A task that was typed by hand gets its uid only when work on it starts.
    const uid = read ? null : loadTask(root, id).value.uid;
    if (uid) read = logReader(root, uid, mostBytes);
    return read?.() ?? [];
  };
}

// What a task has produced beside its diff. For one that asks for an answer or a plan, that is the result.
import type { Task } from '../../model/task.ts';
import { attachmentsOf } from '../../store/attachments.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { taskIfReadable } from '../../store/reading/read-items.ts';

export type ByProducts = { attachments: string[]; drafts: Array<{ id: number; title: string }> };

/** A draft counts if one of the task's agents added it while the task was being worked on. */
export async function byProductsOf(root: string, task: Task): Promise<ByProducts> {
  const entries = task.history.filter(({ actor, kind }) => actor === 'ai' && kind !== 'create');
  const agents = new Set(entries.map(({ by }) => by));
  const [first = '', last = ''] = [entries[0]?.at, entries.at(-1)?.at];
  const drafts = [...(await readBoard(root)).open.values()].filter(({ id, isDraft, createdAt }) => {
    const created =
      isDraft && createdAt && createdAt >= first && createdAt <= last && taskIfReadable(root, id)?.history[0];
    return created && created.actor === 'ai' && agents.has(created.by);
  });
  return {
    attachments: attachmentsOf(root, task.id).map(({ name }) => name),
    drafts: drafts.map(({ id, title }) => ({ id, title })),
  };
}

import { change, idsOf, nameTasks } from '../../actions/changes.ts';
import { draftNews } from '../../actions/tasks.ts';
import { confirm } from '../../dialogs/actions.ts';
import { targetTasks } from '../../state/selection.ts';
import type { Ui } from '../../state/ui.ts';

export async function restore(ui: Ui): Promise<void> {
  const tasks = targetTasks(ui.state);
  await change(ui, async ({ operations, session, record }) => {
    const steps = await operations.restoreTasks(session, idsOf(tasks));
    record(...steps);
    return `Restored ${nameTasks(tasks)}${draftNews(steps)}.`;
  });
  ui.update({ marked: new Set() });
}

export function remove(ui: Ui): void {
  const tasks = targetTasks(ui.state);
  const text = `${tasks.length === 1 ? `${tasks[0]?.title}\n\n` : ''}Its file and attachments go too, and undo can’t bring them back.`;
  confirm(ui, `Delete ${nameTasks(tasks)}?`, text, 'Delete for good', async () => {
    await change(ui, async ({ operations, session }) => {
      for (const { id } of tasks) await operations.removeTask(session, id);
      return `Deleted ${nameTasks(tasks)}.`;
    });
    ui.update({ opened: [] });
  });
}

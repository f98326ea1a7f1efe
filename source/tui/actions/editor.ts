import { epicFile, taskFile } from '../../model/board.ts';
import { viewOf } from '../state/focus.ts';
import { selectedProblem, selectedTask } from '../state/selection.ts';
import type { State } from '../state/state.ts';
import type { Ui } from '../state/ui.ts';
import { change } from './changes.ts';

export function selectedFile(state: State): string | undefined {
  const task = selectedTask(state);
  const epicId = viewOf(state).epicId?.(state);
  return selectedProblem(state)?.file ?? (task ? taskFile(task.id) : epicId && epicFile(epicId));
}

/** Opens at the file's first problem, if it has one. */
export async function openInEditor(ui: Ui): Promise<void> {
  const file = selectedFile(ui.state);
  if (!file) return;
  const line = ui.state.board.problems.find((problem) => problem.file === file)?.line ?? null;
  await change(ui, async ({ operations, session, record }) => {
    const isSaved = await operations.editBoardFile(session, file, line, ui.host.openEditor, record);
    if (!isSaved) ui.say('Nothing was changed.', 'muted');
    return isSaved ? `Saved ${file}.` : undefined;
  });
}

// Taking back the person's last change. For a landing, that is a revert.
import { toBoardError } from '../../model/errors.ts';
import { openMenu } from '../dialogs/actions.ts';
import { inBackground, sessionOf, writeInOrder } from '../jobs/background.ts';
import type { Ui } from '../state/state.ts';
import { loadOperations, refreshBoard } from './changes.ts';
import { revealTask } from './navigation.ts';

async function revert(ui: Ui, id: number): Promise<void> {
  const { revertTasks } = await loadOperations();
  const [{ undoStack }, { signal }] = [ui, ui.leaving];
  await inBackground(ui, `Reverting task ${id}`, revertTasks(sessionOf(ui), [id], { signal }));
  const at = undoStack.findLastIndex(({ landedId }) => landedId === id);
  if (at >= 0) undoStack.splice(at, 1);
  await refreshBoard(ui);
  ui.say(`Reverted task ${id}. It is a draft in Todo.`);
}

function offerRevert(ui: Ui, id: number, title: string): void {
  const earlier = ui.undoStack.at(-2);
  const passOver = (): Promise<void> => {
    ui.undoStack.pop();
    return undoLast(ui);
  };
  openMenu(ui, {
    title: `Revert task ${id}?`,
    text: `${title}\n\nIt has landed. A new commit takes its work out again, once that has passed the check. The task goes back to Todo as a draft.`,
    items: [
      { key: 'n', label: 'Keep it' },
      { key: 'y', label: 'Revert it', run: () => revert(ui, id) },
      ...(earlier ? [{ key: 'e', label: 'Undo the earlier change', detail: earlier.label, run: passOver }] : []),
    ],
  });
}

export async function undoLast(ui: Ui): Promise<void> {
  const { undoStack, turn } = ui;
  const landed = ui.state.board.tasks.get(undoStack.at(-1)?.landedId ?? 0);
  if (landed && ui.state.team.settling.has(landed.id))
    return ui.say(`Task ${landed.id} is still landing.`, 'attention');
  if (landed?.landed) return offerRevert(ui, landed.id, landed.title);
  const operations = await loadOperations();
  const { last, undone } = await writeInOrder(ui, async (session) => {
    const last = undoStack.pop();
    try {
      return { last, undone: last?.steps.length ? await operations.undo(session, last.steps) : undefined };
    } catch (error) {
      // A refusal is final, but a busy board or a full disk is worth another try.
      if (last && toBoardError(error).code !== 'invalid_state_for_column') undoStack.push(last);
      throw error;
    }
  });
  if (!last) return ui.say('Nothing to undo.', 'muted');
  const [first] = last.steps;
  if (!first || !undone) {
    const earlier = undoStack.at(-1);
    const next = earlier?.steps.length ? ` Press u again to undo: ${earlier.label}` : '';
    return ui.say(`This can’t be undone: ${last.label}${next}`, 'attention');
  }
  await refreshBoard(ui);
  if ('task' in first && ui.turn === turn) revealTask(ui, first.task.id);
  const text = [`${undone.isPartial ? 'Partly undone' : 'Undone'}: ${last.label}`, ...undone.notes].join(' ');
  ui.say(text, undone.notes.length > 0 ? 'attention' : 'good');
}

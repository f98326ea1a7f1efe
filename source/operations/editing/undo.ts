import { isDeepStrictEqual as isSame } from 'node:util';
import { epicFile, taskFile } from '../../model/board.ts';
import { dependencyPath } from '../../model/dependencies.ts';
import { BoardError, isBoardError } from '../../model/errors.ts';
import { membersOf, priorityOf } from '../../model/order.ts';
import type { Context } from '../../model/rules/context.ts';
import { requirePerson } from '../../model/rules/guards.ts';
import { archive } from '../../model/rules/lanes.ts';
import { unshift } from '../../model/rules/reorder.ts';
import { isUntouchedSince, type Surroundings, undoChange } from '../../model/rules/undo.ts';
import type { Task } from '../../model/task.ts';
import { makeCopy } from '../../store/local/edit-copy.ts';
import { isPristineEpic, isPristineTask } from '../../store/reading/pristine.ts';
import { loadEpic, loadTask } from '../../store/reading/read-items.ts';
import type { Transaction } from '../../store/writing/transaction.ts';
import { applyRule, type TaskChange, write } from '../change.ts';
import type { EpicChange } from '../epics/epics.ts';
import { type Reordering, savePriority } from '../epics/reorder.ts';
import type { Session } from '../session.ts';
import { whereIs } from './edit-file.ts';

export type UndoStep = TaskChange | EpicChange | Reordering;

/** `notes` has a sentence for each part that stays as it is, went another way than back, or was set aside. */
type UndoResult = { notes: string[] };

type Outcome = UndoResult & { isChanged: boolean };

const UNDONE: Outcome = { isChanged: true, notes: [] };
const refused = (note: string): Outcome => ({ isChanged: false, notes: [note] });

/** Undo has no redo, so words that no history would keep are set aside before they go. */
function setAside({ root }: Transaction, file: string, losesWords: boolean): string[] {
  return losesWords ? [whereIs(makeCopy(root, file), root)] : [];
}

function undoAdd(transaction: Transaction, context: Context, task: Task, added: Task): Outcome {
  const isNeeded = [...transaction.board.tasks.values()].some(({ dependsOn }) => dependsOn.includes(task.id));
  if (!isNeeded && isUntouchedSince(task, added) && isPristineTask(transaction.root, task)) {
    const notes = setAside(transaction, taskFile(task.id), task.body !== '' || task.acceptance.length > 0);
    transaction.removeTask(task.id);
    return { isChanged: true, notes };
  }
  applyRule(transaction, context, task.id, archive);
  return { isChanged: true, notes: [`Task ${task.id} was in use, so it is archived, not removed.`] };
}

function undoTask(transaction: Transaction, context: Context, { before, after }: TaskChange): Outcome {
  const { board } = transaction;
  const { id } = after;
  const current = loadTask(board.root, id).value;
  if (current.uid !== after.uid) return refused(`Task ${id} is another task now.`);
  if (!before) return undoAdd(transaction, context, current, after);
  const surroundings: Surroundings = {
    hasEpic: (epicId) => board.epics.has(epicId),
    mayDependOn: (other) => board.tasks.has(other) && !dependencyPath(board.tasks, [other], id),
  };
  let outcome = UNDONE;
  applyRule(transaction, context, id, (task) => {
    const undone = undoChange(task, context, { before, after }, surroundings);
    const aside = setAside(transaction, taskFile(id), undone.task.history.length < task.history.length);
    const notes = [...undone.kept.map((cause) => `Task ${id}: ${cause}.`), ...aside];
    outcome = { isChanged: undone.task !== task, notes };
    return undone.task;
  });
  return outcome;
}

function undoEpic(transaction: Transaction, { before, after }: EpicChange): Outcome {
  const { id } = after;
  if (!before) {
    const isUnchanged = isSame(loadEpic(transaction.root, id).value, after) && isPristineEpic(transaction.root, after);
    const isUnused = isUnchanged && membersOf(transaction.board, id).length === 0;
    if (!isUnused) return refused(`Epic ${id} has tasks or has changed since.`);
    const notes = setAside(transaction, epicFile(id), after.body !== '');
    transaction.removeEpic(id);
    return { isChanged: true, notes };
  }
  const changed = (['name', 'color', 'body', 'priority'] as const).filter((key) => !isSame(before[key], after[key]));
  let aside: string[] = [];
  const result = transaction.updateEpic(id, (epic) => {
    const intact = changed.filter((key) => isSame(epic[key], after[key]));
    aside = setAside(transaction, epicFile(id), intact.includes('body') && epic.body !== '');
    return intact.length > 0 ? { ...epic, ...Object.fromEntries(intact.map((key) => [key, before[key]])) } : epic;
  });
  const kept = changed.filter((key) => !isSame(result.after[key], before[key]));
  return {
    isChanged: result.after !== result.before,
    notes: [...kept.map((key) => `Epic ${id}: its ${key === 'body' ? 'plan' : key} has changed since.`), ...aside],
  };
}

function undoReordering(transaction: Transaction, step: Reordering): Outcome {
  if ('epicShift' in step) {
    const epicOrder = unshift(transaction.board.settings.epicOrder, step.epicShift);
    if (!epicOrder) return refused('The order of the epics has changed since.');
    transaction.updateSettings((settings) => ({ ...settings, epicOrder }));
    return UNDONE;
  }
  const priority = unshift(priorityOf(transaction.board, step.epicId), step.taskShift);
  if (!priority) return refused('The order of the tasks has changed since.');
  savePriority(transaction, step.epicId, priority);
  return UNDONE;
}

/** One task that is gone or unreadable does not hold up the other steps. */
function undoStep(transaction: Transaction, context: Context, step: UndoStep): Outcome {
  try {
    if ('task' in step) return undoTask(transaction, context, step);
    return 'epic' in step ? undoEpic(transaction, step) : undoReordering(transaction, step);
  } catch (error) {
    if (isBoardError(error)) return refused(error.message);
    throw error;
  }
}

/** Takes back one action, given as its steps in the order they were made. Throws if none of it can be. */
export async function undo(session: Session, steps: UndoStep[]): Promise<UndoResult> {
  requirePerson(session, 'undo');
  return write(session, (transaction, context) => {
    const outcomes = steps.toReversed().map((step) => undoStep(transaction, context, step));
    const notes = [...new Set(outcomes.flatMap((outcome) => outcome.notes))];
    if (notes.length === 0 || outcomes.some((outcome) => outcome.isChanged)) return { notes };
    throw new BoardError('invalid_state_for_column', "That can't be undone.", notes.join(' '));
  });
}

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
import { applyRule, write } from '../change.ts';
import { type EpicChange, type Reordering, savePriority } from '../epics.ts';
import type { Session } from '../session.ts';
import { type TaskEdited, whereIs } from './edit-file.ts';

export type UndoStep = TaskEdited | EpicChange | Reordering;

/** `notes` tell the person what was not undone, what was archived or retracted instead, and where lost text is kept. */
type UndoResult = { notes: string[]; isPartial?: true };

type Outcome = { notes: string[]; isChanged: boolean; isPartial?: boolean };

const UNDONE: Outcome = { isChanged: true, notes: [] };
const refused = (note: string): Outcome => ({ isChanged: false, isPartial: true, notes: [note] });

/** `kept` are the causes for which parts of the step stay. */
function outcomeFor(subject: string, isChanged: boolean, kept: string[], more: string[]): Outcome {
  const causes = isChanged || kept.length > 0 ? kept : ['it is already as it was'];
  return {
    isChanged,
    isPartial: kept.length > 0,
    notes: [...causes.map((cause) => `${subject}: ${cause}.`), ...more],
  };
}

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

function undoTask(transaction: Transaction, context: Context, { before, after, lasting = [] }: TaskEdited): Outcome {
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
    const kept = [...undone.kept, ...lasting.map((key) => `what you changed under \`${key}\` stays`)];
    const isRetracted = undone.task.history.slice(task.history.length).some(({ kind }) => kind === undefined);
    const retraction = isRetracted ? ['Your comment may have been read, so it stays, marked as retracted.'] : [];
    outcome = outcomeFor(`Task ${id}`, undone.task !== task, kept, [...retraction, ...aside]);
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
  const causes = kept.map((key) => `its ${key === 'body' ? 'plan' : key} has changed since`);
  return outcomeFor(`Epic ${id}`, result.after !== result.before, causes, aside);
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

export const isIdle = (step: UndoStep): boolean => 'after' in step && step.after === step.before;

/** Takes back one action, given as its steps in the order they were made. Throws if none of it can be. */
export async function undo(session: Session, steps: UndoStep[]): Promise<UndoResult> {
  requirePerson(session, 'undo');
  return write(session, (transaction, context) => {
    const outcomes = steps
      .filter((step) => !isIdle(step))
      .toReversed()
      .map((step) => undoStep(transaction, context, step));
    const notes = [...new Set(outcomes.flatMap((outcome) => outcome.notes))];
    if (outcomes.length === 0 || outcomes.some(({ isChanged }) => isChanged))
      return outcomes.some(({ isPartial }) => isPartial) ? { notes, isPartial: true } : { notes };
    throw new BoardError('invalid_state_for_column', "That can't be undone.", notes.join(' '));
  });
}

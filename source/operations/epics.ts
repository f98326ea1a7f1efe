import { epicNameFrom } from '../format/read.ts';
import { BOARD_FILE, type Board, describeProblem, type Epic, epicDefaults, epicFile } from '../model/board.ts';
import { BoardError } from '../model/errors.ts';
import { groupByEpic, membersOf, priorityOf } from '../model/order.ts';
import { type EpicEdit, epicInput, validate } from '../model/requests/inputs.ts';
import { editedEpic } from '../model/rules/epics.ts';
import { requirePerson } from '../model/rules/guards.ts';
import { type Direction, type Shift, shift } from '../model/rules/reorder.ts';
import { isOpen, summarize, type TaskSummary } from '../model/summary.ts';
import { LANE_NAMES } from '../model/task.ts';
import { type EpicView, epicView } from '../model/views.ts';
import { readBoard } from '../store/reading/read-board.ts';
import { loadTask } from '../store/reading/read-items.ts';
import type { Transaction } from '../store/writing/transaction.ts';
import { shorten } from '../text/length.ts';
import { plural } from '../text/numbers.ts';
import { write } from './change.ts';
import { findEpicView } from './reading/show.ts';
import { epicIdOf, existingEpicId } from './references.ts';
import type { Session } from './session.ts';

/** `epic` is for showing. `before` and `after` are as stored, for undoing; a new epic has no `before`. */
export type EpicChange = { epic: EpicView; before: Epic | null; after: Epic };

export async function addEpic(session: Session, typedId: string, request: EpicEdit = {}): Promise<EpicChange> {
  const id = epicIdOf(typedId);
  const input = validate(epicInput, request, 'epic');
  return write(session, (transaction, { now }) => {
    const name = input.name ?? epicNameFrom(id, input.body ?? '');
    const after = editedEpic({ id, ...epicDefaults(id), name, createdAt: now, priorityError: false, body: '' }, input);
    transaction.createEpic(after);
    return { epic: epicView(after, membersOf(transaction.board, id)), before: null, after };
  });
}

export async function editEpic(session: Session, typedId: string, request: EpicEdit): Promise<EpicChange> {
  const input = validate(epicInput, request, 'epic');
  return write(session, (transaction) => {
    const id = existingEpicId(transaction.board, typedId);
    const { before, after } = transaction.updateEpic(id, (epic) => editedEpic(epic, input));
    return { epic: epicView(after, membersOf(transaction.board, id)), before, after };
  });
}

function emptyEpicId(board: Board, typedId: string): string {
  const id = existingEpicId(board, typedId);
  const members = membersOf(board, id).map((task) => `#${task.id}${task.archivedAt ? ' (archived)' : ''}`);
  if (members.length === 0) return id;
  throw new BoardError(
    'epic_in_use',
    `Epic ${id} still has ${plural(members.length, 'task')}: ${shorten(members.join(', '), 200)}.`,
    'Take each out first with `agboard edit ID --clear-epic`.',
  );
}

/** Gives the epic as it was. `confirm` is asked after the checks and outside the lock, and refuses by throwing. */
export async function removeEpic(
  session: Session,
  typedId: string,
  confirm?: (id: string) => Promise<void>,
): Promise<EpicView | undefined> {
  requirePerson(session, 'remove an epic');
  await confirm?.(emptyEpicId(await readBoard(session.root), typedId));
  return write(session, (transaction) => {
    const id = emptyEpicId(transaction.board, typedId);
    const epic = findEpicView(transaction.board, id);
    transaction.removeEpic(id);
    return epic;
  });
}

export type Reordering = { taskShift: Shift<number>; epicId: string | null } | { epicShift: Shift<string> };

const edgeName = (direction: Direction): string => (direction === 1 ? 'last' : 'first');

export function savePriority(transaction: Transaction, epicId: string | null, priority: number[]): void {
  const file = epicId === null ? BOARD_FILE : epicFile(epicId);
  const problem = transaction.board.problems.find((each) => each.file === file && each.field === 'priority');
  if (problem) throw new BoardError('file_invalid', describeProblem(problem), 'Mend it first. It was left as it is.');
  if (epicId === null) transaction.updateSettings((settings) => ({ ...settings, priority }));
  else transaction.updateEpic(epicId, (epic) => ({ ...epic, priority }));
}

function orderableTask(board: Board, id: number): TaskSummary {
  // Loading a task that the board lacks throws the reason.
  const task = board.tasks.get(id) ?? summarize(loadTask(board.root, id).value);
  if (task.archivedAt) throw new BoardError('task_archived', `Task ${id} is archived.`, 'Restore it first.');
  if (isOpen(task)) return task;
  throw new BoardError('task_is_done', `Task ${id} is Done.`, 'Done is always in the order of finishing.');
}

/** Moves a task past its neighbour in the same lane and epic: up for -1, down for 1. With `wave`, only those count. */
export function shiftTask(session: Session, id: number, direction: Direction, wave?: number[]): Promise<Reordering> {
  return write(session, (transaction) => {
    const { board } = transaction;
    const { epicId, taskStatus } = orderableTask(board, id);
    // An epic shows its Done tasks in its order too, so they keep their places.
    const shown = [...board.tasks.values()].filter((task) => (epicId === null ? isOpen(task) : !task.archivedAt));
    const members = groupByEpic(board, shown).get(epicId) ?? [];
    const peers = wave && new Set([id, ...wave]);
    const lane = members
      .filter((task) => task.taskStatus === taskStatus && (peers?.has(task.id) ?? true))
      .map((task) => task.id);
    const neighbour = lane[lane.indexOf(id) + direction];
    if (neighbour === undefined) {
      const among = epicId === null ? (board.epics.size > 0 ? ' without an epic' : '') : ` of ${epicId}`;
      const message = `Task ${id} is already the ${edgeName(direction)}${wave ? ' of its wave' : among} in ${LANE_NAMES[taskStatus]}.`;
      const reason =
        board.epics.size > 0 ? 'To go further, change its epic or reorder the epics.' : 'Nothing was changed.';
      throw new BoardError('invalid_value', message, wave ? 'Its dependencies decide its wave.' : reason);
    }
    const inOrder = members.map((task) => task.id);
    const taskShift = shift(priorityOf(board, epicId), inOrder, id, neighbour, direction);
    savePriority(transaction, epicId, taskShift.after);
    return { taskShift, epicId };
  });
}

export function shiftEpic(session: Session, typedId: string, direction: Direction): Promise<Reordering> {
  return write(session, (transaction) => {
    const { board } = transaction;
    const id = existingEpicId(board, typedId);
    const inOrder = [...board.epics.keys()];
    const neighbour = inOrder[inOrder.indexOf(id) + direction];
    if (neighbour === undefined) {
      throw new BoardError(
        'invalid_value',
        `Epic ${id} is already the ${edgeName(direction)}.`,
        'Nothing was changed.',
      );
    }
    const epicShift = shift(board.settings.epicOrder, inOrder, id, neighbour, direction);
    transaction.updateSettings((settings) => ({ ...settings, epicOrder: epicShift.after }));
    return { epicShift };
  });
}

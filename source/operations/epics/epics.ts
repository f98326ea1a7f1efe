import { epicNameFrom } from '../../format/epic-format.ts';
import type { Board } from '../../model/board.ts';
import { type Epic, epicDefaults } from '../../model/epic.ts';
import { BoardError } from '../../model/errors.ts';
import { membersOf } from '../../model/order.ts';
import { type EpicEdit, epicInput, validate } from '../../model/requests/inputs.ts';
import { editedEpic } from '../../model/rules/epics.ts';
import { requirePerson } from '../../model/rules/guards.ts';
import { type EpicView, epicView } from '../../model/views.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { shorten } from '../../text/length.ts';
import { plural } from '../../text/numbers.ts';
import { write } from '../change.ts';
import { findEpicView } from '../reading/show.ts';
import { epicIdOf, existingEpicId } from '../references.ts';
import type { Session } from '../session.ts';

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

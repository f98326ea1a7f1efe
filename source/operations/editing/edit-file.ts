import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { mergeText } from '../../merge/lines.ts';
import { fieldEdits, keepOverwrittenTitle, type Revision, reviseConditions } from '../../merge/revision.ts';
import type { Epic } from '../../model/board.ts';
import { BoardError, type ErrorCode, toBoardError, tryOr } from '../../model/errors.ts';
import { keysWith } from '../../model/fields.ts';
import { membersOf } from '../../model/order.ts';
import { type EpicEdit, epicInput, reasonInput, taskEditInput, validate } from '../../model/requests/inputs.ts';
import { editedEpic } from '../../model/rules/epics.ts';
import type { Task } from '../../model/task.ts';
import { type EpicView, epicView, taskView } from '../../model/views.ts';
import {
  applyCopy,
  type EditCopy,
  makeCopy,
  type Obstacle,
  readCopy,
  removeCopy,
} from '../../store/local/edit-copy.ts';
import { loadEpic, loadTask } from '../../store/reading/read-items.ts';
import { projectFolderOf } from '../../store/sync/home.ts';
import type { Transaction } from '../../store/writing/transaction.ts';
import { applyRule, type TaskChange, write } from '../change.ts';
import type { EpicChange } from '../epics.ts';
import type { Session } from '../session.ts';
import { checkedEdit } from '../tasks/content.ts';

// A person edits a copy, so that an editor's save can't overwrite what an agent wrote meanwhile.

type OpenEditor = (path: string, line: number | null) => Promise<void>;

/** Edits that could not be saved, by the original's path. Editing that file again goes on with the copy. */
const unsaved = new Map<string, { copy: EditCopy; line: number | null }>();

function notSaved(code: ErrorCode, { line, reason }: Obstacle, remedy: string): BoardError {
  return new BoardError(code, `Not saved${line ? `, line ${line}` : ''}: ${reason}`, remedy);
}

/** `lasting` are the keys that were changed in an editor, and that undo leaves as they are. */
export type TaskEdited = TaskChange & { lasting?: string[] };

type OnChange = (change: TaskEdited | EpicChange) => void;

export function whereIs(copy: EditCopy, root: string): string {
  return `Your text is in ${path.relative(projectFolderOf(root), copy.path)}.`;
}

/** Undefined for any other file, and for a broken one. */
function loadItem(root: string, file: string): Task | Epic | undefined {
  const [folder, id = ''] = file.split('/');
  if (folder === 'tasks') return tryOr(() => loadTask(root, Number(id)).value, undefined);
  return folder === 'epics' ? tryOr(() => loadEpic(root, id).value, undefined) : undefined;
}

/** Reports the edit of a task or an epic that is readable before and after it, so that it can be undone. */
function saveCopy(transaction: Transaction, copy: EditCopy, edited: Buffer, onChange: OnChange): Obstacle | undefined {
  const { root, board } = transaction;
  const before = loadItem(root, copy.file);
  const obstacle = applyCopy(transaction, copy, edited);
  const after = obstacle ? undefined : loadItem(root, copy.file);
  if (!before || !after || isDeepStrictEqual(before, after)) return obstacle;
  if ('history' in before && 'history' in after) {
    const lasting = keysWith('undo', 'never').filter(
      (key) => key !== 'nextConditionId' && !isDeepStrictEqual(before[key], after[key]),
    );
    // Undo treats added history entries as the step's own. Those that the person typed must stay, so they are hidden.
    onChange({ task: taskView(after, board), before, after: { ...after, history: before.history }, lasting });
  } else if ('color' in before && 'color' in after) {
    onChange({ epic: epicView(after, membersOf(board, after.id)), before, after });
  }
  return obstacle;
}

/** `file` is like `tasks/12/TASK.md`. Says whether anything was saved. If it throws, the error says where the text is. */
export async function editBoardFile(
  session: Session,
  file: string,
  line: number | null,
  openEditor: OpenEditor,
  onChange: OnChange = () => {},
): Promise<boolean> {
  const original = path.join(session.root, file);
  const earlier = unsaved.get(original);
  const resumed = earlier && readCopy(earlier.copy) ? earlier : undefined;
  const copy = resumed?.copy ?? makeCopy(session.root, file);
  const opened = readCopy(copy) ?? Buffer.alloc(0);
  const whereabouts = whereIs(copy, session.root);
  unsaved.delete(original);

  let code: ErrorCode = 'file_invalid';
  let obstacle: Obstacle | undefined;
  try {
    await openEditor(copy.path, resumed ? resumed.line : line);
    const edited = readCopy(copy);
    if (!edited || (!resumed && edited.equals(opened))) {
      removeCopy(copy);
      return false;
    }
    obstacle = await write(session, (transaction) => saveCopy(transaction, copy, edited, onChange));
    if (!obstacle) {
      removeCopy(copy);
      return true;
    }
  } catch (error) {
    if (!resumed && (readCopy(copy)?.equals(opened) ?? true)) {
      removeCopy(copy);
      throw error;
    }
    const failure = toBoardError(error);
    code = failure.code;
    obstacle = { line: null, reason: failure.message };
  }
  // A person who reopens a refused copy and changes nothing has given it up. Their next edit starts from the file.
  if (resumed && readCopy(copy)?.equals(opened))
    throw notSaved(code, obstacle, `The next edit starts afresh. ${whereabouts}`);
  unsaved.set(original, { copy, line: obstacle.line });
  throw notSaved(code, obstacle, `Edit it again to go on. ${whereabouts}`);
}

// Saving a form that was open for a while: all of it or nothing, and merged under the lock.

export async function reviseTask(session: Session, revision: Revision): Promise<TaskChange> {
  const { opened, changes } = revision;
  for (const text of changes.acceptance ?? []) validate(reasonInput, text, 'condition');
  return write(session, (transaction, context) =>
    applyRule(transaction, context, opened.id, (task) => {
      if (opened.uid && task.uid !== opened.uid) {
        throw new BoardError('task_not_found', `Task ${task.id} is another task now.`, 'Nothing was changed.');
      }
      const edit = checkedEdit(transaction.board, validate(taskEditInput, fieldEdits(task, revision), 'task'));
      return reviseConditions(edit(keepOverwrittenTitle(task, context, revision), context), context, revision);
    }),
  );
}

export async function reviseEpic(session: Session, opened: EpicView, changes: EpicEdit): Promise<EpicChange> {
  const { name, color, body } = validate(epicInput, changes, 'epic');
  return write(session, (transaction) => {
    const { before, after } = transaction.updateEpic(opened.id, (epic) =>
      editedEpic(epic, { name, color, body: body === undefined ? undefined : mergeText(opened.body, epic.body, body) }),
    );
    return { epic: epicView(after, membersOf(transaction.board, opened.id)), before, after };
  });
}

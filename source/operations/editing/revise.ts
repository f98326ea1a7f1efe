// Saving a form that was open for a while: all of it or nothing, and merged under the lock.

import { mergeText } from '../../merge/lines.ts';
import { fieldEdits, keepOverwrittenTitle, type Revision, reviseConditions } from '../../merge/revision.ts';
import { BoardError } from '../../model/errors.ts';
import { membersOf } from '../../model/order.ts';
import { type EpicEdit, epicInput, reasonInput, taskEditInput, validate } from '../../model/requests/inputs.ts';
import { editedEpic } from '../../model/rules/epics.ts';
import { type EpicView, epicView } from '../../model/views.ts';
import { applyRule, type TaskChange, write } from '../change.ts';
import type { EpicChange } from '../epics/epics.ts';
import type { Session } from '../session.ts';
import { checkedEdit } from '../tasks/content.ts';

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

import { record } from '../../model/rules/context.ts';
import { guardChange } from '../../model/rules/guards.ts';
import { type Attachment, attachmentsOf, readAttachmentSource, storeAttachments } from '../../store/attachments.ts';
import { loadSettings, loadTask } from '../../store/reading/read-items.ts';
import { applyRule, write } from '../change.ts';
import { refuseOldId } from '../claims/renumbered.ts';
import type { Session } from '../session.ts';

export type { Attachment };

export function listAttachments({ root, actor }: Session, id: number): Attachment[] {
  loadSettings(root);
  refuseOldId(root, actor, id);
  loadTask(root, id);
  return attachmentsOf(root, id);
}

/** Copies the files, given by absolute path, and gives all of the task's attachments. */
export async function addAttachments(session: Session, id: number, files: string[]): Promise<Attachment[]> {
  const sources = files.map((file) => ({ file, content: readAttachmentSource(file) }));
  return write(session, (transaction, context) => {
    guardChange(loadTask(session.root, id).value, context);
    storeAttachments(transaction, id, sources, (names) => {
      const reason = `Attached ${names.map((name) => `assets/${name}`).join(', ')}.`;
      applyRule(transaction, context, id, (task) => record(task, context, 'attach', reason));
    });
    return attachmentsOf(session.root, id);
  });
}

import { record } from '../../model/rules/context.ts';
import { guardChange } from '../../model/rules/guards.ts';
import { type Attachment, attachmentsOf, readAttachmentSource, storeAttachment } from '../../store/attachments.ts';
import { loadSettings, loadTask } from '../../store/read-items.ts';
import { applyRule, write } from '../change.ts';
import type { Session } from '../session.ts';

export type { Attachment };

export function listAttachments(root: string, id: number): Attachment[] {
  loadSettings(root);
  loadTask(root, id);
  return attachmentsOf(root, id);
}

/** Copies the files, given by absolute path, and gives all of the task's attachments. */
export async function addAttachments(session: Session, id: number, files: string[]): Promise<Attachment[]> {
  const sources = files.map((file) => ({ file, content: readAttachmentSource(file) }));
  return write(session, (transaction, context) => {
    applyRule(transaction, context, id, (task) => {
      guardChange(task, context);
      const names = sources.map(({ file, content }) => `assets/${storeAttachment(transaction, id, file, content)}`);
      return record(task, context, 'attach', `Attached ${names.join(', ')}.`);
    });
    return attachmentsOf(session.root, id);
  });
}

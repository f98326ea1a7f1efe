import path from 'node:path';
import { usageError } from '../cli/call.ts';
import type { Reply, Runner } from '../cli/command.ts';
import { type Attachment, addAttachments, listAttachments } from '../operations/tasks/attachments.ts';
import { safeLine } from '../text/escape.ts';
import { plural } from '../text/numbers.ts';

function reply(attachments: Attachment[]): Reply {
  const lines = attachments.map((each) => `${safeLine(each.path)}  (${plural(each.bytes, 'byte')})`);
  return { json: { attachments }, text: () => lines.join('\n') || 'No attachments.' };
}

export const add: Runner = {
  async run(call) {
    const files = call.values('file').map((file) => path.resolve(call.cwd, file));
    if (files.length === 0) throw usageError('The file is missing.', 'Give it as --file PATH.');
    return reply(await addAttachments(await call.session(), call.taskId, files));
  },
};

export const list: Runner = { run: async (call) => reply(listAttachments(await call.root(), call.taskId)) };

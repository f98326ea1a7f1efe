import { usageError } from '../../cli/call.ts';
import { type Command, defineCommand, type Reply } from '../../cli/command.ts';
import { fileArgument } from '../../cli/long-text.ts';
import type { Attachment } from '../../operations/tasks/attachments.ts';
import { safeLine } from '../../text/escape.ts';
import { plural } from '../../text/numbers.ts';

const schema: Command['schema'] = ({ z, text, count }) =>
  z.object({ attachments: z.array(z.object({ name: text, path: text, bytes: count })) });

function reply(attachments: Attachment[]): Reply {
  const lines = attachments.map((each) => `${safeLine(each.path)}  (${plural(each.bytes, 'byte')})`);
  return { json: { attachments }, text: () => lines.join('\n') || 'No attachments.' };
}

export const add = defineCommand({
  args: 'ID',
  summary: "Copy a file into the task's assets/",
  flags: {
    file: { value: 'FILE', isRepeatable: true, help: 'The file, up to 10 MiB; required' },
  },
  examples: ['agboard attachment add 1 --file screenshot.png'],
  output: '{attachments}',
  schema,
  async run(call) {
    const files = call.flags.file.map(fileArgument);
    if (files.length === 0) throw usageError('The file is missing.', 'Give it as --file PATH.');
    const { addAttachments } = await import('../../operations/tasks/attachments.ts');
    return reply(await addAttachments(await call.session(), call.taskId, files));
  },
});

export const list = defineCommand({
  args: 'ID',
  summary: "List a task's attachments",
  examples: ['agboard attachment ls 1'],
  output: '{attachments}',
  schema,
  async run(call) {
    const { listAttachments } = await import('../../operations/tasks/attachments.ts');
    return reply(listAttachments(await call.session(), call.taskId));
  },
});

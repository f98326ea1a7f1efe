import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { assigneeOf, ifGiven, labelsOf } from '../../cli/values.ts';
import { taskReply } from '../display/status.ts';
import { ASSIGNEE } from '../shared-flags.ts';

export const command: Command = {
  args: 'TITLE',
  summary: 'Add a task to Todo',
  flags: {
    desc: { value: 'TEXT', isLongText: true, help: 'The body, in Markdown' },
    ac: { value: 'TEXT', isRepeatable: true, help: 'An acceptance condition' },
    epic: { value: 'EPIC', help: 'The epic that it belongs to' },
    label: { value: 'LABEL', isRepeatable: true, help: 'A label' },
    'depends-on': { value: 'ID', isRepeatable: true, help: 'A task that must be done first' },
    assignee: ASSIGNEE,
    draft: { help: 'Keep it from agents for now' },
    review: { help: 'A person signs it off' },
  },
  examples: ['agboard add "Validate coupons" --ac "An expired code is refused" --label api'],
  output: '{task}',
  schema: ({ z, task }) => z.object({ task }),
  run,
};

async function run(call: Call): Promise<Reply> {
  const task = {
    title: call.arg(0),
    body: await call.longText('desc'),
    assignee: ifGiven(call.value('assignee'), assigneeOf),
    epicId: call.value('epic'),
    isDraft: call.has('draft'),
    review: call.has('review'),
    acceptance: call.values('ac'),
    labels: labelsOf(call),
    dependsOn: call.taskIds('depends-on'),
  };
  const { addTask } = await import('../../operations/tasks/content.ts');
  return taskReply(await addTask(await call.session(), task));
}

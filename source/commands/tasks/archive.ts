// `archive`, `restore` and `rm`. Each also names the tasks that it made drafts, or released.

import { readValue, usageError } from '../../cli/call.ts';
import { defineCommand, type Reply } from '../../cli/command.ts';
import type { SchemaKit } from '../../cli/schema-kit.ts';
import { parseTime } from '../../model/time.ts';
import type { TaskChange } from '../../operations/change.ts';
import { safeLine } from '../../text/escape.ts';
import { changeLine, tasksReply } from '../display/status.ts';

const optionalIds = ({ z, taskId }: SchemaKit) => z.optional(z.array(taskId));

const turned = (changes: TaskChange[], isDraft: boolean): TaskChange[] =>
  changes.filter(({ before, after }) => before?.isDraft !== isDraft && after.isDraft === isDraft);

const idsIfAny = (changes: TaskChange[]): number[] | undefined =>
  changes.length > 0 ? changes.map(({ task }) => task.id) : undefined;

const listed = (heading: string, changes: TaskChange[]): string[] =>
  changes.length > 0 ? [heading, ...changes.map(({ task }) => `  #${task.id} ${safeLine(task.title)}`)] : [];

function withDrafts(changes: TaskChange[], json: object, firstLines: () => string): Reply {
  const [drafted, released] = [turned(changes, true), turned(changes, false)];
  const command = `agboard edit ${idsIfAny(drafted)?.join(',')} --no-draft`;
  return {
    json: { ...json, drafted: idsIfAny(drafted), released: idsIfAny(released) },
    text: () =>
      [
        firstLines(),
        ...listed(`Made drafts, since an unfinished dependency is gone. \`${command}\` releases them:`, drafted),
        ...listed('No longer drafts:', released),
      ].join('\n'),
  };
}

/** `tasks` has only those that the command line named. */
function namedTasksReply(changes: TaskChange[], ids: number[]): Reply {
  const named = changes.slice(0, new Set(ids).size);
  return withDrafts(changes, { tasks: named.map(({ task }) => task) }, () => named.map(changeLine).join('\n'));
}

export const archive = defineCommand({
  args: '[ID…]',
  summary: 'Put tasks away, keeping their files',
  details: 'Open tasks that wait for an unfinished one become drafts, until it is restored or a person releases them.',
  flags: {
    'done-before': { value: 'DATE', help: 'Archive all that were finished before that day or time (UTC)' },
  },
  examples: ['agboard archive 1', 'agboard archive --done-before 2026-01-01'],
  output: '{tasks}, with drafted, the IDs of any tasks that became drafts',
  schema: (kit) => kit.z.object({ tasks: kit.z.array(kit.task), drafted: optionalIds(kit) }),
  async run(call) {
    const date = call.flags['done-before'];
    if ((date === undefined) === (call.args.length === 0)) {
      throw usageError('Give either task IDs or --done-before.', 'For example: agboard archive 3 4');
    }
    const session = await call.session();
    const { archiveDoneBefore, archiveTasks } = await import('../../operations/tasks/archive.ts');
    if (date === undefined) return namedTasksReply(await archiveTasks(session, call.taskIds), call.taskIds);
    return tasksReply(await archiveDoneBefore(session, readValue(date, parseTime, 'date', 'the form 2026-01-31')));
  },
});

export const restore = defineCommand({
  args: 'ID…',
  summary: 'Bring archived tasks back',
  details: 'Tasks that became drafts when these were archived are released.',
  examples: ['agboard restore 1'],
  output: '{tasks}, with released and drafted, the IDs of any tasks that stopped being drafts or came back as drafts',
  schema: (kit) =>
    kit.z.object({ tasks: kit.z.array(kit.task), released: optionalIds(kit), drafted: optionalIds(kit) }),
  async run(call) {
    const { restoreTasks } = await import('../../operations/tasks/archive.ts');
    return namedTasksReply(await restoreTasks(await call.session(), call.taskIds), call.taskIds);
  },
});

export const rm = defineCommand({
  args: 'ID',
  summary: 'Delete a task and its attachments (people only)',
  details: 'Its ID is never given out again. If it is unfinished, the open tasks that wait for it become drafts.',
  flags: { yes: { help: 'Do not ask first' } },
  examples: ['agboard rm 1 --yes'],
  output: '{removed}, the ID, with drafted, the IDs of any tasks that became drafts',
  schema: (kit) => kit.z.object({ removed: kit.taskId, drafted: optionalIds(kit) }),
  async run(call) {
    const id = call.taskId;
    const { confirm } = await import('../../cli/confirm.ts');
    const ask = (title: string, dependents: number[]): Promise<void> => {
      const drafts =
        dependents.length > 0 ? `, and make drafts of the tasks that wait for it (${dependents.join(', ')})` : '';
      return confirm(`Delete task ${id} (${title}) for good${drafts}?`);
    };
    const { removeTask } = await import('../../operations/tasks/archive.ts');
    const drafted = await removeTask(await call.session(), id, call.flags.yes ? undefined : ask);
    return withDrafts(drafted, { removed: id }, () => `Removed task ${id}.`);
  },
});

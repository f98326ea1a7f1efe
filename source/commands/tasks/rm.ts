import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { optionalIds, withDrafts } from './drafts.ts';

const FLAGS = { yes: { help: 'Do not ask first' } } satisfies Flags;

export const command: Command<typeof FLAGS> = {
  args: 'ID',
  summary: 'Delete a task and its attachments (people only)',
  details: 'Its ID is never given out again. If it is unfinished, the open tasks that wait for it become drafts.',
  flags: FLAGS,
  examples: ['agboard rm 1 --yes'],
  output: '{removed}, the ID, with drafted, the IDs of any tasks that became drafts',
  schema: (kit) => kit.z.object({ removed: kit.taskId, drafted: optionalIds(kit) }),
  run,
};

async function run(call: Call<typeof FLAGS>): Promise<Reply> {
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
}

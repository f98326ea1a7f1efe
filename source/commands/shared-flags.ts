// Flags that mean the same in several commands.
import type { Call } from '../cli/call.ts';
import type { Flag } from '../cli/command.ts';
import type { TaskFilter } from '../model/filter.ts';

export const REASON: Flag = { value: 'TEXT', isLongText: true, help: "Why, for the task's history" };

export const ASSIGNEE: Flag = { value: 'WHO', choices: ['ai', 'human'], help: 'Whose task it is' };

export const OWNER: Flag = { value: 'NAME', help: "The person who answers for it, by git's user.name, or me" };

export const PROGRESS_FLAGS: Record<string, Flag> = {
  'include-pending': { help: 'Add the tasks that wait for a decision' },
  'include-done': { value: 'COUNT', help: 'Add that many recently finished tasks of unfinished epics' },
};

/** For the commands that take tasks. */
export const TAKING_FLAGS: Record<string, Flag> = {
  epic: { value: 'EPIC', help: 'Take only tasks of this epic' },
  label: { value: 'LABEL', isRepeatable: true, help: 'Take only tasks with this label' },
};

export async function takingFilter(call: Call): Promise<TaskFilter | undefined> {
  const epic = call.value('epic');
  if (epic === undefined && !call.has('label')) return undefined;
  const { filterFor } = await import('../operations/reading/lists.ts');
  return filterFor(await call.root(), epic, call.values('label'));
}

// Flags that mean the same in several commands.

import type { Call } from '../cli/call.ts';
import type { Flag, Flags } from '../cli/flags.ts';
import { isBoardError } from '../model/errors.ts';
import type { TaskFilter } from '../model/filter.ts';
import { LIMITS } from '../model/limits.ts';
import type { ProgressOptions } from '../model/reports/progress.ts';

export const REASON = { value: 'TEXT', isLongText: true, help: "Why, for the task's history" } satisfies Flag;

export const ASSIGNEE = { value: 'WHO', choices: ['ai', 'human'], help: 'Whose task it is' } satisfies Flag;

export const OWNER = { value: 'NAME', help: "The person who answers for it, by git's user.name, or me" } satisfies Flag;

export const PROGRESS_FLAGS = {
  'include-pending': { help: 'Add the tasks that wait for a decision' },
  'include-done': { value: 'COUNT', help: 'Add that many recently finished tasks of unfinished epics' },
} satisfies Flags;

export function progressOptionsOf(call: Call<typeof PROGRESS_FLAGS>): ProgressOptions {
  return {
    includePending: call.flags['include-pending'],
    includeDone: call.wholeNumber('include-done', 0, LIMITS.tasks),
  };
}

/** For the commands that take tasks. */
export const TAKING_FLAGS = {
  epic: { value: 'EPIC', help: 'Take only tasks of this epic' },
  label: { value: 'LABEL', isRepeatable: true, help: 'Take only tasks with this label' },
} satisfies Flags;

export async function takingFilter(call: Call<typeof TAKING_FLAGS>): Promise<TaskFilter | undefined> {
  const epic = call.flags.epic;
  if (epic === undefined && !call.has('label')) return undefined;
  const { filterFor } = await import('../operations/reading/lists.ts');
  return filterFor(await call.root(), epic, call.flags.label);
}

export const YES_IF_BUILT_ON = { help: "Don't ask, even if other work is built on it" } satisfies Flag;

/** For a command that makes the board if there is none. */
export async function existingBoard(call: Pick<Call, 'root' | 'has'>): Promise<string | undefined> {
  try {
    return await call.root();
  } catch (error) {
    const absence = call.has('board') ? 'project_not_found' : 'folder_unbound';
    if (isBoardError(error) && error.code === absence) return undefined;
    throw error;
  }
}

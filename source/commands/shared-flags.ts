// Flags that mean the same in several commands.
import type { Flag } from '../cli/command.ts';

export const REASON: Flag = { value: 'TEXT', isLongText: true, help: "Why, for the task's history" };

export const ASSIGNEE: Flag = { value: 'WHO', choices: ['ai', 'human'], help: 'Whose task it is' };

export const PROGRESS_FLAGS: Record<string, Flag> = {
  'include-pending': { help: 'Add the tasks that wait for a decision' },
  'include-done': { value: 'COUNT', help: 'Add that many recently finished tasks of unfinished epics' },
};

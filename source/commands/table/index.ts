// The one table of commands. Dispatch, help, completions and the reference page all come from it.
import type { Command, CommandGroup } from '../../cli/command.ts';
import { BOARD_COMMANDS } from './boards.ts';
import { CONVENTION_COMMANDS } from './conventions.ts';
import { EXCHANGE_COMMANDS } from './exchange.ts';
import { GIT_COMMANDS } from './git.ts';
import { PERSONAL_COMMANDS } from './personal.ts';
import { PROTOCOL_COMMANDS } from './protocol.ts';
import { RUNNING_COMMANDS } from './running.ts';
import { TASK_COMMANDS } from './tasks.ts';
import { WORK_COMMANDS } from './work.ts';

export const GROUPS: CommandGroup[] = [
  { title: 'Tasks', commands: TASK_COMMANDS },
  { title: 'Working on a task', commands: WORK_COMMANDS },
  { title: 'Epics and boards', commands: BOARD_COMMANDS },
  { title: 'Import and reports', commands: EXCHANGE_COMMANDS },
  { title: 'Demo and preferences', commands: PERSONAL_COMMANDS },
  { title: 'Git', commands: GIT_COMMANDS },
  { title: 'For agents', commands: PROTOCOL_COMMANDS },
  { title: 'Running agents', commands: RUNNING_COMMANDS },
  { title: 'For shells and scripts', commands: CONVENTION_COMMANDS },
];

export const COMMANDS: Command[] = GROUPS.flatMap((group) => group.commands);

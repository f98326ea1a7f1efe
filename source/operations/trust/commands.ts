// Which commands may run for a task. What the person typed needs no approval; what the board holds does.
import path from 'node:path';
import type { Task } from '../../model/task.ts';
import {
  type BoardCommand,
  projectCommands,
  refuseUnapproved,
  taskCommands,
  withApproved,
} from '../../model/team/trust.ts';
import type { WorkSettings } from '../../model/team/work.ts';
import type { WorkRecord } from '../../model/work/state.ts';
import { loadSettings } from '../../store/reading/read-items.ts';
import { changeApprovals, readApprovals } from '../../store/work/approvals.ts';

/** `subfolder` is where it runs in a worktree. `name` starts a sentence, and can go on the board. */
export type Runnable = { command: string; subfolder: string; name: string };

type Origin = WorkSettings & Partial<Pick<WorkRecord, 'subfolder' | 'boardPath'>>;

const besideBoard = ({ boardPath = '.' }: Origin): string => path.posix.dirname(boardPath);

function projectCommand(root: string, kind: 'check' | 'setup', origin: Origin): Runnable | undefined {
  const typed = origin[kind];
  if (typed !== undefined) return { command: typed, subfolder: origin.subfolder ?? '', name: `The --${kind} command` };
  const commands = projectCommands(loadSettings(root).value, kind, readApprovals(root));
  refuseUnapproved(commands);
  return commands[0] && { command: commands[0].command, subfolder: besideBoard(origin), name: `The project's ${kind}` };
}

export const setupFor = (root: string, origin: Origin): Runnable | undefined => projectCommand(root, 'setup', origin);
export const projectCheckFor = (root: string, origin: Origin): Runnable | undefined =>
  projectCommand(root, 'check', origin);

/** Of the conditions with those IDs, or of all. */
export function conditionChecks(root: string, task: Task, origin: Origin, ids?: string[]): Runnable[] {
  const checked = task.acceptance.filter(({ id }) => !ids || ids.includes(id));
  const runnables = checked.flatMap(({ id, check }) =>
    check ? { command: check, subfolder: besideBoard(origin), name: `The check of ${id}` } : [],
  );
  const commands = taskCommands(task, readApprovals(root));
  refuseUnapproved(
    commands.filter(
      ({ command, status }) => !ids || status === 'removed' || runnables.some((each) => each.command === command),
    ),
  );
  return runnables;
}

/** Refuses unless all of them are approved. Then notes whose checks they are, so that an agent can't drop one. */
export async function requireTrustedTask(root: string, task: Task): Promise<void> {
  const approvals = readApprovals(root);
  const commands = taskCommands(task, approvals);
  refuseUnapproved(commands);
  const isNoted = ({ scope, command }: BoardCommand): boolean => approvals.checks[scope]?.includes(command) ?? false;
  if (!commands.every(isNoted)) await changeApprovals(root, (latest) => withApproved(latest, commands));
}

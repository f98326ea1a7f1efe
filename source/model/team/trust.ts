// A command that comes from the board runs only after a person has approved that exact text on this machine.
import type { BoardSettings } from '../board.ts';
import { BoardError } from '../errors.ts';
import type { Task } from '../task.ts';

export type Approvals = {
  commands: string[];
  /** The approved checks of the project and of each task, so that taking one away is noticed too. */
  checks: Record<string, string[]>;
};

export const COMMAND_KINDS = ['check', 'setup', 'condition'] as const;
export const COMMAND_STATUSES = ['approved', 'new', 'removed'] as const;

export type BoardCommand = {
  kind: (typeof COMMAND_KINDS)[number];
  command: string;
  status: (typeof COMMAND_STATUSES)[number];
  taskId: number | null;
  /** `project`, or what tells the task apart. */
  scope: string;
};

type Origin = Omit<BoardCommand, 'command' | 'status'>;

export const scopeOf = ({ uid, id }: Pick<Task, 'uid' | 'id'>): string => `task ${uid ?? id}`;

function commandsFrom(origin: Origin, present: string[], approvals: Approvals): BoardCommand[] {
  const earlier = origin.kind === 'setup' ? [] : (approvals.checks[origin.scope] ?? []);
  const statusOf = (command: string): BoardCommand['status'] => {
    if (!present.includes(command)) return 'removed';
    return approvals.commands.includes(command) ? 'approved' : 'new';
  };
  return [...new Set([...present, ...earlier])].map((command) => ({ ...origin, command, status: statusOf(command) }));
}

export function projectCommands(
  settings: BoardSettings,
  kind: 'check' | 'setup',
  approvals: Approvals,
): BoardCommand[] {
  const command = settings[kind];
  return commandsFrom({ kind, taskId: null, scope: 'project' }, command ? [command] : [], approvals);
}

export function taskCommands(task: Task, approvals: Approvals): BoardCommand[] {
  const present = task.acceptance.flatMap(({ check }) => check ?? []);
  return commandsFrom({ kind: 'condition', taskId: task.id, scope: scopeOf(task) }, present, approvals);
}

export function withApproved(approvals: Approvals, approved: BoardCommand[]): Approvals {
  const commands = new Set(approvals.commands);
  const checks = { ...approvals.checks };
  for (const { kind, command, status, scope } of approved) {
    if (status !== 'removed') commands.add(command);
    if (kind === 'setup') continue;
    const others = (checks[scope] ?? []).filter((each) => each !== command);
    checks[scope] = status === 'removed' ? others : [...others, command];
  }
  return { commands: [...commands], checks };
}

export const needsApproval = ({ status }: BoardCommand): boolean => status !== 'approved';

export function describeOrigin({ kind, taskId }: BoardCommand): string {
  return kind === 'condition' ? `a check of task ${taskId}` : `the project's ${kind}`;
}

export function refuseUnapproved(commands: BoardCommand[]): void {
  const waiting = commands.find(needsApproval);
  if (!waiting) return;
  const what = `${waiting.status === 'removed' ? 'the removal of ' : ''}${describeOrigin(waiting)}`;
  throw new BoardError(
    'not_trusted',
    `Nobody has approved ${what} on this machine: \`${waiting.command}\`.`,
    "A person can read and approve the board's commands with `agboard trust`.",
  );
}

import type { Board, BoardSettings } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import { isProposed, openPlans } from '../../model/plans/drafts.ts';
import { commandInput, validate } from '../../model/requests/inputs.ts';
import { requirePerson } from '../../model/rules/guards.ts';
import type { Task } from '../../model/task.ts';
import { type BoardCommand, projectCommands, scopeOf, taskCommands, withApproved } from '../../model/team/trust.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { taskIfReadable } from '../../store/reading/read-items.ts';
import { changeApprovals, readApprovals } from '../../store/work/approvals.ts';
import { write } from '../change.ts';
import type { Session } from '../session.ts';

/** The commands of the project and of its open tasks, and the approved checks that have been taken away. */
export function boardCommands(board: Board): BoardCommand[] {
  const approvals = readApprovals(board.root);
  const plans = openPlans(board);
  // A proposed task's commands are approved with its plan, and not one by one.
  const concerned = [...board.open.values()].filter(
    (task) => (task.hasChecks || approvals.checks[scopeOf(task)]) && !(plans.has(task.epicId) && isProposed(task)),
  );
  return [
    ...projectCommands(board.settings, 'check', approvals),
    ...projectCommands(board.settings, 'setup', approvals),
    ...concerned
      .flatMap(({ id }) => taskIfReadable(board.root, id) ?? [])
      .flatMap((task) => taskCommands(task, approvals)),
  ];
}

export async function readBoardCommands(root: string): Promise<BoardCommand[]> {
  return boardCommands(await readBoard(root));
}

export function requireApprover(session: Session): void {
  requirePerson(session, 'approve commands');
  if (session.mayApprove) return;
  throw new BoardError(
    'human_only',
    "Commands can't be approved from an agent's shell.",
    'Do it in a terminal of your own.',
  );
}

/** Takes the very commands that the person was shown, since the board may have changed meanwhile. */
export async function approveCommands(session: Session, shown: BoardCommand[]): Promise<void> {
  requireApprover(session);
  await changeApprovals(session.root, (approvals) => withApproved(approvals, shown));
}

/** What a person has just typed into a task's conditions, or taken out of them, is approved by that. */
export async function approveOwnEdit(session: Session, before: Task | null, after: Task): Promise<void> {
  const checksOf = (task: Task | null): string[] => task?.acceptance.flatMap(({ check }) => check ?? []) ?? [];
  const [had, has] = [checksOf(before), checksOf(after)];
  const commands = taskCommands(after, readApprovals(session.root));
  const edited = commands.filter(
    ({ command }) => had.filter((each) => each === command).length !== has.filter((each) => each === command).length,
  );
  if (edited.length > 0) await approveCommands(session, edited);
}

export type ProjectDefaults = Pick<BoardSettings, 'check' | 'setup' | 'review'>;

/** Null removes a command. `isApproved` is false if one that was set or removed still needs `trust`. */
export async function setProjectDefaults(
  session: Session,
  change: Partial<ProjectDefaults>,
): Promise<{ defaults: ProjectDefaults; isApproved: boolean }> {
  requirePerson(session, "change the project's defaults");
  const kinds = (['check', 'setup'] as const).filter((kind) => kind in change);
  for (const kind of kinds) if (change[kind] !== null) validate(commandInput, change[kind], kind);
  const { after } = await write(session, (transaction) =>
    transaction.updateSettings((settings) => ({ ...settings, ...change })),
  );
  const commands = kinds.flatMap((kind) => projectCommands(after, kind, readApprovals(session.root)));
  if (session.mayApprove) await approveCommands(session, commands);
  const isApproved = session.mayApprove || commands.every(({ status }) => status === 'approved');
  return { defaults: { check: after.check, setup: after.setup, review: after.review }, isApproved };
}

import type { BoardSettings } from '../../model/board.ts';
import { commandInput, validate } from '../../model/requests/inputs.ts';
import { requirePerson } from '../../model/rules/guards.ts';
import { projectCommands } from '../../model/team/trust.ts';
import { readApprovals } from '../../store/work/approvals.ts';
import { write } from '../change.ts';
import type { Session } from '../session.ts';
import { approveCommands } from './approve.ts';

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

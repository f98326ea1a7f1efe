import type { Client } from '../../clients/client.ts';
import { toBoardError } from '../../model/errors.ts';
import { isReadOnlyRole } from '../../model/team/roles.ts';
import { handOutObstacle } from '../../operations/claims/paused-checkout.ts';
import { safeJson } from '../../text/escape.ts';
import { shorten } from '../../text/length.ts';
import { HookError, type HookEvent } from './event.ts';

/** When an agent is stopping, one client takes a reply as an order to go on, and another reports a failed hook. */
export function mustStaySilent({ name }: HookEvent): boolean {
  // The hook's text is about taking and moving tasks, which a reviewer or a planner can't do.
  if (isReadOnlyRole(process.env.AGBOARD_ROLE)) return true;
  return name === 'Stop' || name === 'SubagentStop';
}

/** Add no other top-level key: some clients drop a reply that has one. */
export function hookReply({ name }: HookEvent, additionalContext: string, client: Client | undefined): string {
  if (client?.hasFlatHookReply) return safeJson({ additionalContext });
  return safeJson({ hookSpecificOutput: { hookEventName: name, additionalContext } });
}

const PASSED_ON = new Set(['folder_unbound', 'bound_project_missing', 'project_not_found']);
/** A reason may quote a long path or flag, and must fit what a client passes on. */
const REASON_LENGTH = 1500;
const NOTICE = 'The board could not be read. Stop making changes that depend on it, and tell the user.';

const STOPPED_NOTICE =
  'Work on code can go on, but leave the board and its files alone until then. If you did not begin it, leave it to the user.';

/** While git is stopped the files may be an older commit's, so a table or news made from them would mislead. */
export async function refuseStoppedCheckout(root: string): Promise<void> {
  const obstacle = await handOutObstacle(root);
  if (obstacle) throw new HookError('board_unavailable', `${obstacle.message} ${obstacle.reason}`, STOPPED_NOTICE);
}

export function errorContext(error: unknown): string {
  const report = (code: string, reason: string, notice = NOTICE): string =>
    `AGBOARD_ERROR\n${JSON.stringify({ code, reason: shorten(reason, REASON_LENGTH), notice })}`;
  if (error instanceof HookError) return report(error.code, error.message, error.notice);
  const { code, message, reason } = toBoardError(error);
  return report(PASSED_ON.has(code) ? code : 'board_unavailable', `${message} ${reason}`);
}

// A person's answer to an agent that waits for permission. It goes to the runner, never through the board's files.

import { BoardError } from '../../model/errors.ts';
import { optionalReason } from '../../model/requests/inputs.ts';
import { record } from '../../model/rules/context.ts';
import { requirePerson } from '../../model/rules/guards.ts';
import type { PermissionRequest } from '../../model/team/work.ts';
import { loadTask } from '../../store/reading/read-items.ts';
import { changeTask } from '../change.ts';
import type { Session } from '../session.ts';
import { askRunnerOf, listAgents, untilTrue } from './agents.ts';

export type PermissionAnswer = {
  isAllowed: boolean;
  isAlways?: boolean | undefined;
  /** One of the request's patterns, to allow in place of the exact request until the runner stops. */
  pattern?: string | undefined;
  reason?: string | undefined;
  /** The request that the person has read. Another one is refused with `request_changed`. */
  requestId?: string | undefined;
};

export async function settlePermission(
  session: Session,
  id: number,
  { requestId, ...answer }: PermissionAnswer,
): Promise<PermissionRequest> {
  requirePerson(session, 'answer a request for permission');
  optionalReason(answer.reason);
  const waiting = (): PermissionRequest | undefined =>
    listAgents(session.root).find(({ taskId }) => taskId === id)?.permission ?? undefined;
  const request = waiting();
  if (!request || (requestId ?? request.id) !== request.id) {
    loadTask(session.root, id);
    const message = request
      ? `The agent on task ${id} is not waiting for that permission.`
      : `No agent on task ${id} is waiting for a permission.`;
    throw new BoardError('request_changed', message, 'Nothing was changed. `agboard agents` shows what waits.');
  }
  if (answer.pattern !== undefined && !request.patterns?.includes(answer.pattern)) {
    const offered = request.patterns?.map((pattern) => `"${pattern}"`).join(', ');
    const reason = offered ? `Its patterns are ${offered}.` : 'Only a command that stands alone has patterns.';
    throw new BoardError('invalid_argument', `"${answer.pattern}" is no pattern of this request.`, reason);
  }
  askRunnerOf(session.root, id, { kind: 'permission', id: request.id, ...answer });
  await untilTrue(() => waiting()?.id !== request.id);
  const note = `${answer.isAllowed ? 'Allowed' : 'Denied'} a request for permission.`;
  await changeTask(session, id, (task, context) => record(task, context, 'permission', note));
  return request;
}

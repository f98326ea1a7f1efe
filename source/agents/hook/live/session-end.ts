import { leaveIdle } from '../../../operations/claims/claims.ts';
import type { HookEvent } from '../event.ts';
import { agentName } from './agent-name.ts';
import type { LiveRequest } from './request.ts';

export async function endSession(event: HookEvent, request: LiveRequest): Promise<void> {
  // A runner records the end of its own agents.
  if (process.env.AGBOARD_TASK) return;
  await leaveIdle({ root: request.root, actor: { kind: 'ai', name: agentName(event, request), isNamed: true } });
}

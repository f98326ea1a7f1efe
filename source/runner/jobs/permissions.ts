// An agent's requests for permission. They wait in its row, where other processes see them, until a person answers.
import { randomBytes } from 'node:crypto';
import type { DriverHost, PermissionAnswer, PermissionRequest } from '../../clients/driver.ts';
import type { RunnerRequest } from '../../model/team/work.ts';
import type { RunState } from '../run-state.ts';
import type { LiveAgent } from './job.ts';

const WITHDRAWN: PermissionAnswer = { isAllowed: false, reason: 'The request was withdrawn.' };
const UNATTENDED: PermissionAnswer = { isAllowed: false, reason: 'Nobody is there to allow requests.' };

const exactKey = ({ tool, text }: PermissionRequest): string => JSON.stringify({ tool, text });
const patternKey = ({ tool }: PermissionRequest, pattern: string): string => JSON.stringify({ tool, pattern });

function isAlwaysAllowed({ alwaysAllowed }: RunState, request: PermissionRequest): boolean {
  const keys = [exactKey(request), ...(request.patterns ?? []).map((pattern) => patternKey(request, pattern))];
  return keys.some((key) => alwaysAllowed.has(key));
}

async function waitForPerson(
  run: RunState,
  agent: LiveAgent,
  asked: PermissionRequest,
  over: AbortSignal,
): Promise<PermissionAnswer> {
  if (over.aborted) return WITHDRAWN;
  if (isAlwaysAllowed(run, asked)) return { isAllowed: true };
  if (run.options.deniesRequests) return UNATTENDED;
  const request = { id: randomBytes(4).toString('hex'), ...asked };
  const answer = await new Promise<PermissionAnswer>((resolve) => {
    agent.row.permission = request;
    agent.answerPermission = resolve;
    over.addEventListener('abort', () => resolve(WITHDRAWN));
    run.options.onEvent({ kind: 'permission', taskId: agent.row.taskId, request });
  });
  agent.row.permission = null;
  return answer;
}

/** One request at a time, since the person sees one for each agent. `stop` is the end of the try. */
export function permissionAsker(
  run: RunState,
  agent: LiveAgent,
  stop: AbortSignal,
  log: (text: string) => void,
): DriverHost['askPermission'] {
  let turn: Promise<unknown> = Promise.resolve();
  return (request, withdrawn) => {
    const answered = turn.then(async () => {
      const answer = await waitForPerson(run, agent, request, AbortSignal.any([stop, withdrawn]));
      if (answer !== WITHDRAWN) log(`${answer.isAllowed ? 'Allowed' : 'Denied'} ${request.tool}: ${request.text}`);
      return answer;
    });
    turn = answered;
    return answered;
  };
}

export function takeAnswer(run: RunState, answer: Extract<RunnerRequest, { kind: 'permission' }>): void {
  const job = [...run.jobs].find(({ row }) => row.permission?.id === answer.id);
  if (!job?.row.permission) return;
  const key = answer.pattern ? patternKey(job.row.permission, answer.pattern) : exactKey(job.row.permission);
  job.answerPermission?.(answer);
  if (!answer.isAllowed || !(answer.isAlways || answer.pattern)) return;
  run.alwaysAllowed.add(key);
  for (const { row, answerPermission } of run.jobs) {
    if (row.permission && isAlwaysAllowed(run, row.permission)) answerPermission?.({ isAllowed: true });
  }
}

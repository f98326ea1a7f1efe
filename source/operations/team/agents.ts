// The runners of this board on this machine, as other processes see and steer them.
import { setTimeout as sleep } from 'node:timers/promises';
import { requirePerson } from '../../model/rules/guards.ts';
import { setAside } from '../../model/rules/work.ts';
import type { AgentRow, RunnerRequest, RunnerStatus } from '../../model/team/work.ts';
import { loadTask } from '../../store/reading/read-items.ts';
import { isRunnerAlive, recordedRunners, sendRequest } from '../../store/work/runners.ts';
import { changeTask } from '../change.ts';
import type { Session } from '../session.ts';

export const taskIdsOf = (runners: RunnerStatus[]): number[] =>
  runners.flatMap(({ agents }) => agents.map(({ taskId }) => taskId));

export function listRunners(root: string): RunnerStatus[] {
  return recordedRunners(root).filter(({ id }) => isRunnerAlive(root, id));
}

export function listAgents(root: string): AgentRow[] {
  return listRunners(root)
    .flatMap(({ agents }) => agents)
    .sort((left, right) => left.taskId - right.taskId);
}

/** False if no runner is at work on the task. */
export function askRunnerOf(root: string, taskId: number, request: RunnerRequest): boolean {
  const runner = listRunners(root).find(({ agents }) => agents.some((agent) => agent.taskId === taskId));
  if (runner) sendRequest(root, runner.id, request);
  return runner !== undefined;
}

const runnersAmong = (root: string, ids: string[] | undefined): RunnerStatus[] =>
  listRunners(root).filter(({ id }) => ids?.includes(id) ?? true);

export function steerRunners(
  session: Session,
  request: Extract<RunnerRequest, { kind: 'jobs' | 'pause' | 'stop' }>,
  onlyIds?: string[],
): void {
  requirePerson(session, 'steer a runner');
  for (const { id } of runnersAmong(session.root, onlyIds)) sendRequest(session.root, id, request);
}

const PATIENCE_MS = 15_000;

export async function untilTrue(isOver: () => boolean): Promise<void> {
  for (const deadline = Date.now() + PATIENCE_MS; !isOver() && Date.now() < deadline; ) await sleep(50);
}

/** Gives the IDs of the tasks that were being worked on. Their work stays. */
export async function stopRunners(session: Session, onlyIds?: string[]): Promise<number[]> {
  const runners = runnersAmong(session.root, onlyIds);
  steerRunners(session, { kind: 'stop' }, onlyIds);
  await untilTrue(() => runners.every(({ id }) => !isRunnerAlive(session.root, id)));
  return taskIdsOf(runners).sort((left, right) => left - right);
}

/** The task becomes a draft, so that no runner starts it again. Without an agent on it, nothing happens. */
export async function stopAgent(session: Session, id: number): Promise<number[]> {
  requirePerson(session, 'stop an agent');
  const isAtWork = (): boolean => listAgents(session.root).some(({ taskId }) => taskId === id);
  if (loadTask(session.root, id).value.agentStatus !== 'running' && !isAtWork()) return [];
  await changeTask(session, id, setAside);
  askRunnerOf(session.root, id, { kind: 'stop-task', taskId: id });
  await untilTrue(() => !isAtWork());
  return [id];
}

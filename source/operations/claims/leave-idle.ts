import { setState } from '../../model/rules/states.ts';
import type { Task } from '../../model/task.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { changeTask } from '../change.ts';
import type { Session } from '../session.ts';

/** An agent that has gone is no longer Running. It keeps its claims, so that a resumed conversation can go on. */
export async function leaveIdle(session: Session): Promise<void> {
  const isRunning = ({ claimedBy, agentStatus }: Pick<Task, 'claimedBy' | 'agentStatus'>): boolean =>
    claimedBy === session.actor.name && agentStatus === 'running';
  for (const { id } of [...(await readBoard(session.root)).tasks.values()].filter(isRunning)) {
    await changeTask(session, id, (task, context) =>
      isRunning(task) ? setState(task, context, 'idle', "Now idle. The agent's client has ended.") : task,
    );
  }
}

// The runner's side of `ask-runner.ts`. Any code that the agent runs can write a request, so none is believed.
import * as z from 'zod/mini';
import { BoardError, toBoardError } from '../../model/errors.ts';
import { openRelay, type Relay } from '../../store/work/relay.ts';
import { readByUid, recordOf, type TaskKey } from '../workspace/by-uid.ts';
import { runChecksInPlace } from '../workspace/commands.ts';
import { diffTask } from '../workspace/diff.ts';
import type { Errand, ErrandReply } from './ask-runner.ts';

const errand = z.union([
  z.object({ kind: z.literal('check'), taskId: z.int(), conditionIds: z.optional(z.array(z.string())) }),
  z.object({ kind: z.literal('diff'), taskId: z.int(), withPatch: z.boolean() }),
]);

async function carryOut(root: string, own: TaskKey, asked: Errand, signal: AbortSignal): Promise<unknown> {
  if (asked.kind === 'diff') return diffTask(root, asked.taskId, { folder: root, withPatch: asked.withPatch });
  const task = await readByUid(root, own);
  const record = task?.id === asked.taskId ? recordOf(root, task) : undefined;
  if (!task || !record) {
    const reason = 'An agent of a team checks only its own task.';
    throw new BoardError('task_claimed', `Task ${asked.taskId} is not this agent's.`, reason);
  }
  return runChecksInPlace(root, task, asked.conditionIds, { folder: record.worktree, signal, mustConfine: true });
}

export function serveAgent(root: string, own: TaskKey): Relay {
  return openRelay(root, async (request, closed): Promise<ErrandReply<unknown>> => {
    try {
      return { result: await carryOut(root, own, z.parse(errand, JSON.parse(request)), closed) };
    } catch (thrown) {
      const { code, message, reason } = toBoardError(thrown);
      return { error: { code, message, reason } };
    }
  });
}

import type { Reply, Runner } from '../cli/command.ts';
import { conditionIdsOf } from '../cli/values.ts';
import type { TaskChange } from '../operations/change.ts';
import { addConditions, removeConditions, tickConditions } from '../operations/tasks/conditions.ts';
import { changeLine } from './text/status.ts';
import { conditionLines } from './text/task-page.ts';

function reply(change: TaskChange): Reply {
  const { task } = change;
  return { json: { task }, text: () => [changeLine(change), ...conditionLines(task)].join('\n') };
}

const tick = (done: boolean): Runner => ({
  run: async (call) =>
    reply(await tickConditions(await call.session(), call.taskId, conditionIdsOf(call.args.slice(1)), done)),
});

export const check = tick(true);
export const uncheck = tick(false);

export const add: Runner = {
  run: async (call) => reply(await addConditions(await call.session(), call.taskId, call.args.slice(1))),
};

export const remove: Runner = {
  run: async (call) =>
    reply(await removeConditions(await call.session(), call.taskId, conditionIdsOf(call.args.slice(1)))),
};

import { addConditions, removeConditions, tickConditions } from '../operations/tasks.ts';
import type { Runner } from './shell/command.ts';
import { conditionIdsOf } from './shell/values.ts';
import { taskReply } from './text/status.ts';

const tick = (done: boolean): Runner => ({
  run: async (call) =>
    taskReply(await tickConditions(await call.session(), call.taskId, conditionIdsOf(call.args.slice(1)), done)),
});

export const check = tick(true);
export const uncheck = tick(false);

export const add: Runner = {
  run: async (call) => taskReply(await addConditions(await call.session(), call.taskId, call.args.slice(1))),
};

export const remove: Runner = {
  run: async (call) =>
    taskReply(await removeConditions(await call.session(), call.taskId, conditionIdsOf(call.args.slice(1)))),
};

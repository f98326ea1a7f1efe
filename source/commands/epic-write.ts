import { type Call, readValue, usageError } from '../cli/call.ts';
import type { Reply, Runner } from '../cli/command.ts';
import { confirm } from '../cli/confirm.ts';
import { ifGiven } from '../cli/values.ts';
import type { EpicEdit } from '../model/inputs.ts';
import { parseTaskId } from '../model/spelling.ts';
import { addEpic, type EpicChange, editEpic, removeEpic } from '../operations/epics/epics.ts';
import { epicLine } from './text/epics.ts';

function priorityOf(text: string): number[] {
  return (text.match(/[^\s,[\]]+/g) ?? []).map((id) => readValue(id, parseTaskId, 'task ID', 'a list such as "3,1,2"'));
}

async function editOf(call: Call): Promise<EpicEdit> {
  return {
    name: call.value('name'),
    color: call.value('color'),
    body: await call.longText('document'),
    priority: ifGiven(call.value('priority'), priorityOf),
  };
}

const reply = ({ epic }: EpicChange): Reply => ({ json: { epic }, text: () => epicLine(epic) });

export const add: Runner = {
  run: async (call) => reply(await addEpic(await call.session(), call.arg(0), await editOf(call))),
};

export const edit: Runner = {
  async run(call) {
    const changes = await editOf(call);
    if (Object.values(changes).every((value) => value === undefined)) {
      throw usageError('There is nothing to change.', 'Give --name, --color, --document or --priority.');
    }
    return reply(await editEpic(await call.session(), call.arg(0), changes));
  },
};

export const remove: Runner = {
  async run(call) {
    const ask = (id: string): Promise<void> => confirm(`Delete the epic ${id} and its plan for good?`);
    const mustAsk = process.stdin.isTTY && !call.has('yes');
    const epic = await removeEpic(await call.session(), call.arg(0), mustAsk ? ask : undefined);
    return { json: { epic }, text: () => `Removed the epic ${epic?.id}.` };
  },
};

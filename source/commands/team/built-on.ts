import { confirm } from '../../cli/confirm.ts';
import { describeAbove, tasksAbove } from '../../model/work/stage.ts';
import { readBoard } from '../../operations/reading/lists.ts';
import { unlandedRecords } from '../../operations/workspace/by-uid.ts';

type Decision = 'send-back' | 'discard';

export async function describeBuiltOn(root: string, id: number, decision?: Decision): Promise<string> {
  const board = await readBoard(root);
  return describeAbove(tasksAbove(id, board, { records: unlandedRecords(board) }), decision);
}

/** Asks a person at a terminal first, if other work is built on the task's. Gives what is still to be said. */
export async function askAboutBuiltOn(root: string, id: number, decision: Decision, isSure: boolean): Promise<string> {
  const warning = await describeBuiltOn(root, id, decision);
  if (!warning || isSure || !process.stdin.isTTY) return warning;
  await confirm(`${warning} Go on?`, 'Nothing was changed.');
  return '';
}

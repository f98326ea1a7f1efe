import type { Runner } from '../cli/command.ts';
import { membersOf } from '../model/order.ts';
import { readBoard } from '../operations/reading/lists.ts';
import { epicViews, showEpic } from '../operations/reading/show.ts';
import { safeLine, safeText } from '../text/escape.ts';
import { columns } from './text/columns.ts';
import { countsText, epicLine } from './text/epics.ts';
import { paint, sections } from './text/style.ts';

export const list: Runner = {
  async run(call) {
    const epics = epicViews(await readBoard(await call.root()));
    const text = async (): Promise<string> => {
      const rows = epics.map(({ id, name, counts }) => [paint('bold', id), safeLine(name), countsText(counts)]);
      return (await columns(rows)) || 'No epics yet. Add one with `agboard epic add CHECKOUT --name "New checkout"`.';
    };
    return { json: { epics }, text };
  },
};

export const show: Runner = {
  async run(call) {
    const board = await readBoard(await call.root());
    const epic = showEpic(board, call.arg(0));
    const text = async (): Promise<string> => {
      const { taskTable } = await import('./text/task-lists.ts');
      return sections(epicLine(epic), safeText(epic.body).trimEnd(), await taskTable(membersOf(board, epic.id), board));
    };
    return { json: { epic }, text };
  },
};

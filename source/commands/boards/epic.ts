import { type Call, ifGiven, readValue, usageError } from '../../cli/call.ts';
import { defineCommand, type Reply } from '../../cli/command.ts';
import { type Flags, namesOf } from '../../cli/flags.ts';
import { membersOf } from '../../model/order.ts';
import type { EpicEdit } from '../../model/requests/inputs.ts';
import { parseTaskId } from '../../model/requests/spelling.ts';
import type { EpicChange } from '../../operations/epics.ts';
import { readBoard } from '../../operations/reading/lists.ts';
import { safeLine, safeText } from '../../text/escape.ts';
import { countsText, epicLine } from '../display/status.ts';
import { columns, paint, sections } from '../display/style.ts';

const EPIC_FLAGS = {
  name: { value: 'NAME', help: 'Its name' },
  color: { value: '"#RRGGBB"', help: 'Its colour on the board' },
  document: { value: 'TEXT', isLongText: true, help: 'Its plan, in Markdown' },
  priority: { value: '"3,1,2"', help: 'The order of its tasks; the rest follow by ID' },
} satisfies Flags;

function priorityOf(text: string): number[] {
  return (text.match(/[^\s,[\]]+/g) ?? []).map((id) => readValue(id, parseTaskId, 'task ID', 'a list such as "3,1,2"'));
}

function editOf(call: Call<typeof EPIC_FLAGS>, body: string | undefined): EpicEdit {
  return {
    name: call.flags.name,
    color: call.flags.color,
    body,
    priority: ifGiven(call.flags.priority, priorityOf),
  };
}

const reply = ({ epic }: EpicChange): Reply => ({ json: { epic }, text: () => epicLine(epic) });

export const add = defineCommand({
  args: 'EPIC',
  summary: 'Add an epic: a plan with ordered tasks',
  flags: EPIC_FLAGS,
  examples: ['agboard epic add CHECKOUT --name "New checkout"'],
  output: '{epic}',
  schema: ({ z, epic }) => z.object({ epic }),
  async run(call) {
    const { addEpic } = await import('../../operations/epics.ts');
    return reply(await addEpic(await call.session(), call.arg(0), editOf(call, await call.longText('document'))));
  },
});

export const list = defineCommand({
  summary: 'List the epics and their progress',
  examples: ['agboard epic ls'],
  output: '{epics}',
  schema: ({ z, epic }) => z.object({ epics: z.array(epic) }),
  async run(call) {
    const { epicViews } = await import('../../operations/reading/show.ts');
    const epics = epicViews(await readBoard(await call.root()));
    const text = async (): Promise<string> => {
      const rows = epics.map(({ id, name, counts }) => [paint('bold', id), safeLine(name), countsText(counts)]);
      return (await columns(rows)) || 'No epics yet. Add one with `agboard epic add CHECKOUT --name "New checkout"`.';
    };
    return { json: { epics }, text };
  },
});

export const show = defineCommand({
  args: 'EPIC',
  summary: "Show an epic's plan and tasks",
  examples: ['agboard epic show CHECKOUT'],
  output: '{epic}',
  schema: ({ z, epic }) => z.object({ epic }),
  async run(call) {
    const board = await readBoard(await call.root());
    const { showEpic } = await import('../../operations/reading/show.ts');
    const epic = showEpic(board, call.arg(0));
    const text = async (): Promise<string> => {
      const { taskTable } = await import('../display/task-lists.ts');
      return sections(epicLine(epic), safeText(epic.body).trimEnd(), await taskTable(membersOf(board, epic.id), board));
    };
    return { json: { epic }, text };
  },
});

export const edit = defineCommand({
  args: 'EPIC',
  summary: 'Change an epic, or the order of its tasks',
  flags: EPIC_FLAGS,
  examples: ['agboard epic edit CHECKOUT --priority "3,1,2"'],
  output: '{epic}',
  schema: ({ z, epic }) => z.object({ epic }),
  async run(call) {
    if (!namesOf(EPIC_FLAGS).some((flag) => call.has(flag))) {
      throw usageError('There is nothing to change.', 'Give --name, --color, --document or --priority.');
    }
    const { showEpic } = await import('../../operations/reading/show.ts');
    const hasPlan = async (): Promise<boolean> =>
      showEpic(await readBoard(await call.root()), call.arg(0)).body.trim() !== '';
    const changes = editOf(call, await call.replacingText('document', hasPlan));
    const { editEpic } = await import('../../operations/epics.ts');
    return reply(await editEpic(await call.session(), call.arg(0), changes));
  },
});

export const remove = defineCommand({
  args: 'EPIC',
  summary: 'Delete an epic that has no tasks (people only)',
  flags: { yes: { help: 'Do not ask first on a terminal' } },
  examples: ['agboard epic rm CHECKOUT'],
  output: '{epic}, as it was',
  schema: ({ z, epic }) => z.object({ epic }),
  async run(call) {
    const { confirm } = await import('../../cli/confirm.ts');
    const ask = (id: string): Promise<void> => confirm(`Delete the epic ${id} and its plan for good?`);
    const mustAsk = process.stdin.isTTY && !call.flags.yes;
    const { removeEpic } = await import('../../operations/epics.ts');
    const epic = await removeEpic(await call.session(), call.arg(0), mustAsk ? ask : undefined);
    return { json: { epic }, text: () => `Removed the epic ${epic?.id}.` };
  },
});

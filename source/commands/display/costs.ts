import { type Cost, type Costs, usageFigures } from '../../model/team/usage.ts';
import { formatSpan } from '../../model/time.ts';
import { safeLine } from '../../text/escape.ts';
import { shorten } from '../../text/length.ts';
import { plural } from '../../text/numbers.ts';
import { columns, paint } from './style.ts';

const SHOWN = 7;
const NAME_LENGTH = 34;

const cells = (cost: Cost): string[] => [
  ...usageFigures(cost),
  plural(cost.runs, 'run'),
  formatSpan(cost.seconds * 1000),
];

export const costText = (cost: Cost): string => cells(cost).filter(Boolean).join(' · ');

/** The dearest epics and tasks, and the latest days. */
export async function costsText({ total, byEpic, byTask, byDay }: Costs): Promise<string | false> {
  const row = (name: string, cost: Cost): string[] => [safeLine(shorten(name, NAME_LENGTH)), ...cells(cost)];
  const group = (title: string, rows: string[][]): string[][] => [[paint('dim', title)], ...rows];
  const epics = byEpic.slice(0, SHOWN).map((epic) => row(`  ${epic.id ?? 'No epic'}`, epic));
  const tasks = byTask.slice(0, SHOWN).map((task) => row(`  #${task.id} ${task.title}`, task));
  const days = byDay.slice(-SHOWN).map((day) => row(`  ${day.day}`, day));
  return (
    total.runs > 0 &&
    columns([
      [paint('bold', 'Cost'), ...cells(total)],
      ...(byEpic.some(({ id }) => id !== null) ? group('By epic', epics) : []),
      ...group('By task', tasks),
      ...group('By day', days),
    ])
  );
}

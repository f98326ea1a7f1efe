import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import type { Problem } from '../../model/board.ts';
import type { Spans, Stats } from '../../model/reports/board-reports.ts';
import { formatSpan } from '../../model/time.ts';
import { plural } from '../../text/numbers.ts';
import { costsText } from '../display/costs.ts';
import { countsText, problemFooter } from '../display/status.ts';
import { columns, paint, sections } from '../display/style.ts';

const FLAGS = { weeks: { value: 'COUNT', help: 'How many weeks the chart covers (default 8)' } } satisfies Flags;

export const command: Command<typeof FLAGS> = {
  summary: 'Show counts, tasks finished per week, cycle time, waits for answers and cost',
  flags: FLAGS,
  examples: ['agboard stats', 'agboard stats --weeks 26'],
  output: '{counts, finishedPerWeek, cycleTime, leadTime, answerWait, oldestQuestionSeconds, cost, problems}',
  schema: ({ z, problems, stats }) => z.extend(stats, { problems }),
  run,
};

async function run(call: Call<typeof FLAGS>): Promise<Reply> {
  const weeks = call.wholeNumber('weeks', 1, 520) ?? 8;
  const { readStats } = await import('../../operations/exchange/reports.ts');
  const stats = await readStats(await call.root(), weeks);
  return { json: stats, text: () => statsText(stats, stats.problems) };
}

const CHART_WIDTH = 40;

const span = (seconds: number | null): string => (seconds === null ? '-' : formatSpan(seconds * 1000));

async function chart(weeks: Stats['finishedPerWeek']): Promise<string> {
  const most = Math.max(1, ...weeks.map(({ count }) => count));
  const cellsPerTask = Math.min(4, CHART_WIDTH / most);
  const rows = weeks.map(({ week, count }) => [
    paint('dim', week),
    String(count).padStart(String(most).length),
    paint('green', '█'.repeat(Math.ceil(count * cellsPerTask))),
  ]);
  return `${paint('bold', 'Finished per week')}\n${await columns(rows)}`;
}

function spanRow(name: string, { count, medianSeconds, p90Seconds }: Spans, noun: string): string[] {
  return [name, span(medianSeconds), span(p90Seconds), plural(count, noun)];
}

export async function statsText(stats: Stats, problems: Problem[]): Promise<string> {
  const { counts, oldestQuestionSeconds: oldest } = stats;
  const notes = [
    counts.drafts > 0 && plural(counts.drafts, 'draft'),
    counts.blocked > 0 && `${counts.blocked} blocked`,
    counts.submitted > 0 && `${counts.submitted} to review`,
    counts.pending > 0 && `${counts.pending} to answer${oldest === null ? '' : ` (the oldest for ${span(oldest)})`}`,
  ];
  return sections(
    [paint('bold', 'Tasks'), countsText(counts), notes.filter(Boolean).join(' · ')].join('\n').trimEnd(),
    await chart(stats.finishedPerWeek),
    await columns([
      [paint('bold', 'Times'), ...['median', '90% within', 'over'].map((name) => paint('dim', name))],
      spanRow('Cycle time, Doing to Done', stats.cycleTime, 'task'),
      spanRow('Lead time, created to Done', stats.leadTime, 'task'),
      spanRow('Wait for an answer', stats.answerWait, 'answer'),
    ]),
    await costsText(stats.cost),
    problemFooter(problems),
  );
}

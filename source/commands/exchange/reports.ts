import { defineCommand } from '../../cli/command.ts';
import type { Problem } from '../../model/board.ts';
import { LIMITS } from '../../model/limits.ts';
import type { ReportRow, Spans, Stats, StatusReport } from '../../model/schemas/reports.ts';
import { formatSpan, localDay } from '../../model/time.ts';
import type { Counts } from '../../model/views.ts';
import { escapeMarkdown } from '../../text/escape.ts';
import { plural } from '../../text/numbers.ts';
import { costsText } from '../display/costs.ts';
import { countsText, problemFooter } from '../display/status.ts';
import { columns, paint, sections } from '../display/style.ts';

export const exportReport = defineCommand({
  summary: 'Print a status report in Markdown, for a pull request or a wiki',
  details: 'It has the progress by epic, open questions, work in progress, and what finished lately.',
  flags: { done: { value: 'COUNT', help: 'How many finished tasks to list (default 10)' } },
  examples: ['agboard export', 'agboard export --done 25'],
  output: '{fetchedAt, project, counts, epics, questions, submitted, doing, finished, unreadable, markdown}',
  schema: ({ z, text, statusReport }) => z.extend(statusReport, { markdown: text }),
  async run(call) {
    const finishedCount = call.wholeNumber('done', 0, LIMITS.tasks) ?? 10;
    const { readStatusReport } = await import('../../operations/exchange/reports.ts');
    const report = await readStatusReport(await call.root(), finishedCount);
    const markdown = reportMarkdown(report);
    return { json: { ...report, markdown }, text: () => markdown };
  },
});

const BAR_WIDTH = 10;

function progress({ todo, doing, done }: Counts): string {
  const total = todo + doing + done;
  const filled = Math.floor((BAR_WIDTH * done) / total);
  return `${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${Math.floor((100 * done) / total)}%`;
}

/** IDs have no `#`, which a forge would link to its own issue of that number. */
function item({ id, title, epicId }: ReportRow, ...notes: Array<string | false | undefined>): string {
  const said = [epicId, ...notes].filter(Boolean).join(', ');
  return `- **${id}** ${escapeMarkdown(title)}${said && ` (${said})`}`;
}

function questionItem(row: StatusReport['questions'][number]): string {
  return [
    item(row, row.askedAt !== null && `asked ${localDay(row.askedAt)}`),
    `  - ${escapeMarkdown(row.question)}`,
    ...row.choices.map(
      ({ id, label }) => `    - ${escapeMarkdown(label)}${id === row.recommendedChoiceId ? ' (recommended)' : ''}`,
    ),
  ].join('\n');
}

function epicRow({ name, counts }: StatusReport['epics'][number]): string {
  const cells = [
    name === null ? '*No epic*' : escapeMarkdown(name),
    progress(counts),
    counts.todo,
    counts.doing,
    counts.done,
  ];
  return `| ${cells.join(' | ')} |`;
}

const titled = (title: string, lines: string[]): string =>
  lines.length > 0 ? `## ${title}\n\n${lines.join('\n')}` : '';

export function reportMarkdown(report: StatusReport): string {
  const { counts, epics, finished, unreadable } = report;
  const table = epics.map(epicRow);
  const submitted = report.submitted.map((row) => item(row));
  const doing = report.doing.map((row) =>
    item(row, row.acceptance.total > 0 && `${row.acceptance.done}/${row.acceptance.total} met`),
  );
  const lately = finished.map((row) => item(row, row.finishedAt !== null && localDay(row.finishedAt)));
  const earlier = counts.done - finished.length;
  return sections(
    `# ${escapeMarkdown(report.project.name)}`,
    `On ${localDay(report.fetchedAt)}: ${counts.todo} to do, ${counts.doing} in progress, ${counts.done} done.`,
    unreadable > 0 && `This leaves out ${plural(unreadable, 'unreadable task')}. \`agboard doctor\` says why.`,
    table.length > 0 &&
      titled('Progress by epic', [
        '| Epic | Progress | Todo | Doing | Done |',
        '| --- | --- | --: | --: | --: |',
        ...table,
      ]),
    titled('Open questions', report.questions.map(questionItem)),
    titled('Waiting for review', submitted),
    titled('In progress', doing),
    titled('Finished lately', lately),
    finished.length > 0 && earlier > 0 && `And ${earlier} before that.`,
  );
}

export const stats = defineCommand({
  summary: 'Show counts, tasks finished per week, cycle time, waits for answers and cost',
  flags: { weeks: { value: 'COUNT', help: 'How many weeks the chart covers (default 8)' } },
  examples: ['agboard stats', 'agboard stats --weeks 26'],
  output: '{counts, finishedPerWeek, cycleTime, leadTime, answerWait, oldestQuestionSeconds, cost, problems}',
  schema: ({ z, problems, stats }) => z.extend(stats, { problems }),
  async run(call) {
    const weeks = call.wholeNumber('weeks', 1, 520) ?? 8;
    const { readStats } = await import('../../operations/exchange/reports.ts');
    const stats = await readStats(await call.root(), weeks);
    return { json: stats, text: () => statsText(stats, stats.problems) };
  },
});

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

import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { LIMITS } from '../../model/limits.ts';
import type { ReportRow, StatusReport } from '../../model/reports/board-reports.ts';
import { localDay } from '../../model/time.ts';
import type { Counts } from '../../model/views.ts';
import { escapeMarkdown } from '../../text/escape.ts';
import { plural } from '../../text/numbers.ts';
import { sections } from '../display/style.ts';

const FLAGS = { done: { value: 'COUNT', help: 'How many finished tasks to list (default 10)' } } satisfies Flags;

export const command: Command<typeof FLAGS> = {
  summary: 'Print a status report in Markdown, for a pull request or a wiki',
  details: 'It has the progress by epic, open questions, work in progress, and what finished lately.',
  flags: FLAGS,
  examples: ['agboard export', 'agboard export --done 25'],
  output: '{fetchedAt, project, counts, epics, questions, submitted, doing, finished, unreadable, markdown}',
  schema: ({ z, text, statusReport }) => z.extend(statusReport, { markdown: text }),
  run,
};

async function run(call: Call<typeof FLAGS>): Promise<Reply> {
  const finishedCount = call.wholeNumber('done', 0, LIMITS.tasks) ?? 10;
  const { readStatusReport } = await import('../../operations/exchange/reports.ts');
  const report = await readStatusReport(await call.root(), finishedCount);
  const markdown = reportMarkdown(report);
  return { json: { ...report, markdown }, text: () => markdown };
}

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

const titled = (title: string, lines: string[]): string =>
  lines.length > 0 ? `## ${title}\n\n${lines.join('\n')}` : '';

export function reportMarkdown(report: StatusReport): string {
  const { counts, epics, finished, unreadable } = report;
  const table = epics.map(({ name, counts: each }) => {
    const cells = [
      name === null ? '*No epic*' : escapeMarkdown(name),
      progress(each),
      each.todo,
      each.doing,
      each.done,
    ];
    return `| ${cells.join(' | ')} |`;
  });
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
    titled(
      'Waiting for review',
      report.submitted.map((row) => item(row)),
    ),
    titled(
      'In progress',
      report.doing.map((row) =>
        item(row, row.acceptance.total > 0 && `${row.acceptance.done}/${row.acceptance.total} met`),
      ),
    ),
    titled(
      'Finished lately',
      finished.map((row) => item(row, row.finishedAt !== null && localDay(row.finishedAt))),
    ),
    finished.length > 0 && earlier > 0 && `And ${earlier} before that.`,
  );
}

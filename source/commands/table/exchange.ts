import type { Command } from '../../cli/command.ts';
import { IMPORT_FORMATS } from '../../operations/exchange/import-formats.ts';

export const EXCHANGE_COMMANDS: Command[] = [
  {
    name: 'import',
    args: 'PATH',
    summary: 'Bring in a board from Backlog.md, beads or Agent Board',
    details:
      'It creates a board here if there is none, and never changes the source. Run again, it adds only what is new.',
    flags: {
      from: {
        value: 'FORMAT',
        choices: IMPORT_FORMATS,
        help: 'The format, if PATH does not tell it',
      },
      'dry-run': { help: 'Report what would happen, and write nothing' },
    },
    examples: ['agboard import backlog', 'agboard import .beads/issues.jsonl --dry-run'],
    output: '{imported, skipped, warnings}',
    load: () => import('../import.ts'),
  },
  {
    name: 'export',
    summary: 'Print a status report in Markdown, for a pull request or a wiki',
    details: 'It has the progress by epic, open questions, work in progress, and what finished lately.',
    flags: { done: { value: 'COUNT', help: 'How many finished tasks to list (default 10)' } },
    examples: ['agboard export', 'agboard export --done 25'],
    output: '{fetchedAt, project, counts, epics, questions, submitted, doing, finished, unreadable, markdown}',
    load: () => import('../export.ts'),
  },
  {
    name: 'stats',
    summary: 'Show counts, tasks finished per week, cycle time and waits for answers',
    flags: { weeks: { value: 'COUNT', help: 'How many weeks the chart covers (default 8)' } },
    examples: ['agboard stats', 'agboard stats --weeks 26'],
    output: '{counts, finishedPerWeek, cycleTime, leadTime, answerWait, oldestQuestionSeconds, problems}',
    load: () => import('../stats.ts'),
  },
];

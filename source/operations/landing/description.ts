// The words of a pull request. Nothing from a task may mention a person or close an issue, except its own.
import { fullName, type Repository } from '../../github/repository.ts';
import { conditionText, isLandingCondition, type Task } from '../../model/task.ts';
import type { CheckResult } from '../../model/team/work.ts';
import { inertForCommit } from '../../text/commit-text.ts';
import { escapeMarkdown, onOneLine } from '../../text/escape.ts';
import { shorten } from '../../text/length.ts';

const [BEGIN, END] = ['<!-- agboard:begin -->', '<!-- agboard:end -->'];
/** GitHub takes 65,536 characters, and a person may add some. */
const LIST_LENGTH = 25_000;
const LINE_LENGTH = 1000;

const inert = (text: string): string => escapeMarkdown(inertForCommit(shorten(onOneLine(text), LINE_LENGTH)));

function closingLine({ source }: Task, repository: Repository): string {
  const [, name, number] = (source?.tool === 'github' && /^([\w-]+\/[\w.-]+)#(\d+)$/.exec(source.id)) || [];
  if (!name) return '';
  return `Closes ${name.toLowerCase() === fullName(repository).toLowerCase() ? '' : name}#${number}`;
}

/** A check's output stays on the machine, since it may hold secrets. */
export function describeWork(task: Task, checks: CheckResult[], repository: Repository): string {
  const list = (heading: string, lines: string[]): string =>
    lines.length > 0 ? `## ${heading}\n\n${shorten(lines.join('\n'), LIST_LENGTH)}` : '';
  const conditions = task.acceptance.filter((each) => !isLandingCondition(each));
  const parts = [
    closingLine(task, repository),
    list(
      'Conditions',
      conditions.map((each) => `- [${each.done ? 'x' : ' '}] ${inert(conditionText(each))}`),
    ),
    list(
      'Checks',
      checks.map(({ command, seconds }) => `- ${inert(command)}: passed in ${seconds} s`),
    ) || 'No check was run.',
    `From task ${task.id} on the project's agboard.`,
  ];
  return [BEGIN, ...parts.filter(Boolean), END].join('\n\n');
}

/** What a person has written around the description stays. */
export function withDescription(body: string, description: string): string {
  const [start, end] = [body.indexOf(BEGIN), body.lastIndexOf(END)];
  if (start < 0 || end < start) return `${body}\n\n${description}`.trim();
  return body.slice(0, start) + description + body.slice(end + END.length);
}

import { type Problem, placeOf } from '../../model/board.ts';
import { safeLine } from '../../text/escape.ts';
import { plural } from '../../text/numbers.ts';
import { paint } from './style.ts';

export function problemCounts(problems: Problem[]): string {
  const errors = problems.filter(({ severity }) => severity === 'error').length;
  return `${plural(errors, 'error')}, ${plural(problems.length - errors, 'warning')}`;
}

export function problemLines(problems: Problem[]): string {
  return problems
    .map((problem) => {
      const { severity, reason } = problem;
      const place = safeLine(placeOf(problem));
      return `${paint('bold', place)}: ${paint(severity === 'error' ? 'red' : 'yellow', severity)}: ${safeLine(reason)}`;
    })
    .join('\n');
}

/** Under a list: the errors in full, since they may be tasks that it lacks, and a count of the rest. */
export function problemFooter(problems: Problem[]): string {
  if (problems.length === 0) return '';
  const errors = problemLines(problems.filter(({ severity }) => severity === 'error'));
  return `${errors && `${errors}\n`}${problemCounts(problems)}. \`agboard doctor\` lists them.`;
}

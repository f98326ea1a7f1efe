// What is said about a task's work on its branch: on its card, in Detail, in the Inbox and above its diff.

import type { TaskSummary } from '../../model/summary.ts';
import { closingSummary } from '../../model/task.ts';
import { addUsage, describeUsage } from '../../model/team/usage.ts';
import type { TaskView } from '../../model/views.ts';
import { type Concern, reasonForConcerns } from '../../model/work/concerns.ts';
import { concernsOn, describeAbove, listTasks, tasksAbove, tasksBelow } from '../../model/work/stage.ts';
import { followsDependencies, setbackOf, submittedNow } from '../../model/work/state.ts';
import type { Verdict } from '../../model/work/verdict.ts';
import type { ChangedFile } from '../../operations/workspace/diff.ts';
import { shorten } from '../../text/length.ts';
import { plural } from '../../text/numbers.ts';
import { agentOn, overlapsWith, type Team } from '../state/team.ts';
import {
  bold,
  firstFitting,
  gap,
  join,
  type Line,
  lineWidth,
  muted,
  type Span,
  type Style,
  span,
  spread,
} from '../text/line.ts';
import { hang, limitLines, paragraph, wrap } from '../text/wrap.ts';
import { type Moment, quiet } from './badges.ts';
import { verdictBadge, verdictLines } from './verdict.ts';

type Counted = { added: number | null; removed: number | null };

const NOTE_LINES = 4;
const OUTPUT_LINES = 6;
const STATUS_MARKS = {
  added: bold('A', 'good'),
  modified: bold('M', 'attention'),
  deleted: bold('D', 'danger'),
  renamed: bold('R', 'accent'),
};

export function countsLine(files: Counted[]): Line {
  const [added = 0, removed = 0] = (['added', 'removed'] as const).map((key) =>
    files.reduce((sum, file) => sum + (file[key] ?? 0), 0),
  );
  return join(
    [added > 0 ? [span(`+${added}`, 'good')] : [], removed > 0 ? [span(`−${removed}`, 'danger')] : []],
    gap(1),
  );
}

/** The folder gives way first, since the name tells more. */
export function pathLine(path: string, width: number, style: Style = {}): Line {
  const folders = path.split('/');
  const name = span(folders.pop() ?? '', style);
  const wordings = [0, ...folders.map((_, index) => index + 1)].map((dropped) => [
    muted([...(dropped > 0 ? ['…'] : []), ...folders.slice(dropped), ''].join('/')),
    name,
  ]);
  return firstFitting([...wordings, [name]], width);
}

export function fileLine(
  file: Counted & Pick<ChangedFile, 'path' | 'status'>,
  width: number,
  mark: Span = STATUS_MARKS[file.status],
): Line {
  const counts = countsLine([file]);
  return spread([mark, gap(1), ...pathLine(file.path, width - lineWidth(counts) - 3)], counts, width);
}

/** Only a verdict on the work as it is now counts. */
function verdictNow(task: Pick<TaskView, 'id' | 'submittedAt'>, { records, changes }: Team): Verdict | null {
  const record = records.get(task.id);
  const submitted = record && submittedNow(record.state, task);
  return (changes.get(task.id)?.changedSince !== submitted?.submission.id && submitted?.verdict) || null;
}

export function workBadges(task: TaskSummary, { team, board }: Moment): Line[] {
  const { id } = task;
  const record = team.records.get(id);
  const setback = record && setbackOf(record);
  const others = overlapsWith(id, { team, board }).map(({ taskId }) => taskId);
  const verdict = verdictNow(task, team);
  return [
    setback ? [span(setback.kind === 'check_failed' ? '✗ check' : `✗ ${setback.kind}`, 'danger')] : [],
    concernsOn(task, team).length > 0 ? [span('! concern', 'danger')] : [],
    verdict ? verdictBadge(verdict) : [],
    countsLine(team.changes.get(id)?.files ?? []),
    others.length > 0 ? [span(`overlaps ${others.join(', ')}`, 'attention')] : [],
  ];
}

/** The end of what a command or an agent printed. */
export function outputLines(text: string, width: number, count = OUTPUT_LINES): Line[] {
  const lines = paragraph(text.trimEnd().slice(-count * 200), width - 2, 'muted').slice(-count);
  return text.trim() ? lines.map((line) => [span('│ ', 'faint'), ...line]) : [];
}

const marked = (mark: Span, text: Line, width: number): Line[] => hang([mark, gap(1)], wrap(text, width - 2));

function checkResultLines(task: TaskView, team: Team, width: number): Line[] {
  const record = team.records.get(task.id);
  if (!record) return [];
  const setback = setbackOf(record);
  const { submission, candidate: checked } = submittedNow(record.state, task) ?? {};
  if (agentOn(team, task.id)?.phase === 'checking')
    return marked(span('◌', 'attention'), [span('The check is running.')], width);
  if (setback)
    return [
      ...marked(span('✗', 'danger'), [span(setback.summary, 'danger')], width),
      ...outputLines(setback.detail, width),
    ];
  if (!task.submittedAt || !checked)
    return marked(muted('○'), [muted('Not checked yet. Landing runs any check first.')], width);
  if (team.changes.get(task.id)?.changedSince === submission?.id && checked.checks.length > 0)
    return marked(
      span('○', 'attention'),
      [span('Changed since the check passed. Landing runs it again.', 'attention')],
      width,
    );
  if (checked.checks.length === 0) {
    const text = checked.commit === checked.parent ? 'Nothing changed, so the check did not run.' : 'No check is set.';
    return marked(muted('○'), [muted(text)], width);
  }
  const flaky = checked.isFlaky
    ? marked(bold('!', 'attention'), [span('Flaky: it failed once, and passed when run again.', 'attention')], width)
    : [];
  const passes = checked.checks.flatMap(({ command, seconds }) =>
    marked(
      span('✓', 'good'),
      [span(command, 'code'), muted(` passed in ${Math.max(1, Math.round(seconds))} s`)],
      width,
    ),
  );
  return [...passes, ...flaky];
}

/** How the check and a model's review went, and the pull request that the work then went into. */
export function checkLines(task: TaskView, team: Team, width: number, verdict = verdictNow(task, team)): Line[] {
  const address = task.pullRequest ? marked(span('◆', 'attention'), [span(task.pullRequest, 'code')], width) : [];
  return [...checkResultLines(task, team, width), ...(verdict ? verdictLines(verdict, width) : []), ...address];
}

function overlapLines(id: number, { team, board }: Pick<Moment, 'team' | 'board'>, width: number): Line[] {
  return overlapsWith(id, { team, board }).flatMap(({ taskId, paths }) => {
    const title = shorten(board.tasks.get(taskId)?.title ?? '', 30);
    const text = `Task ${taskId}, ${title}, also changes ${paths.slice(0, 5).join(', ')}${paths.length > 5 ? ` and ${paths.length - 5} more` : ''}`;
    return limitLines(marked(bold('!', 'attention'), [span(text, 'attention')], width), 2, width);
  });
}

/** The other unlanded work that this is built on, that is built on it, or that changes the same files. */
export function neighbourLines(id: number, moment: Pick<Moment, 'team' | 'board'>, width: number): Line[] {
  const { team, board } = moment;
  const task = followsDependencies(team.records.get(id)) && board.open.get(id);
  const below = task ? tasksBelow(task, board).filter((each) => team.settling.get(each) !== 'landing') : [];
  const built = [below.length > 0 && `It lands after ${listTasks(below)}.`, describeAbove(tasksAbove(id, board, team))];
  const text = built.filter(Boolean).join(' ');
  return [...(text ? marked(span('◇', 'accent'), [span(text)], width) : []), ...overlapLines(id, moment, width)];
}

/** The branch or the landed commit, the tries and the cost. */
export function workFacts({ branch, landed, runs }: TaskView): Line[] {
  const reviews = runs.filter(({ role }) => role === 'review').length;
  const tries = runs.length - reviews;
  return [
    quiet(tries > 0 ? `${tries} ${tries === 1 ? 'try' : 'tries'}` : ''),
    quiet(reviews > 0 ? plural(reviews, 'reviewer run') : ''),
    quiet(describeUsage(addUsage(runs))),
    quiet(branch ?? (landed ? `landed on ${landed.into} as ${landed.commit.slice(0, 7)}` : '')),
  ];
}

function quotedLines(text: string | undefined, width: number, count: number): Line[] {
  const lines = text ? limitLines(paragraph(text, width - 2, { italic: true }), count, width - 2) : [];
  return lines.map((line) => [muted('▎ '), ...line]);
}

/** The agent's summary or latest note, which helps to judge submitted work or a silent claim. */
export function lastNote(task: TaskView, width: number, count = NOTE_LINES): Line[] {
  return quotedLines(closingSummary(task)?.reason, width, count);
}

export function concernLines({ path, line, text }: Concern, width: number): Line[] {
  const place = path === null ? [] : [span(`${path}${line === null ? '' : `:${line}`} `, 'code')];
  return marked(bold('!', 'danger'), [...place, span(text, 'danger')], width);
}

/** The agent's answer to the concerns, unless that is its summary, which follows anyway. */
export function reasonLines(task: TaskView, width: number): Line[] {
  const reason = reasonForConcerns(task);
  return quotedLines(reason && `Its reason: ${reason}`, width, NOTE_LINES);
}

// What a runner's events and its report look like.

import { tell, warn } from '../../cli/output.ts';
import { addUsage, usageFigures } from '../../model/team/usage.ts';
import { describePause, NO_CHECK } from '../../model/team/work.ts';
import { formatSpan } from '../../model/time.ts';
import { namedConcerns } from '../../model/work/concerns.ts';
import type { Outcome, RunEvent, RunReport, TryReport } from '../../runner/options.ts';
import { safeLine, safeText } from '../../text/escape.ts';
import { plural } from '../../text/numbers.ts';
import { requestLine } from '../display/status.ts';
import { paint, sections } from '../display/style.ts';

const OUTCOME_TEXTS: Record<Standing['outcome'], string> = {
  done: 'is done',
  submitted: 'waits for review',
  pending: 'waits for your answer',
  answered: 'has your reply already',
  withdrawn: 'was taken from agents',
  failed: 'is unfinished',
  asked: 'waits for your decision',
  concern: 'goes back to its agent',
  check_failed: 'failed its check',
  conflict: 'has a conflict',
  review_failed: 'goes back to its agent',
  limited: 'waits for its client',
  unreadable: "can't be read",
  interrupted: 'was interrupted',
  reopened: 'was reopened',
};

function finishText({ taskId, outcome, cause, landed, pullRequest, isHeldUp, concerns }: TryReport): string {
  if (pullRequest) return `Task ${taskId} waits in the pull request ${pullRequest}`;
  if (landed) return `Task ${taskId} has landed as ${landed.slice(0, 7)}.`;
  const doubts = concerns ? `, with ${namedConcerns(concerns)}` : '';
  return `Task ${taskId} ${isHeldUp ? 'is submitted' : OUTCOME_TEXTS[outcome]}${doubts}.${cause ? ` ${cause}` : ''}`;
}

const LAST_LINES = 8;

export function printEvent(event: RunEvent): void {
  if (event.kind === 'ready')
    tell(
      `Working through the board as ${event.name}${event.into ? `, for the branch ${event.into}` : ''}. Ctrl-C stops.`,
    );
  if (event.kind === 'ready' && event.isUnchecked) tell(NO_CHECK);
  if (event.kind === 'start') tell(`Task ${event.taskId} starts: ${event.title}`);
  if (event.kind === 'finish') tell(finishText(event));
  if (event.kind === 'waiting') tell(event.message);
  if (event.kind === 'warning') warn(event.message);
  if (event.kind === 'permission') {
    const { taskId, request } = event;
    tell(`Task ${taskId} asks for ${requestLine(request)}`);
    tell(`Settle it with \`agboard allow ${taskId} --request ${request.id}\`, or \`agboard deny ${taskId}\`.`);
  }
  if (event.kind === 'pause') {
    const span = formatSpan(Date.parse(event.until) - Date.now() + 2000);
    tell(`${describePause(event)}, and is paused for ${span}.${event.output ? ' Its last output:' : ''}`);
    if (event.output)
      console.error('%s', safeText(event.output).split('\n').slice(-LAST_LINES).join('\n').replace(/^/gm, '  '));
  }
}

const STOP_TEXTS: Record<RunReport['stoppedBy'], string> = {
  once: 'Stopped',
  idle_timeout: 'No task became ready in time. Stopped',
  signal: 'Interrupted',
  failures: "Agents can't work just now. Stopped",
  task: 'Agents have no more to do on the task. Stopped',
  stop: 'Stopped on request',
  target_red: "The target fails its check without any task's work. Stopped",
  budget: 'The budget is spent. Stopped',
};

const heading = ({ stoppedBy }: RunReport, runs: TryReport[]): string =>
  `${STOP_TEXTS[stoppedBy]} after ${plural(runs.length, 'agent run')}.`;

export function reportText(report: RunReport): string {
  const lines = report.tries.map(
    ({ taskId, title, outcome }) => `  ${outcome.padEnd(11)}  #${taskId} ${safeLine(title)}`,
  );
  return [heading(report, report.tries), ...lines].join('\n');
}

type Standing = Omit<TryReport, 'outcome'> & { outcome: Outcome | 'reopened' };

/** While the team went on, the person may have landed, sent back, discarded or reverted the work. */
async function afterDecisions(root: string, tried: TryReport): Promise<Standing> {
  const { showTask } = await import('../../operations/reading/show.ts');
  const task = await showTask(root, tried.taskId).catch(() => undefined);
  if (task?.taskStatus === 'done')
    return tried.outcome === 'done' ? tried : { ...tried, outcome: 'done', landed: task.landed?.commit };
  const isReopened = task && !task.submittedAt && ['done', 'submitted'].includes(tried.outcome);
  return isReopened ? { ...tried, outcome: 'reopened' } : tried;
}

/** Each task as it stands at the end: what landed, what waits for the person, and what it all cost. */
export async function teamReportText(root: string, report: RunReport): Promise<string> {
  const latest: Standing[] = [];
  for (const each of new Map(report.tries.map((each) => [each.taskId, each])).values())
    latest.push(await afterDecisions(root, each));
  const landed = latest.filter(({ outcome }) => outcome === 'done');
  const waiting = latest.filter(({ taskId, outcome }) => outcome !== 'done' && report.waiting.includes(taskId));
  const rest = latest.filter((each) => !landed.includes(each) && !waiting.includes(each));
  const costOf = (tries: TryReport[]): string =>
    usageFigures(addUsage(tries.flatMap(({ usage }) => usage ?? [])))
      .filter(Boolean)
      .join(' · ');
  const notesOf = (note: string, id: number): string =>
    [note, costOf(report.tries.filter(({ taskId }) => taskId === id))].filter(Boolean).join(' · ');
  const group = (name: string, tries: Standing[], note: (each: Standing) => string): string | false =>
    tries.length > 0 &&
    [
      paint('bold', name),
      ...tries.map(
        (each) => `  #${each.taskId} ${safeLine(each.title)}  ${paint('dim', notesOf(note(each), each.taskId))}`,
      ),
    ].join('\n');
  const cost = costOf(report.tries);
  return sections(
    // A landing of earlier work is a try with no agent, and so with no usage.
    heading(
      report,
      report.tries.filter(({ usage }) => usage),
    ),
    group('Landed', landed, (each) => each.landed?.slice(0, 7) ?? 'no file changed'),
    group('Waiting for you', waiting, ({ taskId, outcome, pullRequest, concerns, isHeldUp }) =>
      outcome === 'submitted' && !isHeldUp
        ? safeLine(
            pullRequest ??
              `${concerns ? `${namedConcerns(concerns)} · ` : ''}agboard diff ${taskId}, agboard land ${taskId}`,
          )
        : `agboard show ${taskId}`,
    ),
    group('Unfinished', rest, ({ outcome, taskId }) =>
      outcome === 'failed' ? `agboard logs ${taskId}` : OUTCOME_TEXTS[outcome],
    ),
    cost && `Cost: ${cost}`,
  );
}

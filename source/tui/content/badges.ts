// The small marks that tell a task's state. Each has a symbol or a word, so that none rests on colour.
import { concerns } from '../../model/people.ts';
import { blockedBy, isSilent, silentSince } from '../../model/readiness.ts';
import { isOpen, type TaskSummary } from '../../model/summary.ts';
import { formatSpan } from '../../model/time.ts';
import type { Counts } from '../../model/views.ts';
import { type Stage, stageOf } from '../../model/work/stage.ts';
import { nextReadyId } from '../state/lists.ts';
import type { State } from '../state/state.ts';
import { agentOn } from '../state/team.ts';
import { bold, type Line, muted, type Span, span } from '../text/line.ts';

export type Moment = Pick<State, 'board' | 'now' | 'me' | 'team'>;

export function age(time: string | null, now: number): string {
  if (!time) return '';
  const elapsed = now - Date.parse(time);
  return elapsed < 60_000 ? 'now' : formatSpan(elapsed);
}

export function ago(time: string | null, now: number): string {
  const text = age(time, now);
  return text === 'now' ? 'just now' : text && `${text} ago`;
}

export const quiet = (text: string): Line => (text ? [muted(text)] : []);

const STAGE_BADGES: Partial<Record<Stage, Span>> = {
  question: span('▲ question', 'attention'),
  permission: span('▲ permission', 'attention'),
  interrupted: bold('! interrupted', 'danger'),
  checking: span('◌ checking', 'accent'),
  landing: span('◌ landing', 'accent'),
  blocked: bold('! can’t land', 'danger'),
  unchecked: span('◆ to review', 'attention'),
  review: span('◆ to review', 'attention'),
  queued: span('◆ to land', 'attention'),
  offered: span('◆ pull request', 'attention'),
  draft: span('draft', { color: 'muted', italic: true }),
};

export function stateBadge(task: TaskSummary, { board, now, team }: Moment): Line {
  if (!isOpen(task)) return [];
  const stage = stageOf(task, board, team);
  const [agent, settling] = [agentOn(team, task.id), team.settling.get(task.id)];
  if (settling) return [span(`◌ ${settling}`, 'accent')];
  if (stage === 'preparing' || (stage === 'checking' && agent?.phase === 'reviewing'))
    return [span(`◌ ${agent?.phase}`, 'accent')];
  if (stage === 'submitted') return [agent ? span('◌ finishing', 'accent') : span('◆ to review', 'attention')];
  if (stage === 'held') return [muted(`◇ after ${blockedBy(task, board).join(', ')}`)];
  if (stage !== 'interrupted' && stage !== 'permission' && isSilent(task, now))
    return [bold(`! silent ${age(silentSince(task, now), now)}`.trim(), 'danger')];
  const badge = STAGE_BADGES[stage];
  if (badge) return [badge];
  if (stage === 'working') return [span(`● ${task.claimedBy ?? 'running'}`, 'good')];
  if (stage === 'waiting') return [muted(`waits for ${blockedBy(task, board).join(', ')}`)];
  if (task.claimedBy) return [muted(`○ ${task.claimedBy}`)];
  return task.id === nextReadyId(board) ? [span('next', 'accent')] : [];
}

/** Another person's task names them. `you` marks work for the reader to do, not an agent's task that they own. */
export function ownerBadge(task: TaskSummary, { me }: Moment): Line {
  if (!concerns(task, me)) return [muted(`@${task.owner}`)];
  return task.assignee === 'human' ? [span('you', isOpen(task) ? 'code' : 'muted')] : [];
}

export function conditionsBadge({ acceptance: { done, total }, acceptanceError }: TaskSummary): Line {
  if (acceptanceError) return [span('✗ conditions', 'danger')];
  if (total === 0) return [];
  return done === total ? [span('✓ ', 'good'), muted(`${done}/${total}`)] : [muted(`${done}/${total}`)];
}

export function laneMark(task: TaskSummary): Span {
  if (task.archivedAt) return muted('-');
  if (task.taskStatus === 'done') return span('✓', 'good');
  return task.taskStatus === 'doing' ? span('◐', 'accent') : muted('○');
}

export function progressBar({ todo, doing, done }: Counts, width: number, color = 'muted'): Line {
  const total = todo + doing + done;
  const filled = total === 0 ? 0 : Math.floor((done / total) * width);
  return [span('━'.repeat(filled), { color }), span('─'.repeat(width - filled), 'faint')];
}

export const progressText = ({ todo, doing, done }: Counts): string => `${done}/${todo + doing + done}`;

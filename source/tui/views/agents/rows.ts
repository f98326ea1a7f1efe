// One line for each agent, pause and task in the Agents view.
import { findClient } from '../../../clients/index.ts';
import { isOpen, type TaskSummary } from '../../../model/summary.ts';
import { describeUsage } from '../../../model/team/usage.ts';
import { type AgentRow, type Pause, type Phase, pausedName } from '../../../model/team/work.ts';
import { formatSpan, localDay, localTime } from '../../../model/time.ts';
import { clamp } from '../../../text/numbers.ts';
import { widthOf } from '../../../text/width.ts';
import { age, stateBadge } from '../../content/badges.ts';
import type { State } from '../../state/state.ts';
import { bold, cut, gap, type Line, muted, pad, type Span, span, spread } from '../../text/line.ts';
import { type AgentItem, agentsState } from './state.ts';

/** `brief` stands in for `doing` in a narrow window. */
type Cells = {
  mark: Span;
  id: string;
  title: string;
  who: string;
  age: string;
  cost: string;
  doing: Line;
  brief?: Line;
};

const ALL_COLUMNS_FROM = 66;
/** Longer than this without a word, an agent may be stuck. */
const QUIET_MILLISECONDS = 120_000;
const PHASE_WORDS: Record<Phase, string> = {
  starting: 'starting',
  setup: 'setting up',
  working: 'working',
  checking: 'checking',
  reviewing: 'reviewing',
  landing: 'landing',
};

const PAUSE_WORDS: Record<Pause['cause'], string> = {
  failures: 'keeps failing at once',
  limit: 'usage limit',
  login: 'not logged in',
  billing: 'billing problem',
};

export function pauseText({ cause, until }: Pause, now: number): string {
  const [day, time] = localTime(until).split(' ');
  const when = day === localDay(new Date(now).toISOString()) ? time : `${day} ${time}`;
  return `paused until ${when}: ${PAUSE_WORDS[cause]}`;
}

function agentCells(agent: AgentRow, now: number): Cells {
  const { phase, permission, activity, worktree, lastOutputAt } = agent;
  const facts = {
    id: String(agent.taskId),
    title: agent.title,
    // An agent that is known only by its command goes by its runner's name.
    who: findClient(agent.client ?? '')?.name ?? agent.name.replace(/-.*/, ''),
    age: formatSpan(now - Date.parse(agent.startedAt)),
    cost: describeUsage(agent.usage).replace(' tokens', ''),
  };
  if (permission) {
    const doing = [span(`asks: ${permission.text.slice(0, 300)}`, 'attention')];
    return { ...facts, mark: bold('▲', 'attention'), doing, brief: [span('asks', 'attention')] };
  }
  if (phase !== 'working') return { ...facts, mark: span('◌', 'accent'), doing: [span(PHASE_WORDS[phase], 'accent')] };
  const quiet = now - Date.parse(lastOutputAt ?? agent.startedAt);
  const silence = worktree && quiet > QUIET_MILLISECONDS ? [span(`quiet ${formatSpan(quiet)} `, 'attention')] : [];
  const doing = [...silence, muted(withoutFolder(activity ?? PHASE_WORDS.working, worktree))];
  return { ...facts, mark: span('●', 'good'), doing, brief: silence.length > 0 ? silence : [muted(facts.age)] };
}

/** Clients name files by their whole path, of which the worktree's part says nothing. */
export function withoutFolder(text: string, worktree: string | null | undefined): string {
  return worktree ? text.replaceAll(`${worktree}/`, '') : text;
}

function standing(task: TaskSummary, state: State): [mark: Span, doing: Span] {
  if (!isOpen(task))
    return [span('✓', 'good'), muted(task.landed ? `landed ${task.landed.commit.slice(0, 7)}` : 'done')];
  if (task.isDraft) return [muted('○'), muted('stopped')];
  // A badge begins with its mark, if it has one.
  const [badge = muted('waits its turn')] = stateBadge(task, state);
  const [, mark = '○', text = ''] = /^(?:([^\p{L}]) )?(.*)$/u.exec(badge.text) ?? [];
  return [
    { ...badge, text: mark },
    { ...badge, text },
  ];
}

function cellsOf(item: AgentItem, state: State): Cells | undefined {
  if (item.kind === 'agent') return agentCells(item.agent, Math.max(state.now, agentsState.of(state).now));
  if (item.kind !== 'task') return undefined;
  const { id, title, lastRunAt, updatedAt } = item.task;
  const [mark, doing] = standing(item.task, state);
  return {
    mark,
    id: String(id),
    title,
    who: '',
    age: age(lastRunAt ?? updatedAt, state.now),
    cost: '',
    doing: [doing],
  };
}

function troubleLine(item: AgentItem, now: number): Line {
  if (item.kind !== 'pause')
    return [bold('! ', 'attention'), span(item.kind === 'notice' ? item.text : '', 'attention')];
  const tone = item.pause.cause === 'limit' ? 'attention' : 'danger';
  return [bold('! ', tone), span(`${pausedName(item.pause)} is ${pauseText(item.pause, now)}`, tone)];
}

/** Gives the function that draws one of the items, in columns that suit them all. */
export function rowDrawer(items: readonly AgentItem[], state: State, width: number): (item: AgentItem) => Line {
  const all = new Map(items.map((item) => [item, cellsOf(item, state)]));
  const widest = (key: 'id' | 'title' | 'who' | 'cost'): number =>
    [...all.values()].reduce((most, cells) => Math.max(most, widthOf(cells?.[key] ?? '')), 0);
  const [ids, whos, costs] = [widest('id'), Math.min(widest('who'), 10), widest('cost')];
  const titles = clamp(widest('title'), 8, Math.floor(width * 0.36));
  return (item) => {
    const cells = all.get(item);
    if (!cells) return troubleLine(item, state.now);
    const start = [cells.mark, muted(` ${cells.id.padStart(ids)} `)];
    const title = [span(cells.title, item.kind === 'task' && !isOpen(item.task) ? 'muted' : undefined)];
    if (width < ALL_COLUMNS_FROM) return spread([...start, ...title], cut(cells.brief ?? cells.doing, 14), width);
    return [
      ...start,
      ...pad(title, titles),
      ...(whos > 0 ? [gap(2), ...pad([span(cells.who, 'code')], whos)] : []),
      muted(cells.age.padStart(5)),
      span(costs > 0 ? cells.cost.padStart(costs + 2) : ''),
      gap(2),
      ...cells.doing,
    ];
  };
}

// An epic's tasks as the list shows them: wave by wave, and then the Done ones.
import type { Board } from '../../../model/board.ts';
import { wavesOf } from '../../../model/reports/waves.ts';
import { isOpen, type TaskSummary } from '../../../model/summary.ts';
import type { EpicItem } from '../../state/lists.ts';
import { rememberLast } from '../../state/remember.ts';
import { bold, firstFitting, type Line, muted, span } from '../../text/line.ts';

type Group = { heading: Line; tasks: TaskSummary[] };

export type MemberOrder = {
  tasks: TaskSummary[];
  /** By task. Empty if no task waits for another, so that a plain list stays plain. */
  groups: Map<number, Group>;
  longestChain: number[];
};

const CHAIN_END = 2;

export function waveHeading(index: number, count: number): Line {
  return [bold(`Wave ${index + 1}`, 'muted'), ...(count > 1 ? [muted(` · ${count} side by side`)] : [])];
}

export const memberOrder = rememberLast((item: EpicItem | undefined, board: Board): MemberOrder => {
  const members = item?.members ?? [];
  const { waves, stuck, longestChain } = wavesOf(members.filter(isOpen), board);
  if (waves.length < 2 && stuck.length === 0) return { tasks: members, groups: new Map(), longestChain: [] };
  const groups = [
    ...waves.map((tasks, index) => ({ heading: waveHeading(index, tasks.length), tasks })),
    { heading: [bold('Never ready', 'danger'), muted(' · a cycle of dependencies')], tasks: stuck },
    { heading: [bold('Done', 'muted')], tasks: members.filter((task) => !isOpen(task)) },
  ];
  return {
    tasks: groups.flatMap(({ tasks }) => tasks),
    groups: new Map(groups.flatMap((group) => group.tasks.map(({ id }) => [id, group] as const))),
    longestChain,
  };
});

function chainLine(chain: number[], width: number): Line {
  const line = (name: string, steps: Array<number | string>): Line => [muted(name), span(steps.join(' → '), 'accent')];
  const ends = [...chain.slice(0, CHAIN_END), '…', ...chain.slice(-CHAIN_END)];
  const shorter = chain.length > ends.length ? [line(`Longest chain of ${chain.length}: `, ends)] : [];
  const shortest = line(`Longest chain of ${chain.length}: `, [...chain.slice(0, 1), '…', ...chain.slice(-1)]);
  return firstFitting([line('Longest chain: ', chain), ...shorter, shortest], width);
}

/** A task stays in its wave until it has landed, so the heading says how far the team has got with it. */
function progressOf(tasks: TaskSummary[]): Line {
  const handedIn = tasks.filter(({ submittedAt }) => submittedAt).length;
  const atWork = tasks.filter(({ agentStatus }) => agentStatus === 'running').length;
  return [
    span(handedIn > 0 ? `  ◆ ${handedIn}/${tasks.length} submitted` : '', 'attention'),
    span(atWork > 0 ? `  ● ${atWork} at work` : '', 'good'),
  ];
}

/** What stands above a task: the longest chain at the very top, and its group's heading where that begins. */
export function headingsAbove(
  order: MemberOrder,
  task: TaskSummary,
  previous: TaskSummary | undefined,
  width: number,
): Line[] {
  const group = order.groups.get(task.id);
  if (!group || (previous && group === order.groups.get(previous.id))) return [];
  const hasChain = task === order.tasks[0] && order.longestChain.length > 1;
  const headings = [group.heading, group.heading.slice(0, 1)].map((name) => [...name, ...progressOf(group.tasks)]);
  return [...(hasChain ? [chainLine(order.longestChain, width)] : []), firstFitting(headings, width)];
}

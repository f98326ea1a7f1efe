// What agents' tries have used, added up.

import { append } from '../records.ts';
import type { Task } from '../task.ts';
import { compareText } from '../time.ts';
import type { Usage } from './work.ts';

/** A figure stays null only if none of them has it. */
export function addUsage(usages: Usage[]): Usage {
  const total = (key: keyof Usage): number | null =>
    usages.reduce<number | null>((sum, usage) => (usage[key] === null ? sum : (sum ?? 0) + usage[key]), null);
  const costUsd = total('costUsd');
  return {
    inputTokens: total('inputTokens'),
    outputTokens: total('outputTokens'),
    costUsd: costUsd && Number(costUsd.toFixed(6)),
  };
}

function tokensText(tokens: number): string {
  if (tokens >= 1e6) return `${(tokens / 1e6).toFixed(1)}M tokens`;
  return `${tokens >= 1000 ? `${Math.round(tokens / 1000)}k` : tokens} tokens`;
}

/** As in `$0.61` and `31k tokens`. Each is empty if it was not reported. */
export function usageFigures({ inputTokens, outputTokens, costUsd }: Usage): [dollars: string, tokens: string] {
  return [
    costUsd === null ? '' : `$${costUsd.toFixed(2)}`,
    inputTokens === null && outputTokens === null ? '' : tokensText((inputTokens ?? 0) + (outputTokens ?? 0)),
  ];
}

/** Dollars where the client reports them, else tokens, else nothing. */
export function describeUsage(usage: Usage): string {
  return usageFigures(usage).find(Boolean) ?? '';
}

export type Cost = Usage & { runs: number; seconds: number };

export type Costs = {
  total: Cost;
  /** These two have the dearest first. */
  byTask: Array<Cost & { id: number; title: string }>;
  byEpic: Array<Cost & { id: string | null }>;
  /** Oldest first. `day` is the one on which a try began, in UTC. */
  byDay: Array<Cost & { day: string }>;
};

export function costOf(runs: Task['runs']): Cost {
  return { runs: runs.length, seconds: runs.reduce((sum, { seconds }) => sum + (seconds ?? 0), 0), ...addUsage(runs) };
}

const tokensOf = ({ inputTokens, outputTokens }: Usage): number => (inputTokens ?? 0) + (outputTokens ?? 0);
const dearestFirst = (left: Cost, right: Cost): number =>
  (right.costUsd ?? 0) - (left.costUsd ?? 0) || tokensOf(right) - tokensOf(left);

export function costsOf(tasks: Task[]): Costs {
  const [epics, days] = [new Map<string | null, Task['runs']>(), new Map<string, Task['runs']>()];
  for (const { epicId, runs } of tasks) {
    for (const run of runs) {
      append(epics, epicId, run);
      append(days, run.at.slice(0, 10), run);
    }
  }
  return {
    total: costOf(tasks.flatMap(({ runs }) => runs)),
    byTask: tasks.map(({ id, title, runs }) => ({ id, title, ...costOf(runs) })).sort(dearestFirst),
    byEpic: [...epics].map(([id, runs]) => ({ id, ...costOf(runs) })).sort(dearestFirst),
    byDay: [...days]
      .map(([day, runs]) => ({ day, ...costOf(runs) }))
      .sort((left, right) => compareText(left.day, right.day)),
  };
}

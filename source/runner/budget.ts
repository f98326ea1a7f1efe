// What a run, and each task in it, may spend.
import type { RunnableClient } from '../clients/client.ts';
import { BoardError } from '../model/errors.ts';
import type { Task } from '../model/task.ts';
import { addUsage } from '../model/team/usage.ts';
import type { Usage } from '../model/team/work.ts';

export type Budgets = { usd?: number | undefined; tokens?: number | undefined; taskUsd?: number | undefined };

/** A budget that can never be reached would only seem to protect. */
export async function requireReports({ usd, tokens, taskUsd }: Budgets, client: RunnableClient | null): Promise<void> {
  const driver = await client?.loadDriver();
  const refuse = (unit: string, other: string | false | undefined): BoardError =>
    new BoardError(
      'invalid_argument',
      `${client?.title ?? 'A plain command'} reports no ${unit}, so such a budget would never stop it.`,
      `Use ${other || '--task-timeout'} instead.`,
    );
  if ((usd ?? taskUsd) !== undefined && !driver?.reportsCost)
    throw refuse('cost in dollars', driver?.reportsTokens && '--token-budget');
  if (tokens !== undefined && !driver?.reportsTokens)
    throw refuse('count of tokens', driver?.reportsCost && '--budget');
}

export class Budget {
  /** The latest figures of each try, finished or not. */
  private readonly usages = new Map<object, Usage>();

  constructor(private readonly limits: Budgets) {}

  note(attempt: object, usage: Usage): void {
    this.usages.set(attempt, usage);
  }

  get isSpent(): boolean {
    const { usd = Number.POSITIVE_INFINITY, tokens = Number.POSITIVE_INFINITY } = this.limits;
    const { costUsd, inputTokens, outputTokens } = addUsage([...this.usages.values()]);
    return (costUsd ?? 0) >= usd || (inputTokens ?? 0) + (outputTokens ?? 0) >= tokens;
  }

  /** A task's tries share its budget, across runners. Once the person has been asked what to do, it starts afresh. */
  leftFor({ runs }: Task): number | undefined {
    const { taskUsd } = this.limits;
    const counted = runs.slice(runs.findLastIndex(({ outcome }) => outcome === 'asked') + 1);
    return taskUsd && Number((taskUsd - (addUsage(counted).costUsd ?? 0)).toFixed(6));
  }
}

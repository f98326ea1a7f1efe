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

/** Dollars where the client reports them, else tokens, else nothing: `$0.61`, `31k tokens`. */
export function describeUsage({ inputTokens, outputTokens, costUsd }: Usage): string {
  if (costUsd !== null) return `$${costUsd.toFixed(2)}`;
  if (inputTokens === null && outputTokens === null) return '';
  const tokens = (inputTokens ?? 0) + (outputTokens ?? 0);
  if (tokens >= 1e6) return `${(tokens / 1e6).toFixed(1)}M tokens`;
  return `${tokens >= 1000 ? `${Math.round(tokens / 1000)}k` : tokens} tokens`;
}

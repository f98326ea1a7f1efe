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

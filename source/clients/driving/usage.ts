import type { Usage } from '../../model/team/work.ts';

export const NO_USAGE: Usage = { inputTokens: null, outputTokens: null, costUsd: null };

/** What a running total has gained. A total that is below the earlier one has started again from zero. */
export function usageSince(before: Usage, total: Usage): Usage {
  const gain = (key: keyof Usage): number | null => {
    const [earlier, now] = [before[key] ?? 0, total[key]];
    // Rounded, because sums of dollars in floating point differ in their last digits.
    const gained = now === null ? null : Math.round((now - earlier) * 1e6) / 1e6;
    return gained !== null && gained < 0 ? now : gained;
  };
  return { inputTokens: gain('inputTokens'), outputTokens: gain('outputTokens'), costUsd: gain('costUsd') };
}

import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { readStats } from '../operations/exchange/reports.ts';

export async function run(call: Call): Promise<Reply> {
  const weeks = call.wholeNumber('weeks', 1, 520) ?? 8;
  const stats = await readStats(await call.root(), weeks);
  return { json: stats, text: async () => (await import('./text/stats.ts')).statsText(stats, stats.problems) };
}

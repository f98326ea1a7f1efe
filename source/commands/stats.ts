import { readStats } from '../operations/reports.ts';
import type { Call } from './shell/call.ts';
import type { Reply } from './shell/command.ts';

export async function run(call: Call): Promise<Reply> {
  const weeks = call.wholeNumber('weeks', 1, 520) ?? 8;
  const stats = await readStats(await call.root(), weeks);
  return { json: stats, text: async () => (await import('./text/stats.ts')).statsText(stats, stats.problems) };
}

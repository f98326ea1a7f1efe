import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { LIMITS } from '../model/limits.ts';
import { readStatusReport } from '../operations/exchange/reports.ts';
import { reportMarkdown } from './text/status-report.ts';

export async function run(call: Call): Promise<Reply> {
  const finishedCount = call.wholeNumber('done', 0, LIMITS.tasks) ?? 10;
  const report = await readStatusReport(await call.root(), finishedCount);
  const markdown = reportMarkdown(report);
  return { json: { ...report, markdown }, text: () => markdown };
}

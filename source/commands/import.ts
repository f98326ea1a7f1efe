import path from 'node:path';
import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { isBoardError } from '../model/errors.ts';
import { type ImportResult, importTasks } from '../operations/exchange/import.ts';
import { safeLine } from '../text/escape.ts';
import { plural } from '../text/numbers.ts';
import { paint, sections } from './text/style.ts';

const CLEAR_LINE = '\r\u001b[K';

async function existingBoard(call: Call): Promise<string | undefined> {
  try {
    return await call.root();
  } catch (error) {
    const absence = call.has('board') ? 'project_not_found' : 'folder_unbound';
    if (isBoardError(error) && error.code === absence) return undefined;
    throw error;
  }
}

function showProgress(done: number, total: number): void {
  if (process.stderr.isTTY && (done === 1 || done % 20 === 0)) {
    process.stderr.write(`${CLEAR_LINE}Importing ${done} of ${total}`);
  }
}

function reportText({ report, formatName }: ImportResult, isDryRun: boolean): string {
  const { imported, skipped, warnings } = report;
  const counts = `${plural(imported, 'task')} from ${formatName}; ${skipped} skipped, ${plural(warnings.length, 'warning')}.`;
  const next = imported > 0 ? 'Run `agboard` to open the board.' : 'Nothing was new.';
  return sections(
    warnings.map((line) => `${paint('yellow', 'warning')}: ${safeLine(line)}`).join('\n'),
    isDryRun ? `Would import ${counts} Nothing was written.` : `Imported ${counts} ${next}`,
  );
}

export async function run(call: Call): Promise<Reply> {
  const isDryRun = call.has('dry-run');
  try {
    const result = await importTasks({
      root: await existingBoard(call),
      newBoard: { folder: call.newBoardFolder, isExact: call.has('board') },
      path: path.resolve(call.cwd, call.arg(0)),
      from: call.value('from'),
      isDryRun,
      onProgress: showProgress,
    });
    return { json: result.report, text: () => reportText(result, isDryRun) };
  } finally {
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  }
}

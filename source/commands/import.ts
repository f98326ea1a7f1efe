import path from 'node:path';
import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import type { ImportReport } from '../import/plan/import-plan.ts';
import { readSource } from '../import/read-source.ts';
import { isBoardError } from '../model/errors.ts';
import { initBoard, rememberBoard } from '../operations/boards/boards.ts';
import { previewImport, writeImport } from '../operations/exchange/import.ts';
import { registerMergeDriver } from '../operations/versioning/driver-config.ts';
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

function reportText({ imported, skipped, warnings }: ImportReport, from: string, isDryRun: boolean): string {
  const counts = `${plural(imported, 'task')} from ${from}; ${skipped} skipped, ${plural(warnings.length, 'warning')}.`;
  const next = imported > 0 ? 'Run `agboard` to open the board.' : 'Nothing was new.';
  return sections(
    warnings.map((line) => `${paint('yellow', 'warning')}: ${safeLine(line)}`).join('\n'),
    isDryRun ? `Would import ${counts} Nothing was written.` : `Imported ${counts} ${next}`,
  );
}

export async function run(call: Call): Promise<Reply> {
  const isDryRun = call.has('dry-run');
  const existing = await existingBoard(call);
  const { plan, formatName } = readSource(path.resolve(call.cwd, call.arg(0)), call.value('from'));
  const reply = (report: ImportReport): Reply => ({
    json: report,
    text: () => reportText(report, formatName, isDryRun),
  });
  if (isDryRun) return reply(await previewImport(existing, plan));

  const root = existing ?? (await initBoard(call.newBoardFolder, plan.project.name, call.has('board'))).root;
  if (!existing) await registerMergeDriver(root);
  rememberBoard(root);
  try {
    return reply(await writeImport(root, plan, showProgress));
  } finally {
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  }
}

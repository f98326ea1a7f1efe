import path from 'node:path';
import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { isBoardError } from '../../model/errors.ts';
import type { ImportResult } from '../../operations/exchange/import.ts';
import { IMPORT_FORMATS } from '../../operations/exchange/import-formats.ts';
import { safeLine } from '../../text/escape.ts';
import { plural } from '../../text/numbers.ts';
import { paint, sections } from '../display/style.ts';

export const command: Command = {
  args: 'PATH',
  summary: 'Bring in a board from Backlog.md, beads or Agent Board',
  details:
    'It creates a board here if there is none, and never changes the source. Run again, it adds only what is new.',
  flags: {
    from: {
      value: 'FORMAT',
      choices: IMPORT_FORMATS,
      help: 'The format, if PATH does not tell it',
    },
    'dry-run': { help: 'Report what would happen, and write nothing' },
  },
  examples: ['agboard import backlog', 'agboard import .beads/issues.jsonl --dry-run'],
  output: '{imported, skipped, warnings}',
  schema: ({ z, texts, count }) => z.object({ imported: count, skipped: count, warnings: texts }),
  run,
};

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

async function run(call: Call): Promise<Reply> {
  const isDryRun = call.has('dry-run');
  const { importTasks } = await import('../../operations/exchange/import.ts');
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

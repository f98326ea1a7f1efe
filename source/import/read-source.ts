// From a path to a plan.

import fs from 'node:fs';
import { FileFault } from '../format/frontmatter/fault.ts';
import { BoardError } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';
import { withCommas } from '../text/numbers.ts';
import { agentBoard } from './agent-board/index.ts';
import { backlogMd } from './backlog-md/index.ts';
import { beads } from './beads.ts';
import type { ImportPlan } from './plan/import-plan.ts';
import { planImport } from './plan/index.ts';
import type { Format, Source } from './source.ts';

const FORMATS = [backlogMd, beads, agentBoard];

function recognise(path: string, tool: string | undefined): { format: Format; found: string } {
  const formats = FORMATS.filter((format) => (tool ?? format.tool) === format.tool);
  if (formats.length === 0) {
    const reason = `Use one of ${FORMATS.map((format) => format.tool).join(', ')}.`;
    throw new BoardError('invalid_argument', `"${tool}" is no format that can be imported.`, reason);
  }
  const expected = `Give ${formats.map((format) => format.expects).join(', or ')}.`;
  if (!fs.existsSync(path)) throw new BoardError('invalid_argument', `There is nothing at ${path}.`, expected);
  // The user chose PATH, so it alone may be a link.
  const stats = fs.statSync(path);
  if (!stats.isFile() && !stats.isDirectory()) {
    throw new BoardError('invalid_argument', `${path} is no regular file or folder.`, expected);
  }
  const [match, rival] = formats.flatMap((format) => {
    const found = format.find(fs.realpathSync(path), tool !== undefined);
    return found === undefined ? [] : [{ format, found }];
  });
  if (!match) throw new BoardError('invalid_argument', `${path} holds no board to import.`, expected);
  if (!rival) return match;
  const message = `${path} holds both a ${match.format.name} and a ${rival.format.name} board.`;
  throw new BoardError('invalid_argument', message, `Choose with --from ${match.format.tool} or ${rival.format.tool}.`);
}

export function readSource(path: string, tool?: string): { plan: ImportPlan; formatName: string } {
  const { format, found } = recognise(path, tool);
  let source: Source;
  try {
    source = format.read(found);
  } catch (error) {
    if (!(error instanceof FileFault)) throw error;
    throw new BoardError('file_invalid', `${found}: ${error.message}`, 'Mend it and try again. Nothing was imported.');
  }
  if (source.tasks.length > LIMITS.tasks) {
    const reason = 'Split the source, and import each part into a board of its own.';
    throw new BoardError(
      'invalid_value',
      `The source has more tasks than the limit of ${withCommas(LIMITS.tasks)}.`,
      reason,
    );
  }
  return { plan: planImport(source, format), formatName: format.name };
}

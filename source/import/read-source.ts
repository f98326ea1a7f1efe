// From a path to a plan.

import fs from 'node:fs';
import { FileFault } from '../format/frontmatter/fault.ts';
import { BoardError } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';
import { withCommas } from '../text/numbers.ts';
import { FORMATS } from './formats/index.ts';
import type { ImportPlan } from './plan/import-plan.ts';
import { planImport } from './plan/index.ts';
import type { NamedFormat, Source } from './source.ts';

async function loadFormats(chosen: string | undefined): Promise<NamedFormat[]> {
  const entries = Object.entries(FORMATS).filter(([tool]) => (chosen ?? tool) === tool);
  if (entries.length === 0) {
    const reason = `Use one of ${Object.keys(FORMATS).join(', ')}.`;
    throw new BoardError('invalid_argument', `"${chosen}" is no format that can be imported.`, reason);
  }
  return Promise.all(entries.map(async ([tool, load]) => ({ ...(await load()).format, tool })));
}

async function recognise(path: string, tool: string | undefined): Promise<{ format: NamedFormat; found: string }> {
  const formats = await loadFormats(tool);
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

export async function readSource(path: string, tool?: string): Promise<{ plan: ImportPlan; formatName: string }> {
  const { format, found } = await recognise(path, tool);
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

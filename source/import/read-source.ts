// From what the user named to a plan: picks the format, reads with it, and turns its faults into errors.
import fs from 'node:fs';
import path from 'node:path';
import { FileFault } from '../format/frontmatter/fault.ts';
import { BoardError } from '../model/errors.ts';
import { inMebibytes, LIMITS } from '../model/limits.ts';
import { withCommas } from '../text/numbers.ts';
import { FORMATS } from './formats/index.ts';
import type { ImportPlan } from './plan/import-plan.ts';
import { planImport } from './plan/index.ts';
import { decodeSource } from './reading/source-files.ts';
import { loadFormats, recognise } from './recognise.ts';
import { emptySource, isOpenTask, type Origin, PLAN_BYTES, type RemoteRequest, type Source } from './source.ts';

/** A `path` of `-` stands for `stdin`. */
export type SourceRequest = RemoteRequest & {
  from?: string | undefined;
  stdin?: AsyncIterable<Buffer>;
  /** The folder of the board's project, whether or not it has a board yet. */
  project: string;
  asDrafts?: boolean;
};

type Reading = { format: Origin; source: Source };

async function naming<T>(file: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof FileFault)) throw error;
    const place = error.line ? `${file}:${error.line}` : file;
    throw new BoardError('file_invalid', `${place}: ${error.message}`, 'Mend it and try again. Nothing was imported.');
  }
}

async function readAll(stdin: SourceRequest['stdin']): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stdin ?? []) {
    size += chunk.length;
    if (size > PLAN_BYTES) throw new FileFault(`It is larger than the limit of ${inMebibytes(PLAN_BYTES)}.`, null);
    chunks.push(chunk);
  }
  return decodeSource(Buffer.concat(chunks));
}

async function readPiped({ from = 'markdown', stdin }: SourceRequest): Promise<Reading> {
  const [format] = await loadFormats(from);
  const read = format?.readPiped;
  if (!read)
    throw new BoardError('invalid_argument', 'Only a plan can be read from stdin.', `Give ${format?.expects}.`);
  return { format, source: await naming('stdin', async () => read(await readAll(stdin))) };
}

/** A project may hold a plan for each of its features. */
function joinSources(first: Source, others: Source[]): Source {
  const all = [first, ...others];
  return {
    ...first,
    tasks: all.flatMap(({ tasks }) => tasks),
    epics: all.flatMap(({ epics }) => epics),
    skipped: all.reduce((sum, { skipped }) => sum + skipped, 0),
    warnings: all.flatMap(({ warnings }) => warnings),
  };
}

async function readPath(start: string, { from, project }: SourceRequest): Promise<Reading> {
  const { format, found } = await naming(start, () => recognise(start, from));
  const [file, ...more] = found;
  const read = (each: string): Promise<Source> => naming(each, () => format.read(each, project));
  const warnings = format.leftOut?.(fs.realpathSync(start), found) ?? [];
  const leftOut = { ...emptySource(), skipped: warnings.length, warnings };
  return { format, source: joinSources(await read(file), [...(await Promise.all(more.map(read))), leftOut]) };
}

async function read(request: SourceRequest): Promise<Reading> {
  const { from = '', path: typed, cwd, labels = [] } = request;
  const chosen = Object.hasOwn(FORMATS, from) ? (await FORMATS[from]?.())?.format : undefined;
  if (chosen && 'fetch' in chosen) return { format: { ...chosen, tool: from }, source: await chosen.fetch(request) };
  if (labels.length > 0)
    throw new BoardError('invalid_argument', '--label picks among issues.', 'Use it with --from github.');
  if (typed === undefined) {
    throw new BoardError(
      'invalid_argument',
      'PATH is missing.',
      'Name what to import, as in `agboard import TODO.md`.',
    );
  }
  return typed === '-' ? readPiped(request) : readPath(path.resolve(cwd, typed), request);
}

export async function readSource(request: SourceRequest): Promise<{ plan: ImportPlan; formatName: string }> {
  const { format, source } = await read(request);
  if (source.tasks.length > LIMITS.tasks) {
    const message = `The source has more tasks than the limit of ${withCommas(LIMITS.tasks)}.`;
    const reason = `Split it before ${source.tasks[LIMITS.tasks]?.place}, and import each part into a board of its own.`;
    throw new BoardError('invalid_value', message, reason);
  }
  if (request.asDrafts) for (const task of source.tasks.filter(isOpenTask)) task.fields.isDraft = true;
  return { plan: planImport(source, format), formatName: format.name };
}

// Finding and reading the one file that a plan is. A format gives only its places and its parser.
import fs from 'node:fs';
import path from 'node:path';
import { FileFault } from '../../format/frontmatter/fault.ts';
import { checkoutOf } from '../../git/checkout.ts';
import { inMebibytes, LIMITS } from '../../model/limits.ts';
import { decodeSource, entryAt, readSourceBytes, SourceFolder } from '../reading/source-files.ts';
import { type Format, PLAN_BYTES, type Source, type SourceTask } from '../source.ts';
import { notUnderstood, skippedAt, type Warning } from '../warnings.ts';

export type PlanFile = {
  /** Its path in its repository. It begins each task's `source.id`. */
  id: string;
  /** For the report. */
  name: string;
  text: string;
  /** Where it lies. A plan from stdin has none. */
  folder: SourceFolder | undefined;
};

type PlanReader = Required<Pick<Format, 'name' | 'expects' | 'tasksAre'>> & {
  /** The files in a folder that may be such a plan. */
  candidatesIn: (folder: SourceFolder) => string[];
  /** Whether a file looks like this format, when the user has named none. */
  isLikely: (file: string, text: () => string) => boolean;
  parse: (file: PlanFile) => Source;
};

/** Leaves room for the keys and the history that a task's file has beside its text. */
const TASK_TEXT_BYTES = LIMITS.fileBytes / 2;

/** A plan with a task missing would run in the wrong order, so a task that is too large refuses the whole plan. */
export function refuseOversized({ fields, body }: SourceTask, line: number | null): void {
  if (Buffer.byteLength(JSON.stringify(fields) + body) <= TASK_TEXT_BYTES) return;
  const limit = inMebibytes(TASK_TEXT_BYTES);
  throw new FileFault(`This task is larger than the limit of ${limit}. Move its text into a file of its own.`, line);
}

const textOf = (file: string): string => decodeSource(readSourceBytes(file, PLAN_BYTES));

/** Outside a repository, a plan goes by its path from the board's project. */
function openPlan(file: string, project: string): PlanFile {
  const top = checkoutOf(path.dirname(file))?.top ?? (entryAt(project) ? fs.realpathSync(project) : project);
  const id = path.relative(top, file).split(path.sep).join('/');
  return { id, name: id, text: textOf(file), folder: new SourceFolder(path.dirname(file), []) };
}

/** Two piped plans may both have a `T001`, so the first heading stands in for the path. */
function pipedPlan(text: string): PlanFile {
  const heading = /^# +(.{1,100})/m.exec(text)?.[1]?.trim();
  return { id: heading ? `stdin/${heading}` : 'stdin', name: 'stdin', text, folder: undefined };
}

export function planFormat({ name, expects, tasksAre, candidatesIn, isLikely, parse }: PlanReader): Format {
  function read(file: PlanFile): Source {
    const source = parse(file);
    if (source.tasks.length > 0) return { ...source, ordersEpics: true };
    const reason = `It was read as ${name}, whose tasks are ${tasksAre}. --from names another format.`;
    throw notUnderstood('invalid_value', `${file.name} holds no task to import.`, reason);
  }

  /** A broken plan counts, so that reading it says what is wrong. */
  function holdsTasks(file: string, isChosen: boolean): boolean {
    try {
      return (
        (isChosen || isLikely(file, () => textOf(file))) && parse(openPlan(file, path.dirname(file))).tasks.length > 0
      );
    } catch (error) {
      if (error instanceof FileFault) return true;
      throw error;
    }
  }

  function find(start: string, isChosen: boolean): string[] {
    if (!entryAt(start)?.isDirectory()) return isChosen || holdsTasks(start, false) ? [start] : [];
    return candidatesIn(new SourceFolder(start, []))
      .map((file) => path.join(start, file))
      .filter((file) => entryAt(file)?.isFile() && holdsTasks(file, isChosen));
  }

  function leftOut(start: string, found: string[]): Warning[] {
    if (!entryAt(start)?.isDirectory()) return [];
    const [taken, homes] = [new Set(found), new Set(found.map((file) => path.resolve(file, '../..')))];
    return candidatesIn(new SourceFolder(start, [])).flatMap((candidate) => {
      const [file, place] = [path.join(start, candidate), path.posix.normalize(candidate)];
      const stats = entryAt(file);
      if (taken.has(file)) return [];
      if (stats?.isFile()) return skippedAt(place, `No task was found in it. ${name}'s tasks are ${tasksAre}.`);
      if (stats) return skippedAt(place, 'It is a link, or no regular file.');
      const isFeature = homes.has(path.resolve(file, '../..')) && entryAt(path.dirname(file))?.isDirectory();
      return isFeature ? skippedAt(path.posix.dirname(place), `It has no ${path.basename(file)}.`) : [];
    });
  }

  return {
    name,
    expects,
    isPlan: true,
    tasksAre,
    find,
    leftOut,
    read: (file, project) => read(openPlan(file, project)),
    readPiped: (text) => read(pipedPlan(text)),
  };
}

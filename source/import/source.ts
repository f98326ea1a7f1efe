// The shape that every format's reader gives.
import type { EpicFields } from '../model/epic.ts';
import type { TaskFields } from '../model/task.ts';
import type { Asset, ImportPlan } from './plan/import-plan.ts';

/** A field with no counterpart here. It is listed at the end of the body. */
export type Detail = [name: string, value: unknown];

export type SourceTask = {
  id: string;
  /** Its file or line, for the report. */
  place: string;
  /** Texts may have any length here. Planning moves what is past a field's limit into the body. */
  fields: Partial<TaskFields> & { title: string };
  body: string;
  updatedAt: string | null;
  /** Sorts it within its epic: lower first, number by number. */
  rank: number[];
  /** IDs as the source spells them. */
  dependsOn: string[];
  parent?: string | undefined;
  /** The source calls it an epic, so it becomes one even with no children. */
  isParent?: boolean;
  epic?: SourceEpic | undefined;
  assets?: Asset[];
  details: Detail[];
  warnings: string[];
};

export type SourceEpic = Partial<Pick<EpicFields, 'color' | 'createdAt'>> & {
  id?: string | undefined;
  name: string;
  body: string;
  details: Detail[];
};

export type Source = {
  project: ImportPlan['project'];
  /** In the order in which they should get their IDs. */
  tasks: SourceTask[];
  epics: SourceEpic[];
  /** One spelling for all the ways of naming a task. */
  normalizeId?: (id: string) => string;
  /** How many rows or files could not be read as tasks. */
  skipped: number;
  warnings: string[];
};

export type Format = {
  name: string;
  /** What PATH should be. */
  expects: string;
  /** The file or folder to read, if PATH holds this format. `isChosen` means that the user said so. */
  find: (path: string, isChosen: boolean) => string | undefined;
  read: (found: string) => Source;
};

/** A format with its name in `--from`. */
export type NamedFormat = Format & { tool: string };

export function emptySource(): Source {
  return { project: {}, tasks: [], epics: [], skipped: 0, warnings: [] };
}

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
  /** At any length. What is past a limit moves to the body later. */
  fields: Partial<TaskFields> & { title: string };
  body: string;
  updatedAt: string | null;
  /** Sorts it within its epic: lower first, number by number. */
  rank: number[];
  /** IDs as the source spells them. */
  dependsOn: string[];
  parent?: string | undefined;
  /** It makes an epic even with no children. */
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
  /** How many of its tasks are not among `tasks`. */
  skipped: number;
  warnings: string[];
};

export type Format = {
  /** As in `--from` and in a task's `source.tool`. */
  tool: string;
  name: string;
  /** What PATH should be. */
  expects: string;
  /** The file or folder to read, if PATH holds this format. `isChosen` means that the user said so. */
  find: (path: string, isChosen: boolean) => string | undefined;
  read: (found: string) => Source;
};

export function emptySource(): Source {
  return { project: {}, tasks: [], epics: [], skipped: 0, warnings: [] };
}

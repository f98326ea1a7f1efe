// The shape that every format's reader gives.

import type { EpicFields } from '../model/board.ts';
import type { TaskFields } from '../model/task.ts';
import type { Asset, ImportPlan } from './plan/import-plan.ts';
import type { Warning } from './warnings.ts';

export const PLAN_BYTES = 16 * 2 ** 20;
/** An epic's plan is a copy of a text that stays elsewhere, so it may be cut at this length. */
export const EPIC_PLAN_LENGTH = 100_000;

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
  /** Tasks that it waits for though the source doesn't say so. Any that would close a cycle is dropped in silence. */
  after?: SourceTask[];
  parent?: string | undefined;
  /** The source calls it an epic, so it becomes one even with no children. */
  isParent?: boolean;
  epic?: SourceEpic | undefined;
  assets?: Asset[];
  /** A status that was not understood, which made it a draft. */
  unknownStatus?: string | undefined;
  details: Detail[];
  warnings: Warning[];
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
  /** `epics` is in the order of work. */
  ordersEpics?: boolean;
  /** For a source whose priority, the first number of `rank`, holds across epics: names an epic for that priority. */
  priorityName?: (priority: number) => string;
  /** One spelling for all the ways of naming a task. */
  normalizeId?: (id: string) => string;
  /** How many rows or files could not be read as tasks. */
  skipped: number;
  warnings: Warning[];
};

export type Format = {
  name: string;
  /** What PATH should be. */
  expects: string;
  /** A written plan, and not another tool's board. */
  isPlan?: boolean;
  /** What a plan's tasks look like, for telling the user what was looked for. */
  tasksAre?: string;
  /** The files or folders of this format at PATH. `isChosen` means that the user named the format. */
  find: (path: string, isChosen: boolean) => string[];
  /** A warning for each feature in the folder `path` that is not among those `found`. */
  leftOut?: (path: string, found: string[]) => Warning[];
  /** `project` is the folder of the board's project. */
  read: (found: string, project: string) => Source;
  readPiped?: (text: string) => Source;
};

export type RemoteRequest = {
  /** As the user typed it. */
  path: string | undefined;
  cwd: string;
  /** Only what has all of these is wanted. */
  labels?: string[];
  onRateLimit?: (seconds: number) => void;
};

/** A service, which is asked only when `--from` names it. */
export type RemoteFormat = { name: string; fetch: (request: RemoteRequest) => Promise<Source> };

/** What a task says about where it came from. */
export type Origin = { tool: string; name: string };

/** A format with its name in `--from`. */
export type NamedFormat = Format & { tool: string };

export function emptySource(): Source {
  return { project: {}, tasks: [], epics: [], skipped: 0, warnings: [] };
}

export function isOpenTask({ fields }: SourceTask): boolean {
  return fields.taskStatus !== 'done' && !fields.archivedAt;
}

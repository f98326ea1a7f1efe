// What an import means to write, before any task has its ID.

import type { Epic, Project } from '../../model/board.ts';
import type { Task } from '../../model/task.ts';
import type { Warning } from '../warnings.ts';

export type Asset = { name: string; read: () => Buffer };

export type PlannedTask = {
  /** Complete but for its epic and dependencies. Its `id` is the one it would like to keep, or 0. */
  task: Task;
  /** Its file or line in the source, for the report. */
  place: string;
  dependsOn: PlannedTask[];
  assets: Asset[];
  warnings: Warning[];
};

export type PlannedEpic = {
  /** Its `id` gets a number appended if the board has such an epic already. */
  epic: Epic;
  /** In the order of work. */
  members: PlannedTask[];
  /** The member that stays last. */
  parent?: PlannedTask | undefined;
};

export type ImportPlan = {
  tool: string;
  /** A source with an `id` passes it and its task IDs on to an empty board. */
  project: Partial<Project> & { nextTaskId?: number };
  /** Each comes after those it depends on, so that its file is whole when it first appears. */
  tasks: PlannedTask[];
  epics: PlannedEpic[];
  /** `epics` is in the order of work. */
  ordersEpics: boolean;
  /** The tasks with no epic, in the order of work. */
  unassigned: PlannedTask[];
  skipped: number;
  warnings: Warning[];
};

export type ImportReport = { imported: number; skipped: number; warnings: Warning[] };

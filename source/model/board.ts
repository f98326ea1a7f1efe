import { BoardError } from './errors.ts';
import { LIMITS } from './limits.ts';
import type { TaskSummary, TextMarks } from './summary.ts';

export const FORMAT_VERSION = 1;

export type Project = { id: string; name: string; createdAt: string | null };

/** The frontmatter of BOARD.md. */
export type BoardSettings = Project & {
  formatVersion: number;
  worktrees: 'shared' | 'separate';
  epicOrder: string[];
  priority: number[];
  nextTaskId: number | null;
  /** Shell commands, which run only once a person has approved them. */
  check: string | null;
  setup: string | null;
  /** The default for new tasks. */
  review: boolean;
};

/** Every key at its default, in the order that the file is written in. The first three have none. */
export const BOARD_DEFAULTS: BoardSettings = {
  formatVersion: 0,
  id: '',
  name: '',
  createdAt: null,
  worktrees: 'shared',
  epicOrder: [],
  priority: [],
  nextTaskId: null,
  check: null,
  setup: null,
  review: false,
};

export type Problem = {
  /** Relative to the board's folder. */
  file: string;
  line: number | null;
  field: string | null;
  severity: 'error' | 'warning';
  reason: string;
};

export function warning(file: string, reason: string): Problem {
  return { file, line: null, field: null, severity: 'warning', reason };
}

/** A whole board at one moment, without bodies and histories. */
export type Board = {
  /** The absolute path of the board's folder. */
  root: string;
  settings: BoardSettings;
  version: string;
  /** In the order of work. */
  epics: Map<string, EpicSummary>;
  /** By ID, archived ones included. A task whose epic doesn't exist has none here. */
  tasks: Map<number, TaskSummary>;
  /** Those in Todo and Doing that are not archived, by ID. Far cheaper to get than `tasks`. */
  open: Map<number, TaskSummary>;
  /** Done or archived tasks that still have a branch, as after an edit by hand. */
  unlanded: Set<number>;
  /** Tasks whose file can't be read, and why. Their IDs stay taken. */
  unreadable: Map<number, Problem>;
  problems: Problem[];
  /** The hash of the task's file, as it was when the board was read. */
  hashOf: (id: number) => string;
};

/** The board's name in a project's folder. A file of this name points to a board elsewhere. */
export const BOARD_FOLDER = '.agboard';

/** Where a synced board is versioned. It shares no history with the code. */
export const BOARD_BRANCH = 'agboard/board';

/** Paths inside the board's folder, with `/` on every system. */
export const BOARD_FILE = 'BOARD.md';
export const taskFile = (id: number): string => `tasks/${id}/TASK.md`;
export const epicFile = (id: string): string => `epics/${id}/EPIC.md`;

export function projectOf({ id, name, createdAt }: BoardSettings): Project {
  return { id, name, createdAt };
}

/** Undefined while the plan's file is broken. */
export function textMarksOf({ epics }: Board, { textMark, epicId }: TaskSummary): TextMarks | undefined {
  const plan = epicId === null ? 0 : epics.get(epicId)?.planMark;
  return textMark === null || plan === undefined ? undefined : { task: textMark, plan };
}

export function cursorOf(board: Board): string {
  return `f1:${board.settings.id}:${board.version}`;
}

export function parseCursor(cursor: string): { projectId: string; version: string } | undefined {
  const [, projectId, version] = /^f1:([0-9a-f]{32}):([0-9a-f]+)$/.exec(cursor) ?? [];
  return projectId && version ? { projectId, version } : undefined;
}

/** As in `tasks/12/TASK.md:3`. */
export function placeOf({ file, line }: Problem): string {
  return line ? `${file}:${line}` : file;
}

export function describeProblem(problem: Problem): string {
  return `${placeOf(problem)}: ${problem.reason}`;
}

export function refuseLaterFormat({ formatVersion }: BoardSettings): void {
  if (formatVersion <= FORMAT_VERSION) return;
  const message = `The board has format ${formatVersion}, and this agboard reads up to ${FORMAT_VERSION}.`;
  throw new BoardError('format_unsupported', message, 'Upgrade agboard. Nothing was written.');
}

/** What the next ID counts on from: that ID, or 0 if it is too near the end of the range. */
export const countedId = (id: number): number => (id <= LIMITS.countedTaskId ? id : 0);

/** The frontmatter of an EPIC.md. */
export type EpicFields = { name: string; color: string; createdAt: string | null; priority: number[] };

/** `planMark` changes with its plan. The index has it, unless the file is broken. */
export type EpicSummary = EpicFields & { id: string; priorityError: boolean; planMark?: number };
export type Epic = EpicSummary & { body: string };

const PALETTE = ['#3B82F6', '#10A37F', '#D97706', '#A855F7', '#E11D74', '#0891B2', '#65A30D', '#EA580C'] as const;

function defaultColor(id: string): string {
  const hash = [...id].reduce((sum, character) => (sum * 31 + character.charCodeAt(0)) % 65_521, 0);
  return PALETTE[hash % PALETTE.length] ?? PALETTE[0];
}

/** Every key at its default, in the order that files are written in. */
export function epicDefaults(id: string): EpicFields {
  return { name: id, color: defaultColor(id), createdAt: null, priority: [] };
}

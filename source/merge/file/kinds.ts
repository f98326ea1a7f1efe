// What a merge needs to know of each of the board's three kinds of file.

import type { MarkdownFile } from '../../format/frontmatter/document.ts';
import { FileFault } from '../../format/frontmatter/fault.ts';
import { joinFile, withFrontmatter } from '../../format/frontmatter/split.ts';
import { readEpic, readSettings, readTask } from '../../format/read.ts';
import { renderEpic, renderSettings, renderTask } from '../../format/render.ts';
import {
  BOARD_DEFAULTS,
  BOARD_FILE,
  type BoardSettings,
  type Epic,
  epicDefaults,
  refuseLaterFormat,
} from '../../model/board.ts';
import { TASK_FIELDS } from '../../model/fields.ts';
import type { Key, Shape } from '../../model/shapes.ts';
import { TASK_DEFAULTS, type Task } from '../../model/task.ts';
import { formatTime } from '../../model/time.ts';
import { historyEnd, isClaimedByBoth, mergeTask, recordMerge } from '../keys/task.ts';
import { earlierTime, type Merged, mergeKeys, mergeOrder, type Sides, valuesAt } from '../keys/values.ts';

function mergeShared(sides: Sides<Epic | BoardSettings>, notes: string[]): Pick<Epic, 'createdAt' | 'priority'> {
  return {
    createdAt: earlierTime(valuesAt(sides, 'createdAt')),
    priority: mergeOrder('priority', valuesAt(sides, 'priority'), notes),
  };
}

function mergeEpic(sides: Sides<Epic>): Merged<Epic> {
  const notes: string[] = [];
  const value = { ...sides.winner, ...mergeKeys(sides, ['name', 'color'], notes), ...mergeShared(sides, notes) };
  return { value, notes };
}

function mergeSettings(sides: Sides<BoardSettings>): Merged<BoardSettings> {
  const notes: string[] = [];
  const value = {
    ...sides.winner,
    ...mergeKeys(sides, ['id', 'name', 'worktrees', 'check', 'setup', 'review'], notes),
    ...mergeShared(sides, notes),
    epicOrder: mergeOrder('epicOrder', valuesAt(sides, 'epicOrder'), notes),
    nextTaskId: Math.max(sides.winner.nextTaskId ?? 0, sides.loser.nextTaskId ?? 0) || null,
  };
  return { value, notes };
}

/** The keys that agboard knows in a map, or in each map of a list. `identity` lists ways to match items. */
export type KnownKeys = { keys: string[]; inner?: Record<string, KnownKeys>; identity?: string[][] };

export type Kind<T> = {
  known: KnownKeys;
  /** Stands in for the base of a file that both sides added. */
  blank: T;
  /** Throws unless the whole file is understood. */
  read: (file: MarkdownFile) => T;
  /** When that version was last written. The later of two versions is the merge's winner. */
  lastChange: (value: T) => string;
  /** Whether the remote's version wins a sync whatever the clocks say, as when both sides claimed the task. */
  isRemoteFirst: (base: T, ours: T, theirs: T) => boolean;
  merge: (sides: Sides<T>) => Merged<T>;
  render: (value: T, file: MarkdownFile) => string;
  record: (notes: string[], file: MarkdownFile) => string;
};

/** Undefined for a shape with no map in it. */
function keysIn(shape: Shape): KnownKeys | undefined {
  if (typeof shape === 'string') return undefined;
  if ('keys' in shape) return knownKeys(shape.keys);
  const ofItem = keysIn(shape.list);
  return ofItem && { ...ofItem, identity: shape.identity };
}

function knownKeys(keys: Record<string, Key>): KnownKeys {
  const inner = Object.entries(keys).map(([name, { shape }]) => [name, keysIn(shape)]);
  return { keys: Object.keys(keys), inner: Object.fromEntries(inner) };
}

function readWholeTask(file: MarkdownFile): Task {
  const { task } = readTask(0, file);
  if (task.acceptanceError) throw new FileFault("The conditions can't be read.");
  return task;
}

function refuseBadPriority({ faults }: MarkdownFile): void {
  if (faults.some(({ field }) => field === 'priority')) throw new FileFault("The priority can't be read.");
}

function recordAsComments(notes: string[], file: MarkdownFile): string {
  const parts = withFrontmatter(file.parts);
  return joinFile({ ...parts, yaml: parts.yaml + notes.map((note) => `# Merged. ${note}${parts.eol}`).join('') });
}

const TASK_KIND: Kind<Task> = {
  known: knownKeys(TASK_FIELDS),
  blank: { ...TASK_DEFAULTS, id: 0, body: '', acceptanceError: false },
  read: readWholeTask,
  lastChange: historyEnd,
  isRemoteFirst: isClaimedByBoth,
  merge: mergeTask,
  render: (task, file) => renderTask({ ...task, body: file.body }, file),
  record: (notes, file) => renderTask(recordMerge(readWholeTask(file), notes, formatTime()), file),
};

const SETTINGS_KIND: Kind<BoardSettings> = {
  known: { keys: Object.keys(BOARD_DEFAULTS) },
  blank: BOARD_DEFAULTS,
  read(file) {
    const settings = readSettings(file);
    refuseLaterFormat(settings);
    refuseBadPriority(file);
    return settings;
  },
  lastChange: () => '',
  isRemoteFirst: () => true,
  merge: mergeSettings,
  render: renderSettings,
  record: recordAsComments,
};

function epicKind(id: string): Kind<Epic> {
  return {
    known: { keys: Object.keys(epicDefaults(id)) },
    blank: { id, ...epicDefaults(id), priorityError: false, body: '' },
    read(file) {
      const { epic } = readEpic(id, file);
      refuseBadPriority(file);
      return epic;
    },
    lastChange: () => '',
    isRemoteFirst: () => true,
    merge: mergeEpic,
    render: (epic, file) => renderEpic({ ...epic, body: file.body }, file),
    record: recordAsComments,
  };
}

export const isTaskFile = (file: string): boolean => /(^|\/)tasks\/\d+\/TASK\.md$/.test(file);

/** Undefined for any other file. `file` may have the board's own folder before it. */
export function withKindOf<Result>(file: string, use: <T>(kind: Kind<T>) => Result): Result | undefined {
  if (isTaskFile(file)) return use(TASK_KIND);
  const epicId = /(?:^|\/)epics\/([^/]+)\/EPIC\.md$/.exec(file)?.[1];
  if (epicId) return use(epicKind(epicId));
  return `/${file}`.endsWith(`/${BOARD_FILE}`) ? use(SETTINGS_KIND) : undefined;
}

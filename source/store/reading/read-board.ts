import path from 'node:path';
import {
  type Board,
  type BoardSettings,
  countedId,
  type EpicSummary,
  epicDefaults,
  type Problem,
  refuseLaterFormat,
} from '../../model/board.ts';
import { listedFirst } from '../../model/order.ts';
import { hasMessages, isOpen, type TaskSummary } from '../../model/summary.ts';
import { BoardFileError, boardGone } from '../board-errors.ts';
import { countOf, fileAt, firstTaskPosition, taskIdAt, taskPosition } from '../index/inventory.ts';
import { type ReadOptions, type Refreshed, refreshIndex } from '../index/refresh.ts';
import { digestAt, hashOfRow, type Index, isAtRest, isFaulty, mayHaveMessages, once } from '../index/rows.ts';
import { highestKeptId, keptPlaceOf } from '../kept/folder.ts';
import { highestSeenId } from '../local/local-state.ts';

/** A board as its index has it. Done and archived tasks, the version and the problems are worked out on first use. */
export class StoredBoard implements Board {
  settings: BoardSettings;
  readonly epics: Map<string, EpicSummary>;
  readonly open = new Map<number, TaskSummary>();
  readonly unlanded = new Set<number>();
  readonly unreadable = new Map<number, Problem>();
  /** `highestId` and `taskCount` include folders whose task can't be read. */
  highestId: number;
  taskCount: number;

  private readonly index: Index;
  private readonly strays: Problem[];
  private readonly fileProblems: Problem[] = [];
  /** What a transaction has written since, with undefined for a removed task. */
  private readonly written = new Map<number, TaskSummary | undefined>();
  private readonly keptPlace = once(() => keptPlaceOf(this.root));
  private allTasks: Map<number, TaskSummary> | undefined;
  private allProblems: Problem[] | undefined;

  constructor(
    readonly root: string,
    private readonly refreshed: Refreshed,
    /** Leaves out every sound task but these and what they depend on, so that thousands need not be parsed. */
    readonly only?: ReadonlySet<number>,
  ) {
    const { index, listing } = refreshed;
    const { settings, faults: [fault] = [] } = digestAt(index, 0) ?? {};
    if (!settings) throw fault ? new BoardFileError(root, fault) : boardGone(root);
    refuseLaterFormat(settings);
    this.settings = settings;
    this.index = index;
    this.strays = listing.strays;
    // A link or a `12.md` in a folder's place keeps that ID taken too.
    this.highestId = index.taskFolders.strays.reduce(
      (highest, { file }) => Math.max(highest, countedId(Number(/^tasks\/(\d{1,15})(\.md)?$/.exec(file)?.[1] ?? 0))),
      index.taskFolders.ids.findLast(countedId) ?? 0,
    );
    this.taskCount = index.taskFolders.ids.length;

    const epics = index.epicIds.flatMap((id, at) => {
      const digest = digestAt(index, at + 1);
      // A broken epic keeps its tasks together.
      return digest ? (digest.epic ?? { id, ...epicDefaults(id), priorityError: true }) : [];
    });
    this.epics = new Map(listedFirst(epics, settings.epicOrder).map((epic) => [epic.id, epic]));
    const rows = index.rows() ?? [];
    const wanted =
      only &&
      new Set(
        [...only].flatMap((id) => [id, ...(this.taskOf(id)?.dependsOn ?? [])]).map((id) => taskPosition(index, id)),
      );
    for (let position = 0; position < rows.length; position++) {
      const row = rows[position] ?? '';
      if (wanted ? isFaulty(row) || wanted.has(position) : !isAtRest(row)) this.readRow(position);
    }
  }

  get version(): string {
    return this.index.version();
  }

  /** Where this board's versions, claims and highest ID are kept from git's reach. Undefined if they need not be. */
  get keptFolder(): string | undefined {
    const place = this.keptPlace();
    return place && path.join(place, this.settings.id);
  }

  get problems(): Problem[] {
    this.allProblems ??= this.fileProblems.concat(this.strays, this.index.referenceProblems());
    return this.allProblems;
  }

  get tasks(): Map<number, TaskSummary> {
    if (this.allTasks) return this.allTasks;
    this.allTasks = new Map();
    for (let position = firstTaskPosition(this.index); position < countOf(this.index); position++) {
      const task = digestAt(this.index, position)?.task;
      if (task) this.allTasks.set(task.id, this.placed(task));
    }
    for (const [id, task] of this.written) this.noteTask(id, task);
    return this.allTasks;
  }

  /** Of every task folder, whether or not it holds a readable task. */
  get taskIds(): readonly number[] {
    return this.index.taskFolders.ids;
  }

  /** Needs no hashing: an unchanged index reuses the earlier one's `version` function, so those are compared. */
  isSameAs(earlier: StoredBoard): boolean {
    return (
      this.index.version === earlier.index.version && JSON.stringify(this.strays) === JSON.stringify(earlier.strays)
    );
  }

  /** The same moment, with no task left out. */
  whole(): StoredBoard {
    return this.only ? new StoredBoard(this.root, this.refreshed) : this;
  }

  /** One task as it was read, without the cost of `tasks`. */
  taskOf(id: number): TaskSummary | undefined {
    const task = digestAt(this.index, taskPosition(this.index, id))?.task;
    return task && this.placed(task);
  }

  /** By ID and as they were read, without the cost of `tasks`. */
  tasksWithMessages(): TaskSummary[] {
    const rows = this.index.rows() ?? [];
    if (this.only)
      return [...this.only]
        .sort((a, b) => a - b)
        .flatMap((id) => this.taskOf(id) ?? [])
        .filter(hasMessages);
    const tasks: TaskSummary[] = [];
    for (let position = firstTaskPosition(this.index); position < countOf(this.index); position++) {
      const task = mayHaveMessages(rows[position] ?? '') && digestAt(this.index, position)?.task;
      if (task && hasMessages(task)) tasks.push(this.placed(task));
    }
    return tasks;
  }

  hashOf(id: number): string {
    return hashOfRow(this.index.rows()?.[taskPosition(this.index, id)] ?? '');
  }

  /** Whether another program has given the task's file this hash since it was read. */
  isOutdatedBy(id: number, hash: string): boolean {
    return !this.written.has(id) && hash !== this.hashOf(id);
  }

  /** Keeps the board current through a transaction. Undefined stands for a removed task. */
  noteTask(id: number, summary: TaskSummary | undefined): void {
    const task = summary && this.placed(summary);
    this.written.set(id, task);
    this.unreadable.delete(id);
    if (task) this.allTasks?.set(id, task);
    else this.allTasks?.delete(id);
    if (task && isOpen(task)) this.open.set(id, task);
    else this.open.delete(id);
    if (task?.branch && !isOpen(task)) this.unlanded.add(id);
    else this.unlanded.delete(id);
  }

  private placed(task: TaskSummary): TaskSummary {
    return task.epicId === null || this.epics.has(task.epicId) ? task : { ...task, epicId: null };
  }

  private readRow(position: number): void {
    const { task, faults } = digestAt(this.index, position) ?? {};
    if (task && isOpen(task)) this.open.set(task.id, this.placed(task));
    else if (task?.branch) this.unlanded.add(task.id);
    if (!faults) return;
    const problems = faults.map((fault) => ({ file: fileAt(this.index, position), ...fault }));
    this.fileProblems.push(...problems);
    const id = taskIdAt(this.index, position);
    if (id !== undefined && !task && problems[0]) this.unreadable.set(id, problems[0]);
  }
}

export async function readBoard(root: string, options?: ReadOptions): Promise<StoredBoard> {
  return new StoredBoard(root, await refreshIndex(root, options));
}

/**
 * Only the tasks that changed after `version`, and those that `widen` adds to them. It is the whole board if anything
 * else has changed too, or if the index no longer knows.
 */
export async function readBoardSince(
  root: string,
  version: string,
  widen: (changedIds: Set<number>) => number[],
  options?: ReadOptions,
): Promise<StoredBoard> {
  const refreshed = await refreshIndex(root, options);
  const { trail } = refreshed.index;
  const start = trail.indexOf(version);
  if (start === -1) return new StoredBoard(root, refreshed);
  const changedIds = new Set(trail.slice(start).filter((step) => typeof step === 'number'));
  return new StoredBoard(root, refreshed, new Set([...changedIds, ...widen(changedIds)]));
}

/** The ID for a new task: above every task here, every ID this clone has seen, and the floor in BOARD.md. */
export function firstFreeId(board: StoredBoard): number {
  return (
    Math.max(
      board.highestId,
      highestSeenId(board.root),
      highestKeptId(board.keptFolder),
      countedId((board.settings.nextTaskId ?? 1) - 1),
    ) + 1
  );
}

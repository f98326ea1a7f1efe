import path from 'node:path';
import type { MarkdownFile } from '../../format/frontmatter/document.ts';
import { renderEpic, renderSettings, renderTask } from '../../format/render.ts';
import { BOARD_FILE, type BoardSettings, countedId, type Epic, epicFile, taskFile } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import { summarize } from '../../model/summary.ts';
import type { Task } from '../../model/task.ts';
import { withCommas } from '../../text/numbers.ts';
import { hashOf } from '../index/rebuild.ts';
import { keepHighestId } from '../kept/folder.ts';
import { keepClaim } from '../kept/writes.ts';
import { rememberId } from '../local/local-state.ts';
import { firstFreeId, readBoard, type StoredBoard } from '../reading/read-board.ts';
import { type Loaded, loadEpic, loadSettings, loadTask } from '../reading/read-items.ts';
import {
  createFile,
  isFreeName,
  LockLost,
  removeFolder,
  replaceFile,
  type Staged,
  stageCreation,
  stageReplacement,
  type Writer,
} from './atomic.ts';
import { acquireLock, type Lock } from './lock.ts';
import { writeTogether } from './together.ts';

type Change<T> = { before: T; after: T };
type MakeTask = (id: number) => Task;
/** Gives the error to throw for a task that is refused. */
type OnRefusal = (error: unknown, id: number) => unknown;

const TRIES_AGAINST_EDITORS = 20;
const TRIES_AGAINST_CLEANERS = 100;

/** The board under its lock. Each method commits its files before it returns, and keeps `board`'s tasks, epics and settings current. */
export class Transaction implements Writer {
  readonly root: string;
  /** Set by a writer that has judged `board` as a whole. A task that has changed since starts the transaction over. */
  isPinned = false;

  constructor(
    readonly board: StoredBoard,
    readonly lock: Lock,
  ) {
    this.root = board.root;
  }

  get keptFolder(): string | undefined {
    return this.board.keptFolder;
  }

  /** `change` gets the latest task, and may be called again. Returning its argument writes nothing. */
  updateTask(id: number, change: (task: Task) => Task): Change<Task> {
    const result = this.update(taskFile(id), () => this.loadTask(id), change, renderTask);
    this.noteChange(result);
    return result;
  }

  /** Like `updateTask` for each, but much quicker. If one task is refused, none is written. */
  async updateTasks(ids: number[], change: (task: Task) => Task, onRefusal: OnRefusal): Promise<Change<Task>[]> {
    const changes = new Map<number, Change<Task>>();
    const stagedIds: number[] = [];
    const prepare = (add: (staged: Staged) => void, id: number): void => {
      const { value: before, bytes, file } = this.loadTask(id);
      const after = change(before);
      changes.set(id, { before, after });
      if (after === before) return;
      add(stageReplacement(this, taskFile(id), renderTask(after, file), bytes, false));
      stagedIds.push(id);
    };
    const prepareAll = (add: (staged: Staged) => void): void => {
      for (const id of new Set(ids)) {
        try {
          prepare(add, id);
        } catch (error) {
          throw onRefusal(error, id);
        }
      }
    };
    await writeTogether(this, prepareAll, (position) => {
      // An editor has saved it meanwhile, so the change is made again, on what it saved.
      const id = stagedIds[position] ?? 0;
      changes.set(id, this.updateTask(id, change));
    });
    for (const each of changes.values()) this.noteChange(each);
    return [...changes.values()];
  }

  updateEpic(id: string, change: (epic: Epic) => Epic): Change<Epic> {
    const result = this.update(epicFile(id), () => loadEpic(this.root, id), change, renderEpic);
    this.board.epics.set(id, result.after);
    return result;
  }

  updateSettings(change: (settings: BoardSettings) => BoardSettings): Change<BoardSettings> {
    const result = this.update(BOARD_FILE, () => loadSettings(this.root), change, renderSettings);
    this.board.settings = result.after;
    return result;
  }

  /** `make` gets the next free ID. It may give the task another one that it knows to be free. */
  createTask(make: MakeTask): Task {
    return this.placeTask(make, (file, text) => createFile(this, file, text));
  }

  /**
   * `work` gets a function like `createTask`, whose tasks are all written once `work` has returned, and none if it
   * throws. If an editor takes one of their IDs meanwhile, the whole transaction starts over on what it had written.
   */
  createTasks<T>(work: (create: (make: MakeTask) => Task) => T): Promise<T> {
    const prepare = (add: (staged: Staged) => void): T =>
      work((make) =>
        this.placeTask(make, (file, text) => {
          const isFree = isFreeName(this.root, file);
          if (isFree) add(stageCreation(this, file, text, false));
          return isFree;
        }),
      );
    return writeTogether(this, prepare, () => {
      throw new LockLost();
    });
  }

  /** `put` gives false if the file's name is taken. */
  private placeTask(make: MakeTask, put: (file: string, text: string) => boolean): Task {
    if (this.board.taskCount >= LIMITS.tasks) {
      throw new BoardError(
        'invalid_value',
        `The board is at the limit of ${withCommas(LIMITS.tasks)} tasks.`,
        'Remove some, or start another board.',
      );
    }
    for (;;) {
      const id = firstFreeId(this.board);
      const task = make(id);
      const isCreated = put(taskFile(task.id), renderTask(task));
      this.board.highestId = Math.max(this.board.highestId, task.id === id ? id : countedId(task.id));
      if (isCreated) {
        this.board.noteTask(task.id, summarize(task));
        this.board.taskCount++;
        return task;
      }
      if (task.id !== id) throw new BoardError('invalid_value', `The ID ${task.id} is taken.`, 'Use a free one.');
    }
  }

  createEpic(epic: Epic): void {
    if (!createFile(this, epicFile(epic.id), renderEpic(epic) || '\n')) {
      const reason = `Choose another ID, or change this one with \`agboard epic edit ${epic.id}\`.`;
      throw new BoardError('epic_id_taken', `There is already an epic ${epic.id}.`, reason);
    }
    this.board.epics.set(epic.id, epic);
  }

  removeTask(id: number): void {
    // `nextTaskId` is raised before the folder goes, so that a crash in between can't free the ID.
    this.updateSettings((settings) =>
      (settings.nextTaskId ?? 1) > countedId(id) ? settings : { ...settings, nextTaskId: id + 1 },
    );
    removeFolder(this, path.posix.dirname(taskFile(id)), taskFile(id));
    this.board.noteTask(id, undefined);
  }

  removeEpic(id: string): void {
    removeFolder(this, path.posix.dirname(epicFile(id)), epicFile(id));
    this.board.epics.delete(id);
  }

  private loadTask(id: number): Loaded<Task> {
    const loaded = loadTask(this.root, id);
    if (this.isPinned && this.board.isOutdatedBy(id, hashOf(loaded.bytes))) throw new LockLost();
    return loaded;
  }

  private noteChange({ before, after }: Change<Task>): void {
    this.board.noteTask(after.id, summarize(after));
    if (after !== before && this.keptFolder) keepClaim(this.keptFolder, before, after);
  }

  private update<T>(
    name: string,
    load: () => Loaded<T>,
    change: (value: T) => T,
    render: (value: T, file: MarkdownFile) => string,
  ): Change<T> {
    for (let tries = 0; tries < TRIES_AGAINST_EDITORS; tries++) {
      const { value: before, bytes, file } = load();
      const after = change(before);
      if (after === before || replaceFile(this, name, render(after, file), bytes)) return { before, after };
    }
    throw new BoardError('database_busy', `Another program keeps rewriting ${name}.`, 'Try again when it has stopped.');
  }
}

/** Runs `work` under the lock. If the lock file is deleted or a pinned task changes, `work` runs again, on what it had written. */
export async function transact<T>(
  root: string,
  work: (transaction: Transaction) => T | Promise<T>,
  keepWaiting?: () => boolean,
): Promise<T> {
  for (let tries = 0; tries < TRIES_AGAINST_CLEANERS; tries++) {
    const lock = await acquireLock(root, keepWaiting);
    const keepGoing = (): boolean => {
      lock.showProgress();
      return true;
    };
    try {
      const board = await readBoard(root, { savesRarely: true, keepGoing });
      const result = await work(new Transaction(board, lock));
      rememberId(root, board.highestId);
      keepHighestId(board.keptFolder, board.highestId);
      return result;
    } catch (error) {
      if (!(error instanceof LockLost)) throw error;
    } finally {
      lock.release();
    }
  }
  throw new BoardError(
    'database_busy',
    "Another program keeps deleting the board's files.",
    'Try again when it has stopped.',
  );
}

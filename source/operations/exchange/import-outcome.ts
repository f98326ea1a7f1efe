// What writing an import and previewing it share.

import type { ImportPlan, ImportReport, PlannedTask } from '../../import/plan/import-plan.ts';
import { skippedAt, type Warning, warningAt } from '../../import/warnings.ts';
import { type Board, taskFile } from '../../model/board.ts';
import { BoardError, isBoardError } from '../../model/errors.ts';
import { firstFreeId, type StoredBoard } from '../../store/reading/read-board.ts';
import { readBrokenTaskText } from '../../store/reading/task-text.ts';

/** An imported task whose file is broken can't be matched with its source, so it would be imported a second time. */
export function refuseHiddenImports(board: Board, tool: string): void {
  const id = [...board.unreadable.keys()].find((each) =>
    readBrokenTaskText(board.root, each).includes(`tool: ${tool}`),
  );
  if (id === undefined) return;
  const reason = 'Mend it first, so that it is not imported twice: `agboard doctor` gives the line.';
  throw new BoardError('file_invalid', `${taskFile(id)} came from an import, and can't be read.`, reason);
}

/** What became of each planned task. */
export class Outcome {
  readonly created = new Set<PlannedTask>();
  readonly refused = new Set<PlannedTask>();
  readonly warnings: Warning[];

  constructor(readonly plan: ImportPlan) {
    this.warnings = [...plan.warnings];
  }

  /** A task that the board can't hold is reported. A failing disk stops the import. */
  attempt(planned: PlannedTask, create: () => void): void {
    try {
      create();
    } catch (error) {
      if (!isBoardError(error) || error.code !== 'invalid_value') throw error;
      if (!this.refused.has(planned)) this.warnings.push(skippedAt(planned.place, error.message));
      this.refused.add(planned);
      return;
    }
    // A write that lost its lock is made again, and must not warn twice.
    if (this.created.has(planned)) return;
    this.created.add(planned);
    const lost = planned.dependsOn.filter((dependency) => this.refused.has(dependency));
    const ofLost = lost.map(
      ({ task }): Warning => ({ kind: 'reference', text: `Its dependency ${task.source?.id} was skipped.` }),
    );
    for (const warning of [...planned.warnings, ...ofLost]) this.warnings.push(warningAt(planned.place, warning));
  }

  report(ids: ReadonlyMap<PlannedTask, number>, tasks: Board['tasks']): ImportReport {
    const retitled = [...ids]
      .filter(([{ task }, id]) => tasks.get(id)?.title !== task.title)
      .map(([{ place }, id]) => skippedAt(place, `It is here as task ${id}, under another title.`));
    return {
      imported: this.created.size,
      skipped: this.plan.skipped + this.plan.tasks.length - this.created.size,
      warnings: [...this.warnings, ...retitled],
    };
  }
}

/** The source's task IDs are kept on a board that has never had a task, and on one that took them over before. */
export function keepsIds(board: StoredBoard | undefined, { project }: ImportPlan): boolean {
  if (!project.id) return false;
  return !board || board.settings.id === project.id || (board.tasks.size === 0 && firstFreeId(board) === 1);
}

/** Gives a function that picks a task's ID, given the next free one. */
export function idChooser(
  { tasks, unreadable }: Pick<Board, 'tasks' | 'unreadable'>,
  isKept: boolean,
): (wish: number, next: number) => number {
  // A task may depend on an ID that doesn't exist. Skip those, or it would come to depend on an imported task.
  const named = new Set([...tasks.values()].flatMap((task) => task.dependsOn));
  return (wish, next) => {
    if (isKept && wish > 0 && !tasks.has(wish) && !unreadable.has(wish)) return wish;
    let id = next;
    while (named.has(id)) id++;
    return id;
  };
}

// Problems that no single file shows.
import { type Problem, taskFile } from '../../model/board.ts';
import { cycleClosingEdges, dependencyPath, describeCycle } from '../../model/dependencies.ts';
import type { TaskSummary } from '../../model/summary.ts';
import { countOf, firstTaskPosition, positionIn, taskPosition } from './inventory.ts';
import { digestAt, type Index } from './rows.ts';

const CYCLES_SPELLED_OUT = 10;

/** Whether the file at `position`, which is changed or new, leaves the problems as they were in `old`. */
function keepsProblems(index: Index, old: Index, position: number): boolean {
  // Tasks refer only to an epic's ID, and not at all to BOARD.md.
  if (position < firstTaskPosition(index))
    return Boolean(index.rows()?.[position] && old.rows()?.[positionIn(old, index, position)]);
  const { task, lines } = digestAt(index, position) ?? {};
  if (!task) return false;
  const problems = old.referenceProblems();
  const place = taskPosition(old, task.id);
  if (old.rows()?.[place]) {
    const { task: before, lines: linesBefore } = digestAt(old, place) ?? {};
    const isSameLines =
      String(lines) === String(linesBefore) || !problems.some(({ file }) => file === taskFile(task.id));
    return before?.epicId === task.epicId && String(before.dependsOn) === String(task.dependsOn) && isSameLines;
  }
  // If no task had a missing dependency before, none depends on this new task, so it can't close a cycle.
  const hasEpic = task.epicId === null || Boolean(old.rows()?.[old.epicIds.indexOf(task.epicId) + 1 || -1]);
  const hasDependencies = task.dependsOn.every((id) => old.rows()?.[taskPosition(old, id)]);
  return hasEpic && hasDependencies && !problems.some(({ field }) => field === 'dependsOn');
}

/** Most changes touch no reference, and then no other task need be parsed. `changed` has the positions of new rows. */
export function keepsReferenceProblems(index: Index, old: Index, changed: number[]): boolean {
  return changed.every((position) => keepsProblems(index, old, position));
}

export function findReferenceProblems(index: Index): Problem[] {
  const rows = index.rows() ?? [];
  const epicIds = new Set(index.epicIds.filter((_, at) => rows[at + 1]));
  const tasks = new Map<number, TaskSummary>();
  for (let position = firstTaskPosition(index); position < countOf(index); position++) {
    const task = digestAt(index, position)?.task;
    if (task) tasks.set(task.id, task);
  }

  const problems: Problem[] = [];
  const report = (id: number, field: 'epicId' | 'dependsOn', severity: Problem['severity'], reason: string): void => {
    const line = digestAt(index, taskPosition(index, id))?.lines?.[field === 'epicId' ? 0 : 1] ?? null;
    problems.push({ file: taskFile(id), line, field, severity, reason });
  };
  const removal = (id: number, dependency: number): string =>
    `Run \`agboard edit ${id} --remove-depends-on ${dependency}\`.`;

  tasks.forEach(({ id, epicId, dependsOn }) => {
    if (epicId !== null && !epicIds.has(epicId)) {
      report(
        id,
        'epicId',
        'warning',
        `There is no epic ${epicId}. Run \`agboard epic add ${epicId}\`, or remove the key.`,
      );
    }
    for (const dependency of dependsOn) {
      if (tasks.has(dependency) || rows[taskPosition(index, dependency)]) continue;
      report(id, 'dependsOn', 'warning', `There is no task ${dependency}. ${removal(id, dependency)}`);
    }
  });
  cycleClosingEdges(tasks).forEach(([id, dependency], count) => {
    const path = count < CYCLES_SPELLED_OUT ? dependencyPath(tasks, [dependency], id) : undefined;
    const cycle = describeCycle(path ? [id, ...path] : [id, dependency, '…', id]);
    report(id, 'dependsOn', 'error', `Dependencies form a cycle: ${cycle}. ${removal(id, dependency)}`);
  });
  return problems;
}

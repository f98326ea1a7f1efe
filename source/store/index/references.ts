// Problems that no single file shows.
import { type Problem, taskFile } from '../../model/board.ts';
import { cycleClosingEdges, dependencyPath, describeCycle } from '../../model/dependencies.ts';
import type { TaskSummary } from '../../model/summary.ts';
import { countOf, firstTaskPosition, taskPosition } from './inventory.ts';
import { digestAt, type Index } from './rows.ts';

const CYCLES_SPELLED_OUT = 10;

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

// What an import would write, worked out without the lock.

import { renderTask } from '../../format/render.ts';
import type { ImportPlan, ImportReport, PlannedTask } from '../../import/plan/import-plan.ts';
import { matchImported } from '../../import/plan/matching.ts';
import { isReady } from '../../model/readiness.ts';
import type { PreviewedTask } from '../../model/schemas/results.ts';
import { isOpen, summarize, type TaskSummary } from '../../model/summary.ts';
import { firstFreeId, readBoard } from '../../store/reading/read-board.ts';
import { idChooser, keepsIds, Outcome, refuseHiddenImports } from './import-outcome.ts';

/** `root` is undefined when there is no board yet. `tasks` are the new ones, in the order of work. */
export async function previewImport(
  root: string | undefined,
  plan: ImportPlan,
): Promise<ImportReport & { tasks: PreviewedTask[] }> {
  const stored = root === undefined ? undefined : await readBoard(root, { savesNothing: true });
  if (stored) refuseHiddenImports(stored, plan.tool);
  const board = {
    tasks: stored?.tasks ?? new Map(),
    open: new Map(stored?.open),
    unlanded: stored?.unlanded ?? new Set<number>(),
    unreadable: stored?.unreadable ?? new Map(),
  };
  const ids = matchImported(plan.tasks, board.tasks);
  const chooseId = idChooser(board, keepsIds(stored, plan));
  const outcome = new Outcome(plan);
  const added = new Map<PlannedTask, TaskSummary>();
  let next = stored ? firstFreeId(stored) : 1;
  for (const planned of plan.tasks.filter((each) => !ids.has(each))) {
    outcome.attempt(planned, () => {
      const dependsOn = planned.dependsOn.flatMap(
        (dependency) => ids.get(dependency) ?? added.get(dependency)?.id ?? [],
      );
      const task = { ...planned.task, id: chooseId(planned.task.id, next), dependsOn };
      renderTask(task);
      next = Math.max(next, task.id + 1);
      added.set(planned, summarize(task));
    });
  }
  for (const task of added.values()) if (isOpen(task)) board.open.set(task.id, task);

  const groups = [
    ...plan.epics.map(({ epic, members }) => ({ epic: epic.name, members })),
    { epic: null, members: plan.unassigned },
  ];
  const tasks = groups.flatMap(({ epic, members }) =>
    members
      .flatMap((member) => added.get(member) ?? [])
      .map((task): PreviewedTask => {
        const { id, title, taskStatus, isDraft, dependsOn, acceptance } = task;
        return {
          id,
          title,
          epic,
          taskStatus,
          isDraft,
          isArchived: task.archivedAt !== null,
          dependsOn,
          acceptance,
          isReady: isReady(task, board),
        };
      }),
  );
  return { ...outcome.report(ids, board.tasks), tasks };
}

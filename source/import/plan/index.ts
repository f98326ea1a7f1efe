import { LIMITS } from '../../model/limits.ts';
import { parseTaskId } from '../../model/requests/spelling.ts';
import { onOneLine } from '../../text/escape.ts';
import { shorten } from '../../text/length.ts';
import { unknownStatusWarnings } from '../reading/statuses.ts';
import type { Origin, Source, SourceTask } from '../source.ts';
import { fitEpic, fitTask } from './fit.ts';
import { groupTasks, parentsOf } from './groups.ts';
import { orderFamilies } from './implied-order.ts';
import type { ImportPlan, PlannedTask } from './import-plan.ts';
import { inDependencyOrder, resolver } from './references.ts';

/** Takes no account of the board, so that an import that is run again plans the same. */
export function planImport(source: Source, format: Origin): ImportPlan {
  const resolve = resolver(source);
  const parents = parentsOf(source.tasks, resolve);
  orderFamilies(parents, resolve);
  const { groups, unassigned } = groupTasks(source, parents);
  const planned = new Map<SourceTask, PlannedTask>();
  const plannedOf = (tasks: Iterable<SourceTask>): PlannedTask[] =>
    [...tasks].flatMap((each) => planned.get(each) ?? []);
  for (const [task, dependencies] of inDependencyOrder(source.tasks, resolve)) {
    planned.set(task, {
      task: fitTask(task, format, parseTaskId(task.id) ?? 0),
      place: task.place,
      dependsOn: plannedOf(dependencies),
      assets: task.assets ?? [],
      warnings: task.warnings,
    });
  }
  const { name } = source.project;
  return {
    tool: format.tool,
    project: { ...source.project, name: name && shorten(onOneLine(name), LIMITS.boardName) },
    tasks: [...planned.values()],
    epics: groups.map(({ epic, members, parent }) => ({
      epic: fitEpic(epic, format),
      members: plannedOf(members),
      parent: parent && planned.get(parent),
    })),
    ordersEpics: Boolean(source.ordersEpics || source.priorityName),
    unassigned: plannedOf(unassigned),
    skipped: source.skipped,
    warnings: [...source.warnings, ...unknownStatusWarnings(source.tasks)],
  };
}

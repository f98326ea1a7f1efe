import { LIMITS } from '../../model/limits.ts';
import { parseTaskId } from '../../model/spelling.ts';
import { onOneLine } from '../../text/escape.ts';
import { shorten } from '../../text/length.ts';
import type { NamedFormat, Source, SourceTask } from '../source.ts';
import { fitEpic, fitTask } from './fit.ts';
import { groupTasks } from './groups.ts';
import type { ImportPlan, PlannedTask } from './import-plan.ts';
import { inDependencyOrder, resolver } from './references.ts';

/** Depends on the source alone, so that an import that is run again plans the same. */
export function planImport(source: Source, format: NamedFormat): ImportPlan {
  const resolve = resolver(source);
  const { groups, unassigned } = groupTasks(source, resolve);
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
    unassigned: plannedOf(unassigned),
    skipped: source.skipped,
    warnings: source.warnings,
  };
}

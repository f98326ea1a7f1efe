// Turns the source's IDs into tasks. A reference that can't be kept becomes a warning and a line in the body.
import { append } from '../../model/append.ts';
import type { Source, SourceTask } from '../source.ts';

export type Resolve = (id: string) => SourceTask | undefined;

/** Of two tasks with one ID, a reference means the one spelled like it, and then the one not archived. */
export function resolver({ tasks, normalizeId = (id) => id }: Source): Resolve {
  const byId = new Map<string, SourceTask[]>();
  for (const task of tasks) append(byId, normalizeId(task.id), task);
  const bySpelling = new Map<string, SourceTask>();
  for (const group of byId.values()) {
    group.sort((left, right) => Number(Boolean(left.fields.archivedAt)) - Number(Boolean(right.fields.archivedAt)));
    for (const task of group) {
      const first = bySpelling.get(task.id.toLowerCase());
      if (first) task.warnings.push(`${first.place} has the same ID. Both are kept, and references go to that one.`);
      else bySpelling.set(task.id.toLowerCase(), task);
    }
  }
  return (id) => {
    const exact = bySpelling.get(id.toLowerCase());
    const [first] = byId.get(normalizeId(id)) ?? [];
    return exact && !exact.fields.archivedAt ? exact : first;
  };
}

function giveUp(task: SourceTask, id: string, why: string): void {
  task.warnings.push(`Its dependency ${id} ${why}. It is noted in the body.`);
  task.details.push(['depends on', `${id} (${why})`]);
}

/**
 * Each task with its dependencies, and after them; otherwise in the source's order.
 * One depth-first walk, without recursion, since a chain may be as long as the board.
 */
export function inDependencyOrder(tasks: SourceTask[], resolve: Resolve): Map<SourceTask, Set<SourceTask>> {
  const ordered = new Map<SourceTask, Set<SourceTask>>();
  const entered = new Set<SourceTask>();
  const path: Array<{ task: SourceTask; next: number; kept: Set<SourceTask> }> = [];
  const enter = (task: SourceTask): void => {
    if (entered.has(task)) return;
    entered.add(task);
    path.push({ task, next: 0, kept: new Set() });
  };
  for (const start of tasks) {
    enter(start);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const id = step.task.dependsOn[step.next++];
      const dependency = id === undefined ? undefined : resolve(id);
      if (id === undefined) {
        ordered.set(step.task, step.kept);
        path.pop();
      } else if (!dependency) {
        giveUp(step.task, id, 'is not in the source');
      } else if (entered.has(dependency) && !ordered.has(dependency)) {
        giveUp(step.task, id, 'would close a cycle');
      } else {
        step.kept.add(dependency);
        enter(dependency);
      }
    }
  }
  return ordered;
}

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
      if (first)
        task.warnings.push({
          kind: 'duplicate',
          text: `${first.place} has the same ID. Both are kept, and references go to that one.`,
        });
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
  task.warnings.push({ kind: 'reference', text: `Its dependency ${id} ${why}. It is noted in the body.` });
  task.details.push(['depends on', `${id} (${why})`]);
}

type Step = {
  task: SourceTask;
  /** Counts through `dependsOn`, and on through `after`. */
  next: number;
  kept: Set<SourceTask>;
  lost: Array<[id: string, why: string]>;
  /** The depth of the last step on the path that was reached by an implied dependency, or 0. */
  impliedDepth: number;
};

/**
 * Each task with its dependencies, and after them; otherwise in the source's order.
 * One depth-first walk, without recursion, since a chain may be as long as the board.
 */
export function inDependencyOrder(tasks: SourceTask[], resolve: Resolve): Map<SourceTask, Set<SourceTask>> {
  const ordered = new Map<SourceTask, Set<SourceTask>>();
  const depths = new Map<SourceTask, number>();
  const path: Step[] = [];

  function enter(task: SourceTask, impliedDepth: number): void {
    if (ordered.has(task)) return;
    depths.set(task, path.length);
    path.push({ task, next: 0, kept: new Set(), lost: [], impliedDepth });
  }

  /** Takes back the implied dependency that led to this depth. The tasks beyond it are walked again later. */
  function retreat(depth: number): void {
    const abandoned = path.splice(depth);
    for (const { task } of abandoned) depths.delete(task);
    if (abandoned[0]) path.at(-1)?.kept.delete(abandoned[0].task);
  }

  function follow(step: Step, dependency: SourceTask, statedId: string | undefined): void {
    const cycleDepth = depths.get(dependency);
    if (cycleDepth === undefined) {
      step.kept.add(dependency);
      enter(dependency, statedId === undefined ? path.length : step.impliedDepth);
    } else if (statedId !== undefined) {
      // What the source states wins over what it implies.
      if (step.impliedDepth > cycleDepth) retreat(step.impliedDepth);
      else step.lost.push([statedId, 'would close a cycle']);
    }
  }

  for (const start of tasks) {
    enter(start, 0);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const { task } = step;
      const index = step.next++;
      const id = task.dependsOn[index];
      const dependency = id === undefined ? task.after?.[index - task.dependsOn.length] : resolve(id);
      if (dependency) follow(step, dependency, id);
      else if (id !== undefined) step.lost.push([id, 'is not in the source']);
      else {
        for (const [lostId, why] of step.lost) giveUp(task, lostId, why);
        ordered.set(task, step.kept);
        depths.delete(task);
        path.pop();
      }
    }
  }
  return ordered;
}

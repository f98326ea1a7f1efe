import { append } from '../../model/records.ts';
import { isOpenTask, type Source, type SourceTask } from '../source.ts';

// Turns the source's IDs into tasks. A reference that can't be kept becomes a warning and a line in the body.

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

// Dependencies that a source doesn't state but means: between parents and children, and from one step to the next.

/** Also ends the walk where parents form a cycle. */
const MOST_ANCESTORS = 32;

/** Two wide steps in a row need width × width dependencies. Past this width, the later one starts with a single task. */
const WIDEST_STEP = 30;

export function waitFor(task: SourceTask, others: SourceTask[]): void {
  task.after ??= [];
  for (const other of others) task.after.push(other);
}

/** A task that states a dependency on a later step gets a step of its own, right after that one. */
function inStatedOrder(steps: SourceTask[][]): SourceTask[][] {
  const tasks = steps.flat();
  const byId = new Map(tasks.toReversed().map((task) => [task.id, task]));
  // Between one step's place and the next is room for every task that is moved.
  const places = new Map(steps.flatMap((step, index) => step.map((task) => [task, index * tasks.length] as const)));
  const placeOf = (task: SourceTask): number => places.get(task) ?? 0;
  const dependents = new Map<SourceTask, SourceTask[]>();
  const unplaced = new Map<SourceTask, number>();
  for (const task of tasks) {
    const dependencies = task.dependsOn.flatMap((id) => byId.get(id) ?? []);
    for (const dependency of dependencies) append(dependents, dependency, task);
    unplaced.set(task, dependencies.length);
  }
  const queue = tasks.filter((task) => unplaced.get(task) === 0);
  for (const task of queue) {
    for (const dependent of dependents.get(task) ?? []) {
      if (placeOf(task) > placeOf(dependent)) places.set(dependent, placeOf(task) + 1);
      unplaced.set(dependent, (unplaced.get(dependent) ?? 0) - 1);
      if (unplaced.get(dependent) === 0) queue.push(dependent);
    }
  }
  const byPlace = new Map<number, SourceTask[]>();
  for (const task of tasks.toSorted((left, right) => placeOf(left) - placeOf(right)))
    append(byPlace, placeOf(task), task);
  return [...byPlace.values()];
}

/** Each step's tasks go side by side, and wait for the step before. */
export function orderInSteps(steps: SourceTask[][]): void {
  let previous: SourceTask[] = [];
  let lastOpen: SourceTask[] = [];
  const take = (step: SourceTask[]): void => {
    // A finished step blocks nothing, so open work also waits for the open work before it.
    for (const task of step) waitFor(task, isOpenTask(task) ? [...previous, ...lastOpen] : previous);
    previous = step;
    if (step.some(isOpenTask)) lastOpen = step.filter(isOpenTask);
  };
  for (const step of inStatedOrder(steps)) {
    const isTooWide = Math.min(step.length, Math.max(previous.length, lastOpen.length)) > WIDEST_STEP;
    const leader = isTooWide ? (step.find(isOpenTask) ?? step[0]) : undefined;
    if (leader) take([leader]);
    take(step.filter((task) => task !== leader));
  }
}

/** An open parent waits for its open children. They wait for what it waits for, and are drafts if it is one. */
export function orderFamilies(parents: Map<SourceTask, SourceTask>, resolve: Resolve): void {
  const ancestorsOf = (task: SourceTask): SourceTask[] => {
    const found: SourceTask[] = [];
    for (let up = parents.get(task); up && found.length < MOST_ANCESTORS; up = parents.get(up)) found.push(up);
    return found;
  };
  const blockersOf = (parent: SourceTask): SourceTask[] =>
    parent.dependsOn
      .flatMap((id) => resolve(id) ?? [])
      .filter((blocker) => isOpenTask(blocker) && !ancestorsOf(blocker).includes(parent));
  const blockers = new Map([...new Set(parents.values())].map((parent) => [parent, blockersOf(parent)]));

  for (const [child, parent] of parents) {
    if (!isOpenTask(child) || !isOpenTask(parent)) continue;
    waitFor(parent, [child]);
    for (const ancestor of ancestorsOf(child).filter(isOpenTask)) {
      waitFor(child, blockers.get(ancestor) ?? []);
      if (ancestor.fields.isDraft) child.fields.isDraft = true;
    }
  }
}

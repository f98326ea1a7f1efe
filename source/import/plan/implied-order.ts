// Dependencies that a source doesn't state but means: between parents and children, and from one step to the next.
import { append } from '../../model/append.ts';
import { isOpenTask, type SourceTask } from '../source.ts';
import type { Resolve } from './references.ts';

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

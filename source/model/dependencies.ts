import { BoardError } from './errors.ts';

type Graph = ReadonlyMap<number, { dependsOn: readonly number[] }>;

/** The shortest chain of dependencies from one of `starts` to `goal`, both ends included. */
export function dependencyPath(graph: Graph, starts: readonly number[], goal: number): number[] | undefined {
  const cameFrom = new Map<number, number | undefined>(starts.map((id) => [id, undefined]));
  // A Map's iterator visits entries added meanwhile, which makes it the queue of this breadth-first search.
  for (const id of cameFrom.keys()) {
    if (id === goal) {
      const path = [];
      for (let step: number | undefined = id; step !== undefined; step = cameFrom.get(step)) path.push(step);
      return path.reverse();
    }
    for (const next of graph.get(id)?.dependsOn ?? []) {
      if (!cameFrom.has(next)) cameFrom.set(next, id);
    }
  }
  return undefined;
}

export function describeCycle(cycle: readonly (number | string)[]): string {
  return cycle.join(' → ');
}

export function refuseCycle(board: { tasks: Graph }, id: number, newDependencies: readonly number[]): void {
  const path = newDependencies.length > 0 && dependencyPath(board.tasks, newDependencies, id);
  if (!path) return;
  throw new BoardError(
    'dependency_cycle',
    `That would close a cycle: ${describeCycle([id, ...path])}.`,
    'Remove one of those dependencies first.',
  );
}

/** Edges whose removal leaves no cycle, as `[task, dependency]`. Iterative, since a chain may be as long as the board. */
export function cycleClosingEdges(graph: Graph): Array<[number, number]> {
  const edges: Array<[number, number]> = [];
  const isOnPath = new Map<number, boolean>();
  for (const [start, { dependsOn }] of graph) {
    // Every cycle has a step that doesn't lead to a lower ID, and most boards have few of those.
    if (dependsOn.every((dependency) => dependency < start) || isOnPath.has(start)) continue;
    const path = [{ id: start, next: 0 }];
    isOnPath.set(start, true);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const dependency = graph.get(step.id)?.dependsOn[step.next++];
      if (dependency === undefined) {
        isOnPath.set(step.id, false);
        path.pop();
      } else if (isOnPath.get(dependency)) {
        edges.push([step.id, dependency]);
      } else if (!isOnPath.has(dependency)) {
        isOnPath.set(dependency, true);
        path.push({ id: dependency, next: 0 });
      }
    }
  }
  return edges;
}

/**
 * How many steps of dependencies lie before each node, with every node after those it depends on. One that leads to a
 * cycle is left out. Each dependency must itself be a node.
 */
export function depthsOf(graph: ReadonlyMap<number, readonly number[]>): Map<number, number> {
  const depths = new Map<number, number>();
  const unmet = new Map<number, number>();
  const dependents = new Map([...graph.keys()].map((id): [number, number[]] => [id, []]));
  for (const [id, dependencies] of graph) {
    unmet.set(id, dependencies.length);
    if (dependencies.length === 0) depths.set(id, 0);
    for (const dependency of dependencies) dependents.get(dependency)?.push(id);
  }
  // Visited breadth first, so a node's last dependency to be met is its deepest.
  for (const [id, depth] of depths) {
    for (const dependent of dependents.get(id) ?? []) {
      const left = (unmet.get(dependent) ?? 0) - 1;
      unmet.set(dependent, left);
      if (left === 0) depths.set(dependent, depth + 1);
    }
  }
  return depths;
}

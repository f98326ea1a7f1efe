// What of an epic can run side by side, and what has to wait.
import type { Board } from '../board.ts';
import { depthsOf } from '../dependencies.ts';
import { blockedBy } from '../readiness.ts';
import type { TaskSummary } from '../summary.ts';

export type Waves = {
  /** No task waits for another of its own wave or of a later one. Each wave keeps the order of work. */
  waves: TaskSummary[][];
  /** These wait for a cycle of dependencies, so their turn never comes. */
  stuck: TaskSummary[];
  /** The IDs of the most tasks that have to follow one another, first to last. It may begin in another epic. */
  longestChain: number[];
};

/** `members` are open tasks. What they wait for counts wherever it is, and also what that waits for. */
export function wavesOf(members: TaskSummary[], board: Pick<Board, 'open' | 'unreadable' | 'unlanded'>): Waves {
  const graph = new Map(members.map((task) => [task.id, blockedBy(task, board)]));
  // A Map's iterator visits entries added meanwhile, so this follows the dependencies to their ends.
  for (const blockers of graph.values()) {
    for (const id of blockers)
      if (!graph.has(id)) graph.set(id, blockedBy(board.open.get(id) ?? { dependsOn: [] }, board));
  }
  const depths = depthsOf(graph);
  const byDepth: TaskSummary[][] = [];
  for (const task of members) {
    const depth = depths.get(task.id);
    if (depth === undefined) continue;
    byDepth[depth] ??= [];
    byDepth[depth].push(task);
  }
  const chain: number[] = [];
  for (let id = byDepth.at(-1)?.[0]?.id; id !== undefined; ) {
    chain.push(id);
    id = graph.get(id)?.find((blocker) => depths.get(blocker) === byDepth.length - 1 - chain.length);
  }
  return {
    // A depth that only other epics' tasks have leaves a hole.
    waves: byDepth.filter(Boolean),
    stuck: members.filter(({ id }) => !depths.has(id)),
    longestChain: chain.reverse(),
  };
}

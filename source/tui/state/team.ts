// What this machine knows beside the board's files. jobs/watch-team.ts keeps it up to date.

import type { Board } from '../../model/board.ts';
import type { SandboxQuestion } from '../../model/team/sandbox.ts';
import type { BoardCommand } from '../../model/team/trust.ts';
import { type AgentRow, type Overlap, overlapsOf } from '../../model/team/work.ts';
import type { RedTarget } from '../../model/work/line.ts';
import { type Local, NOTHING_LOCAL, tasksAbove, tasksBelow } from '../../model/work/stage.ts';
import { followsDependencies } from '../../model/work/state.ts';
import type { WorkChanges } from '../../operations/review/work-status.ts';
import { rememberLast } from './remember.ts';

export type Team = Local & {
  /** Those that wait for a person's approval. */
  commands: BoardCommand[];
  sandboxQuestion: SandboxQuestion | null;
  redTargets: RedTarget[];
  /** By task, for work that has not landed. They come later than the records, since git has to be asked. */
  changes: ReadonlyMap<number, WorkChanges>;
  /** The permissions that this board has answered, until their runner has heard. */
  answered: ReadonlySet<string>;
  /** The tasks that this board is landing or discarding. */
  settling: ReadonlyMap<number, 'landing' | 'discarding'>;
};

export const NO_TEAM: Team = {
  ...NOTHING_LOCAL,
  commands: [],
  sandboxQuestion: null,
  redTargets: [],
  changes: new Map(),
  answered: new Set(),
  settling: new Map(),
};

export const agentsOf = ({ runners }: Team): AgentRow[] => runners.flatMap(({ agents }) => agents);
export { agentOn } from '../../model/work/stage.ts';

const overlapsIn = rememberLast((changes: Team['changes']): Map<number, Overlap[]> => {
  const work = [...changes].map(([taskId, { files }]) => ({
    taskId,
    paths: files.flatMap(({ path, from }) => (from ? [from, path] : [path])),
  }));
  return new Map(work.map(({ taskId, paths }) => [taskId, overlapsOf(taskId, paths, work)]));
});

/** The other unlanded tasks that change the same files. Work that is built on the other has nothing to fear from that. */
export function overlapsWith(id: number, { team, board }: { team: Team; board: Board }): Overlap[] {
  const all = overlapsIn(team.changes).get(id) ?? [];
  const task = all.length > 0 ? board.open.get(id) : undefined;
  const related = task
    ? [...tasksAbove(id, board, team), ...(followsDependencies(team.records.get(id)) ? tasksBelow(task, board) : [])]
    : [];
  return all.filter(({ taskId }) => !related.includes(taskId));
}

// What this machine knows beside the board's files. jobs/watch-team.ts keeps it up to date.

import type { SandboxQuestion } from '../../model/team/sandbox.ts';
import type { BoardCommand } from '../../model/team/trust.ts';
import type { AgentRow, Overlap, RunnerStatus, WorkRecord } from '../../model/team/work.ts';
import { overlapsOf } from '../../model/team/work.ts';
import type { WorkChanges } from '../../operations/review/work-status.ts';
import { rememberLast } from './remember.ts';

export type Team = {
  runners: RunnerStatus[];
  /** Those that wait for a person's approval. */
  commands: BoardCommand[];
  sandboxQuestion: SandboxQuestion | null;
  /** These two are by task, for work that has not landed. The changes come later, since git has to be asked. */
  records: ReadonlyMap<number, WorkRecord>;
  changes: ReadonlyMap<number, WorkChanges>;
  /** The permissions that this board has answered, until their runner has heard. */
  answered: ReadonlySet<string>;
  /** The tasks that this board is landing or discarding. */
  settling: ReadonlyMap<number, 'landing' | 'discarding'>;
};

export const NO_TEAM: Team = {
  runners: [],
  commands: [],
  sandboxQuestion: null,
  records: new Map(),
  changes: new Map(),
  answered: new Set(),
  settling: new Map(),
};

export const agentsOf = ({ runners }: Team): AgentRow[] => runners.flatMap(({ agents }) => agents);
export const agentOn = (team: Team, id: number): AgentRow | undefined =>
  agentsOf(team).find(({ taskId }) => taskId === id);

const overlapsIn = rememberLast((changes: Team['changes']): Map<number, Overlap[]> => {
  const work = [...changes].map(([taskId, { files }]) => ({
    taskId,
    paths: files.flatMap(({ path, from }) => (from ? [from, path] : [path])),
  }));
  return new Map(work.map(({ taskId, paths }) => [taskId, overlapsOf(taskId, paths, work)]));
});

/** The other unlanded tasks that change the same files. */
export const overlapsWith = (team: Team, id: number): Overlap[] => overlapsIn(team.changes).get(id) ?? [];

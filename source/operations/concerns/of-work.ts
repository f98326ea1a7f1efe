// The concerns of a task's work, and giving its agent one chance to answer them.
import path from 'node:path';
import { askGit } from '../../git/run.ts';
import { concernsInARow } from '../../model/rules/tries.ts';
import type { Task } from '../../model/task.ts';
import { type Concern, describeConcern } from '../../model/work/concerns.ts';
import { openConcerns, type Setback, type WorkRecord } from '../../model/work/state.ts';
import { loadSettings } from '../../store/reading/read-items.ts';
import { shorten } from '../../text/length.ts';
import type { HeldWork } from '../workspace/held-work.ts';

/** An agent that raises another concern each time must not go round for ever at no cost. */
const MOST_ROUNDS = 3;
const DETAIL_LENGTH = 2000;

/** Work that has landed has no record. The commands are only read, so they need no approval. */
export async function concernsOf(
  root: string,
  task: Pick<Task, 'acceptance'> | undefined,
  record: WorkRecord | undefined,
  { folder, from, to }: { folder: string; from: string; to: string },
): Promise<Concern[]> {
  const { findConcerns } = await import('./find.ts');
  const besideBoard = record
    ? path.posix.dirname(record.boardPath)
    : await askGit(path.dirname(root), ['rev-parse', '--show-prefix']);
  return findConcerns({
    ...{ folder, base: from, tree: to },
    check: record?.check ?? loadSettings(root).value.check ?? undefined,
    subfolder: record?.check === undefined ? (besideBoard ?? '') : record.subfolder,
    conditionChecks: task?.acceptance.flatMap(({ check }) => check ?? []) ?? [],
  });
}

/** The setback for a submission with a concern that its agent has not been told of. It notes that it now has. */
export function raiseConcerns(work: HeldWork, task: Task): Setback | undefined {
  // A reviewer may yet vouch for work that changes nothing.
  const open = openConcerns(work.submitted).filter(({ kind }) => kind !== 'empty' || !work.submitted.needsVerdict);
  // Lines and counts shift from try to try, so they don't make a concern new.
  const keys = open.map(({ kind, path }) => `${kind} ${path}`);
  const { raisedConcerns = [] } = work.record;
  const [first] = open.filter((_, at) => !raisedConcerns.includes(keys[at] ?? ''));
  if (!first || task.assignee !== 'ai' || concernsInARow(task) >= MOST_ROUNDS) return undefined;
  work.note({ raisedConcerns: [...new Set([...raisedConcerns, ...keys])] });
  const more = open.length > 1 ? ` And ${open.length - 1} more.` : '';
  return {
    kind: 'concern',
    summary: `The work raises a concern. ${describeConcern(first)}${more}`,
    detail: shorten(open.map(describeConcern).join('\n'), DETAIL_LENGTH),
  };
}

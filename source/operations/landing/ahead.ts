// Work that is begun before its dependencies have landed stands on a stack of their submissions.
import { makeCommit } from '../../git/work/ask.ts';
import { replay } from '../../git/work/trees.ts';
import type { Board } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import type { Task } from '../../model/task.ts';
import type { Footing } from '../../model/work/line.ts';
import { soundWork, tasksBelow } from '../../model/work/stage.ts';
import { followsDependencies, type Submitted, type Target } from '../../model/work/state.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { unlandedRecords } from '../workspace/by-uid.ts';
import type { HeldWork } from '../workspace/held-work.ts';
import { listed } from '../workspace/submit.ts';
import { targetTip } from '../workspace/target.ts';
import { footingOf } from './candidate.ts';

/** Many stacks share their lower part. */
const stacked = new Map<string, string>();

/** Undefined if it conflicts with what is under it. */
async function putOn(
  target: Target,
  under: Footing,
  { submission, candidate }: Submitted,
): Promise<string | undefined> {
  const isChecked =
    candidate && (await footingOf(target, candidate.parent).catch(() => undefined))?.code === under.code;
  const key = `${under.commit} ${submission.base} ${submission.tree}`;
  if (candidate?.parent === under.commit || stacked.has(key)) return stacked.get(key) ?? candidate?.commit;
  const change = isChecked ? { base: candidate.parent, tree: `${candidate.commit}^{tree}` } : submission;
  const { tree, conflicts } = await replay(target.checkout, change, under.commit);
  if (conflicts.length > 0) return undefined;
  stacked.set(key, await makeCommit(target.checkout, tree, [under.commit], candidate?.message ?? 'Unlanded work'));
  return stacked.get(key);
}

export type Stack = { parent: Footing; below: string[] };

/** The target with all the unlanded work that the task depends on. Throws `task_blocked` if there is no such thing just now. */
export async function stackUnder(board: Board, task: Task, target: Target): Promise<Stack> {
  const soundOf = soundWork(board, { records: unlandedRecords(board) });
  const stack: Stack = { parent: await footingOf(target, await targetTip(target)), below: [] };
  for (const id of tasksBelow(task, board)) {
    const submitted = soundOf(id);
    const commit = submitted && (await putOn(target, stack.parent, submitted));
    if (!submitted || !commit) {
      const trouble = submitted
        ? `conflicts with ${target.into}, or with other work that it needs`
        : 'is not checked yet';
      throw new BoardError(
        'task_blocked',
        `The work of task ${id}, which it depends on, ${trouble}.`,
        'It goes on once that work has landed.',
      );
    }
    stack.parent = await footingOf(target, commit);
    stack.below.push(submitted.submission.id);
  }
  return stack;
}

/** What the work is checked on, and brought up to, while it may not land. */
export async function groundOf(work: HeldWork, task: Task): Promise<Stack> {
  const { root, record } = work;
  const dependencies = followsDependencies(record) ? task.dependsOn : [];
  const stack = await stackUnder(await readBoard(root), { ...task, dependsOn: dependencies }, record);
  if (stack.below.length > 0 && !record.isAhead) work.note({ isAhead: true });
  return stack;
}

/** The tasks that must land before it, but for those with the uids in `ahead`. */
export async function unlandedBelow({ root, record }: HeldWork, task: Task, ahead: string[] = []): Promise<number[]> {
  if (!followsDependencies(record) || task.dependsOn.length === 0) return [];
  const board = await readBoard(root);
  return tasksBelow(task, board).filter((id) => !ahead.includes(board.open.get(id)?.uid ?? '?'));
}

/** It is no obstacle that a person must clear, since the work goes on when that below has landed. */
export class OutOfOrder extends BoardError {}

export function outOfOrderError(id: number, below: number[]): BoardError {
  const message = `Task ${id} is built on work that has not landed: ${below.length > 1 ? 'tasks' : 'task'} ${listed(below.map(String))}.`;
  return new OutOfOrder(
    'land_blocked',
    message,
    `Once ${below.length > 1 ? 'they are' : 'it is'} submitted, land them in order: \`agboard land ${[...below, id].join(' ')}\`.`,
  );
}

import type { Board } from '../../../model/board.ts';
import { openTasks } from '../../../model/order.ts';
import { readyTasks } from '../../../model/readiness.ts';
import { progressRow } from '../../../model/reports/progress.ts';
import type { ProgressTable } from '../../../model/schemas/views.ts';
import type { TaskSummary } from '../../../model/summary.ts';
import { shorten } from '../../../text/length.ts';
import { Budget, CONTEXT_BYTES, tagged } from './budget.ts';
import type { Row } from './knowledge.ts';

const BRIEF_BYTES = 3000;
/** An agent takes the first, and rows that it never uses stay in its context all the same. */
const NEXT_SHOWN = 3;

function brief(
  board: Board,
  { fetchedAt, project, cursor }: ProgressTable,
  agent: string,
  notice: string | undefined,
): string {
  const open = openTasks(board).filter((task) => !task.isSample);
  const ready = readyTasks(board, agent);
  const count = (test: (task: TaskSummary) => boolean): number => open.filter(test).length;
  const rowOf = (task: TaskSummary): Row => ({ ...progressRow(task, board), epicId: task.epicId });
  const head = {
    fetchedAt,
    project: { ...project, name: shorten(project.name, 100) },
    cursor,
    agent,
    notice,
    counts: {
      todo: count((task) => task.taskStatus === 'todo'),
      doing: count((task) => task.taskStatus === 'doing'),
      pending: count((task) => task.agentStatus === 'pending'),
      ready: ready.length,
      problems: board.problems.length,
    },
  };
  const tail = { omitted: open.length, command: 'agboard progress --include-pending --json' };
  const frame = tagged('AGBOARD_BRIEF', { ...head, mine: [], next: [], ...tail });
  const budget = new Budget(BRIEF_BYTES - Buffer.byteLength(frame));
  const mine = budget.take(open.filter((task) => task.claimedBy === agent).map(rowOf));
  const next = budget.take(
    ready
      .filter((task) => !task.claimedBy)
      .slice(0, NEXT_SHOWN)
      .map(rowOf),
  );
  return tagged('AGBOARD_BRIEF', { ...head, mine, next, ...tail, omitted: open.length - mine.length - next.length });
}

/** The whole table if it fits. Otherwise a brief, whose own tag keeps the agent from taking it for the whole. */
export function overview(board: Board, table: ProgressTable, agent: string, notice: string | undefined): string {
  const whole = tagged('AGBOARD_PROGRESS', { ...table, notice });
  return Buffer.byteLength(whole) <= CONTEXT_BYTES ? whole : brief(board, table, agent, notice);
}

import { readyTasks } from '../../../model/readiness.ts';
import type { ProgressTable } from '../../../model/schemas/views.ts';
import type { StoredBoard } from '../../../operations/reading/lists.ts';
import { Budget, CONTEXT_BYTES, tagged } from './budget.ts';
import { newEdits } from './edits.ts';
import { checksum, headingsOf, type Knowledge, type Row, rowsOf } from './knowledge.ts';
import { newMessages } from './messages.ts';

type Departure = { id: number; why: 'removed' | 'unreadable' | 'archived' | 'done' | 'pending' };

const NEXT_SHOWN = 10;
const UNREAD_SHOWN = 40;
/** For the keys, the cursor, `next`, and the account of what was left out. */
const FRAME_BYTES = 1400;

/** By ID, for the tasks that `board` holds. */
function checksumsOf({ rows }: Knowledge, { only }: StoredBoard): Map<number, number> {
  return new Map((only ? rows.filter((row) => only.has(row[0])) : rows).map((row) => [row[0], row[1]]));
}

function whyLeft(board: StoredBoard, id: number): Departure['why'] {
  const task = board.taskOf(id);
  if (!task || task.isSample) return board.unreadable.has(id) ? 'unreadable' : 'removed';
  if (task.archivedAt) return 'archived';
  return task.taskStatus === 'done' ? 'done' : 'pending';
}

/** A Pending task is not in the table, but the agent that waits on it must hear if it is called off. */
function departures(board: StoredBoard, doing: number[], known: Map<number, number>, listed: Set<number>): Departure[] {
  return [...new Set([...doing, ...known.keys()])]
    .filter((id) => !listed.has(id) && (board.only?.has(id) ?? true))
    .map((id) => ({ id, why: whyLeft(board, id) }))
    .filter(({ id, why }) => known.has(id) || why !== 'pending');
}

/** Whether the rows that both have are in another order. `hasCome` and `hasLeft` tell the others. */
function isReordered(before: Knowledge, now: Knowledge, hasCome: Set<number>, hasLeft: Set<number>): boolean {
  const earlier = before.rows.filter((row) => !hasLeft.has(row[0]));
  return now.rows.filter((row) => !hasCome.has(row[0])).some((row, place) => row[0] !== earlier[place]?.[0]);
}

/** Undefined if the board changed only in ways that the table doesn't show, such as an agent's note. */
export async function changesSince(
  before: Knowledge,
  now: Knowledge,
  board: StoredBoard,
  table: ProgressTable,
  agent: string,
): Promise<string | undefined> {
  const rows = rowsOf(table, board);
  const listed = new Set(rows.map(({ id }) => id));
  const knownRows = checksumsOf(before, board);
  const sums = checksumsOf(now, board);
  const knownProblems = new Set(before.problems);
  const left = departures(board, before.doing, knownRows, listed);
  const isNewId = (id: number): boolean => !before.rows.some((row) => row[0] === id) && !before.doing.includes(id);
  const isAnothers = (row: Row): boolean =>
    Boolean(row.claimedBy) &&
    row.claimedBy !== agent &&
    before.doing.includes(row.id) &&
    knownRows.get(row.id) !== checksum(row);
  const takenOver = rows.filter(isAnothers);
  const hasNewIds = rows.some(({ id }) => !knownRows.has(id) && isNewId(id));
  // This loads the parser, which is not needed if another agent's hook has indexed the change.
  const claims =
    hasNewIds || takenOver.length > 0 ? await import('../../../operations/claims/renumbered.ts') : undefined;
  const urgency = (row: Row): number => Number(row.claimedBy === agent) + Number(row.taskStatus === 'doing');
  const { answers, comments, unread } = await newMessages(board, before, knownRows, agent);
  const edits = await newEdits(board, before, now, agent);
  // When not all fits, what comes first here is kept.
  const news: Record<string, object[]> = {
    renumbered: (hasNewIds && claims?.renumberedTasks(board.root, agent).filter(({ to }) => isNewId(to))) || [],
    lost: takenOver
      .filter(({ id }) => claims?.believesItHolds(board.root, agent, id))
      .map(({ id, claimedBy }) => ({
        id,
        claimedBy,
        advice: 'Another agent holds this task now. Stop, and keep what you have done.',
      })),
    answers,
    comments,
    edits,
    left,
    changed: rows.filter(({ id }) => knownRows.get(id) !== sums.get(id)).sort((a, b) => urgency(b) - urgency(a)),
    problems: board.problems.filter((problem) => !knownProblems.has(checksum(problem))),
    epics: headingsOf(table).filter(({ id }) => before.epics[id] !== now.epics[id]),
  };

  const budget = new Budget(CONTEXT_BYTES - FRAME_BYTES);
  const told: Record<string, unknown> = {};
  const omitted: Record<string, number> = {};
  const sent = new Set<object>();
  for (const [key, items] of Object.entries(news)) {
    const taken = budget.take(items);
    for (const item of taken) sent.add(item);
    if (taken.length > 0) told[key] = taken;
    if (taken.length < items.length) omitted[key] = items.length - taken.length;
  }
  const hasCome = new Set([...listed].filter((id) => !knownRows.has(id)));
  if (isReordered(before, now, hasCome, new Set(left.map(({ id }) => id))))
    told.next = readyTasks(board.whole(), agent)
      .slice(0, NEXT_SHOWN)
      .map(({ id }) => id);
  const unsent = [...answers, ...comments, ...edits].filter((message) => !sent.has(message)).map(({ id }) => id);
  const toRead = [...new Set([...unsent, ...unread])];
  if (toRead.length > 0) told.unread = toRead.slice(0, UNREAD_SHOWN);
  if (toRead.length > UNREAD_SHOWN) omitted.unread = toRead.length - UNREAD_SHOWN;
  if (Object.keys(omitted).length > 0) Object.assign(told, { omitted, command: 'agboard progress --json' });
  return Object.keys(told).length > 0 ? tagged('AGBOARD_CHANGES', { cursor: table.cursor, ...told }) : undefined;
}

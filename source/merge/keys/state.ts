// Lane, agent state, claim and question are valid only in certain combinations, so they all come from one side.
import { pick } from '../../model/records.ts';
import { reopened } from '../../model/rules/lanes.ts';
import { isAboutToFinish, summarize } from '../../model/summary.ts';
import { type HistoryEntry, LANE_NAMES, STATE_KEYS, type Task, withValidState } from '../../model/task.ts';
import { compareText } from '../../model/time.ts';
import { isSame, type Sides } from './values.ts';

const stateOf = (task: Task): Pick<Task, (typeof STATE_KEYS)[number]> => pick(task, STATE_KEYS);

/** 2 for Done, 1 for submitted, and 0 while there is work to do. */
const completion = ({ taskStatus, submittedAt }: Task): number => (taskStatus === 'done' ? 2 : submittedAt ? 1 : 0);

function newEntries(base: Task, side: Task, kinds: string[]): HistoryEntry[] {
  const old = new Set(base.history.map((entry) => JSON.stringify(entry)));
  return side.history.filter((entry) => kinds.includes(entry.kind ?? '') && !old.has(JSON.stringify(entry)));
}

/** Whether a person on the `open` side took the task back from Done or review, after the other side finished it. */
function wasReopened(base: Task, open: Task, finished: Task): boolean {
  const moves = newEntries(base, open, ['finish', 'submit', 'move', 'send-back', 'undo']);
  const finishedAt = finished.submittedAt ?? finished.taskStatusChangedAt;
  // An undo, or a move by an older release, lacks `reopens`. It counts if the task was finished or moved before it.
  const isReopening = ({ actor, kind, at, reopens }: HistoryEntry, index: number): boolean =>
    actor === 'human' &&
    compareText(at, finishedAt) >= 0 &&
    (reopens || kind === 'send-back' || index > 0 || completion(base) > 0);
  return moves.some(isReopening);
}

/** Finished work beats a later claim or move, since whoever made that could not know that the work was done. */
function prevailing({ base, winner, loser }: Sides<Task>): Task {
  if (completion(winner) === completion(loser)) return winner;
  const [finished, open] = completion(winner) > completion(loser) ? [winner, loser] : [loser, winner];
  return wasReopened(base, open, finished) ? open : finished;
}

function describeState({ taskStatus, agentStatus, submittedAt, claimedBy, pendingRequest }: Task): string {
  const choices = pendingRequest?.choices.map(({ label }) => label).join(' / ');
  const parts = [
    `in ${LANE_NAMES[taskStatus]}`,
    agentStatus !== 'idle' && agentStatus,
    submittedAt && 'submitted for review',
    claimedBy && `claimed by ${claimedBy}`,
    pendingRequest && `asking "${pendingRequest.question}" (${choices})`,
  ];
  return `The other side had it ${parts.filter(Boolean).join(', ')}.`;
}

/** Adds the merged state to `task`, whose other keys are merged already, and drops what those keys make invalid. */
export function withMergedState(task: Task, sides: Sides<Task>, notes: string[]): Task {
  const { base, winner, loser } = sides;
  // A side that both finished and reopened the task can equal the base, and must still count as changed.
  const isBackAtBase = (side: Task, other: Task): boolean => {
    if (completion(side) > completion(other)) return side.taskStatusChangedAt !== base.taskStatusChangedAt;
    const moves = newEntries(base, side, ['finish', 'submit', 'send-back', 'move']);
    const wasFinished = moves.some(({ kind, reopens }) => kind !== 'move' || reopens);
    return completion(other) > completion(side) && wasFinished && wasReopened(base, side, other);
  };
  const hasChanged = (side: Task): boolean =>
    !isSame(stateOf(side), stateOf(base)) || isBackAtBase(side, side === winner ? loser : winner);
  const source = !hasChanged(winner) ? loser : hasChanged(loser) ? prevailing(sides) : winner;
  const [lastMove = null] = [winner, loser]
    .filter((side) => side.taskStatus === source.taskStatus)
    .map((side) => side.taskStatusChangedAt)
    .sort((left, right) => compareText(right, left));
  const unmet = ({ acceptance }: Task): number => acceptance.filter(({ done }) => !done).length;
  const merged = withValidState({
    ...task,
    ...stateOf(source),
    submittedAt: unmet(task) > unmet(source) ? null : source.submittedAt,
    taskStatusChangedAt: lastMove,
  });
  const overruled = [winner, loser].filter((side) => hasChanged(side) && !isSame(stateOf(side), stateOf(merged)));
  if (overruled.some(({ claimedBy }) => claimedBy && merged.claimedBy && claimedBy !== merged.claimedBy)) {
    notes.push(`Claimed twice: ${merged.claimedBy} keeps it.`);
  }
  notes.push(...new Set(overruled.map(describeState)));
  // The finishing side's ticks are merged in too, and would finish the reopened task again at once.
  const isReopened = overruled.some((side) => completion(side) > completion(source));
  return isReopened && isAboutToFinish(summarize(merged)) && unmet(source) > 0 ? reopened(merged) : merged;
}

import { TASK_FIELDS, TASK_KEYS } from '../../model/fields.ts';
import { pick, recordOf } from '../../model/records.ts';
import { record } from '../../model/rules/context.ts';
import { LANE_NAMES, STATE_KEYS, type Task, type TaskFields, updatedAt, withValidState } from '../../model/task.ts';
import { compareText } from '../../model/time.ts';
import { mergeConditions } from './conditions.ts';
import { mergeList, mergeLog } from './lists.ts';
import { earlierTime, isSame, type Merged, mapSides, mergeValue, type Sides } from './values.ts';

type Rule = (typeof TASK_FIELDS)[keyof TaskFields]['merge'];

/** A method, since its parameters may then be narrower: the table's type allows a rule only on a key that it fits. */
type KeyMerger = { merge(sides: Sides<unknown>, notes: string[], key: string): unknown }['merge'];

const winnersValue: KeyMerger = ({ winner }) => winner;

const MERGERS: Record<Rule, KeyMerger> = {
  latest: (sides, notes, key) => mergeValue(key, sides, notes),
  earliest: earlierTime,
  items: mergeList,
  log: (sides: Sides<Array<{ at: string | null }>>) => mergeLog(sides),
  conditions: mergeConditions,
  identity: winnersValue,
  // `withMergedState` settles these afterwards, since what is valid depends on the other merged keys.
  state: winnersValue,
  withState: winnersValue,
};

const stateOf = (task: Task): Pick<Task, (typeof STATE_KEYS)[number]> => pick(task, STATE_KEYS);

export function historyEnd({ history }: Task): string {
  return (
    history
      .map(({ at }) => at)
      .sort(compareText)
      .at(-1) ?? ''
  );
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

/** Takes lane, state, claim and question from one side, and drops what the other merged keys rule out. */
function withMergedState(task: Task, { base, winner, loser }: Sides<Task>, notes: string[]): Task {
  const hasChanged = (side: Task): boolean => !isSame(stateOf(side), stateOf(base));
  const source = hasChanged(winner) ? winner : loser;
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
  return merged;
}

/** Merges the frontmatter. The body is the winner's. */
export function mergeTask(sides: Sides<Task>): Merged<Task> {
  const notes: string[] = [];
  const fields = recordOf<TaskFields>(TASK_KEYS, (key) =>
    MERGERS[TASK_FIELDS[key].merge](
      mapSides(sides, (side) => side[key]),
      notes,
      key,
    ),
  );
  return { value: withMergedState({ ...sides.winner, ...fields }, sides, notes), notes };
}

/** The entry takes the task's latest time, so that two clones that make one merge get the same file. */
export function recordMerge(task: Task, notes: string[], now: string): Task {
  return record(task, { now: updatedAt(task) ?? now }, 'merge', `Merged. ${notes.join(' ')}`);
}

import { TASK_FIELDS, TASK_KEYS } from '../../model/fields.ts';
import { recordOf } from '../../model/records.ts';
import { record } from '../../model/rules/context.ts';
import { type Condition, nextConditionNumber, type Task, type TaskFields, updatedAt } from '../../model/task.ts';
import { compareText } from '../../model/time.ts';
import { mergeConditions } from './conditions.ts';
import { withMergedState } from './state.ts';
import { earlierTime, type Merged, mergeList, mergeLog, mergeValue, type Sides, valuesAt } from './values.ts';

type Rule = (typeof TASK_FIELDS)[keyof TaskFields]['merge'];

/** Declared as a method so that each merger may take its own key's type. The table of fields ensures that they fit. */
type KeyMerger = { merge(sides: Sides<unknown>, notes: string[], key: string, tasks: Sides<Task>): unknown }['merge'];

const winnersValue: KeyMerger = ({ winner }) => winner;

const MERGERS: Record<Rule, KeyMerger> = {
  latest: (sides, notes, key) => mergeValue(key, sides, notes),
  earliest: earlierTime,
  highest: ({ winner, loser }: Sides<number | null>) => Math.max(winner ?? 0, loser ?? 0) || null,
  items: mergeList,
  log: (sides: Sides<Array<{ at: string | null }>>) => mergeLog(sides),
  conditions: (sides: Sides<Condition[]>, notes, _key, { winner, loser }) =>
    mergeConditions(sides, notes, Math.max(nextConditionNumber(winner), nextConditionNumber(loser))),
  identity: winnersValue,
  // `withMergedState` settles these afterwards, since what is valid depends on the other merged keys.
  state: winnersValue,
  withState: winnersValue,
};

export function historyEnd({ history }: Task): string {
  const times = history.map(({ at }) => at);
  return times.sort(compareText).at(-1) ?? '';
}

/** Merges the frontmatter. The body is the winner's. */
export function mergeTask(sides: Sides<Task>): Merged<Task> {
  const notes: string[] = [];
  const fields = recordOf<TaskFields>(TASK_KEYS, (key) =>
    MERGERS[TASK_FIELDS[key].merge](valuesAt(sides, key), notes, key, sides),
  );
  return { value: withMergedState({ ...sides.winner, ...fields }, sides, notes), notes };
}

/** The entry is dated by the task and not by the clock, so that two clones making the same merge get the same file. */
export function recordMerge(task: Task, notes: string[], now: string): Task {
  return record(task, { now: updatedAt(task) ?? now }, 'merge', `Merged. ${notes.join(' ')}`);
}

/** Both sides have taken the task since their base, and `theirs` still holds it. */
export function isClaimedByBoth(base: Task, ours: Task, theirs: Task): boolean {
  const claims = ({ history }: Task): number => history.filter(({ kind }) => kind === 'claim').length;
  const hasTaken = (side: Task): boolean =>
    claims(side) > claims(base) || ![null, base.claimedBy].includes(side.claimedBy);
  return theirs.claimedBy !== null && hasTaken(ours) && hasTaken(theirs);
}

import { CONDITION_FIELDS, CONDITION_KEYS, WORDING_KEYS } from '../../model/fields.ts';
import { recordOf } from '../../model/records.ts';
import { type Condition, newCondition } from '../../model/task.ts';
import { changedValue, isSame, mergeList, mergeValue, type Sides, valuesAt } from './values.ts';

type Match = (left: Condition, right: Condition) => boolean;

// Conditions are matched by text before ID, because an earlier merge, as in a rebase, may have renumbered one.
const SAME_TEXT: Match[] = [
  (left, right) => left.id === right.id && left.text === right.text,
  (left, right) => left.text === right.text,
];
const SAME_CONDITION: Match[] = [...SAME_TEXT, (left, right) => left.id === right.id];

/** For each of `conditions`, the one of `originals` that it is a version of. */
function pair(conditions: Condition[], originals: Condition[], matches: Match[]): Map<Condition, Condition> {
  const pairs = new Map<Condition, Condition>();
  const free = new Set(originals);
  for (const match of matches) {
    for (const condition of conditions.filter((each) => !pairs.has(each))) {
      const original = originals.find((each) => free.has(each) && match(condition, each));
      if (original && free.delete(original)) pairs.set(condition, original);
    }
  }
  return pairs;
}

function mergeCondition(sides: Sides<Condition>, notes: string[]): Condition {
  const id = changedValue(valuesAt(sides, 'id'));
  return recordOf<Condition>(CONDITION_KEYS, (key) => {
    const values = valuesAt(sides, key);
    if (!CONDITION_FIELDS[key].isWording) return changedValue(values);
    return mergeValue(key === 'text' ? id : `${id}'s ${key}`, values, notes);
  });
}

/** Maps each condition's origin to that side's version of it. The origin is the base's version, or the first to add it. */
function byOrigin({ base, winner, loser }: Sides<Condition[]>): Sides<Map<Condition, Condition>> {
  const ofWinner = pair(winner, base, SAME_CONDITION);
  const ofLoser = pair(loser, base, SAME_CONDITION);
  const twins = pair(
    loser.filter((each) => !ofLoser.has(each)),
    winner.filter((each) => !ofWinner.has(each)),
    SAME_TEXT,
  );
  return {
    base: new Map(base.map((each) => [each, each])),
    winner: new Map(winner.map((each) => [ofWinner.get(each) ?? each, each])),
    loser: new Map(loser.map((each) => [ofLoser.get(each) ?? twins.get(each) ?? each, each])),
  };
}

/** `firstFree` is a number that neither side has given to a condition. */
export function mergeConditions(sides: Sides<Condition[]>, notes: string[], firstFree: number): Condition[] {
  const { base, winner, loser } = byOrigin(sides);
  // A condition that one side removed and the other reworded counts as newly added, so the new words stay.
  for (const origin of base.keys()) {
    const survivor = winner.has(origin) !== loser.has(origin) && (winner.get(origin) ?? loser.get(origin));
    if (survivor && WORDING_KEYS.some((key) => !isSame(survivor[key], origin[key]))) base.delete(origin);
  }
  // `mergeList` puts the loser's additions first. The sides are swapped so that the winner's come first and keep their IDs.
  const order = mergeList({ base: [...base.keys()], winner: [...loser.keys()], loser: [...winner.keys()] });
  let next = firstFree;
  const taken = new Set<string>();
  return order.map((origin) => {
    const [won, lost] = [winner.get(origin), loser.get(origin)];
    const original = base.get(origin) ?? newCondition(origin.id, origin.text);
    const merged =
      won && lost ? mergeCondition({ base: original, winner: won, loser: lost }, notes) : (won ?? lost ?? origin);
    const id = taken.has(merged.id) ? `AC-${next++}` : merged.id;
    if (id !== merged.id) notes.push(`Both sides had an ${merged.id}, so "${merged.text}" is now ${id}.`);
    taken.add(id);
    return { ...merged, id };
  });
}

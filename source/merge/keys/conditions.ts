import { type Condition, highestConditionNumber } from '../../model/task.ts';
import { mergeList } from './lists.ts';
import { changedValue, describeLoss, isContested, mapSides, type Sides } from './values.ts';

type Match = (left: Condition, right: Condition) => boolean;

// The text counts before the ID, because an earlier merge, as in a rebase, may have renumbered a condition.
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
  const id = changedValue(mapSides(sides, (side) => side.id));
  const texts = mapSides(sides, (side) => side.text);
  if (isContested(texts)) notes.push(describeLoss(id, texts.loser));
  return { id, text: changedValue(texts), done: changedValue(mapSides(sides, (side) => side.done)) };
}

/** Each side's conditions under one key a condition: its version in the base, else in the winner. */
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

export function mergeConditions(sides: Sides<Condition[]>, notes: string[]): Condition[] {
  const { base, winner, loser } = byOrigin(sides);
  // New words outlast the other side's removal.
  for (const origin of base.keys()) {
    const survivor = winner.has(origin) !== loser.has(origin) && (winner.get(origin) ?? loser.get(origin));
    if (survivor && survivor.text !== origin.text) base.delete(origin);
  }
  // The loser leads the list, so that the winner's additions, which keep their IDs, come first.
  const order = mergeList({ base: [...base.keys()], winner: [...loser.keys()], loser: [...winner.keys()] });
  let highest = highestConditionNumber([...sides.winner, ...sides.loser]);
  const taken = new Set<string>();
  return order.map((origin) => {
    const [won, lost] = [winner.get(origin), loser.get(origin)];
    const original = base.get(origin) ?? { ...origin, done: false };
    const merged =
      won && lost ? mergeCondition({ base: original, winner: won, loser: lost }, notes) : (won ?? lost ?? origin);
    const id = taken.has(merged.id) ? `AC-${++highest}` : merged.id;
    if (id !== merged.id) notes.push(`Both sides had an ${merged.id}, so "${merged.text}" is now ${id}.`);
    taken.add(id);
    return { ...merged, id };
  });
}

// Drives the line's rules tick by tick. A commit is the list of changes in it, and a check takes a few ticks.
import { expect, test } from 'vitest';
import { nextStep, widthAfter } from '../../../source/model/work/line.ts';

function randomFrom(seed) {
  let state = seed * 2654435761;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

const footing = (changes) => ({ commit: changes.join(' '), code: changes.join(' ') });
const changesOf = ({ commit }) => commit.split(' ');

function simulate(seed) {
  const random = randomFrom(seed);
  const chance = (odds) => random() < odds;
  const checks = 1 + Math.floor(random() * 4);
  const tasks = Array.from({ length: 12 }, (_, index) => ({
    uid: `t${index}`,
    isBroken: chance(0.2),
    isFlaky: chance(0.15),
    conflictsWith: index > 0 && chance(0.2) ? `t${Math.floor(random() * 12)}` : undefined,
    needs: index > 0 && chance(0.3) ? `t${Math.floor(random() * index)}` : undefined,
    fate: undefined,
  }));
  const byUid = new Map(tasks.map((task) => [task.uid, task]));
  const passes = new Set();
  const counts = { landed: 0, blamed: 0, rebuilt: 0, mostAtOnce: 0 };
  let target = footing(['root']);
  let line = [];
  let failedAt = [];

  const conflicts = (task, parent) =>
    task.conflictsWith !== undefined && changesOf(parent).includes(task.conflictsWith);
  const leave = (ticket) => {
    line = line.filter((each) => each !== ticket);
  };
  function build(ticket, { parent }) {
    const task = byUid.get(ticket.uid);
    if (ticket.built) counts.rebuilt++;
    const isUnbuildable = conflicts(task, parent) || (task.needs && !changesOf(parent).includes(task.needs));
    ticket.built = isUnbuildable
      ? { on: parent, outcome: 'failed' }
      : { on: parent, result: footing([...changesOf(parent), task.uid]), outcome: 'checking' };
    // A flaky check is run twice.
    ticket.ticksLeft = (1 + Math.floor(random() * 4)) * (task.isFlaky ? 2 : 1);
  }
  function settle(ticket, kind) {
    const task = byUid.get(ticket.uid);
    expect(line[0]).toBe(ticket);
    expect(ticket.built.on).toEqual(target);
    leave(ticket);
    if (task.needs && byUid.get(task.needs).fate !== 'landed') return expect(kind).toBe('blame');
    if (kind === 'land') {
      expect(passes.has(ticket.built.result.code)).toBe(true);
      target = ticket.built.result;
      task.fate = 'landed';
      return counts.landed++;
    }
    expect(task.isBroken || conflicts(task, target)).toBe(true);
    Object.assign(task, { isBroken: false, conflictsWith: undefined });
    return counts.blamed++;
  }

  for (let tick = 0; tasks.some(({ fate }) => !fate); tick++) {
    expect(tick).toBeLessThan(1500);
    for (const task of tasks.filter(({ uid, fate }) => !fate && !line.some((each) => each.uid === uid))) {
      const below = byUid.get(task.needs);
      if (below?.fate === 'discarded') task.fate = 'discarded';
      else if ((!below || below.fate || line.some(({ uid }) => uid === below.uid)) && chance(0.3))
        line.push({ uid: task.uid });
    }
    if (chance(0.03)) target = footing([...changesOf(target), `person${tick}`]);
    // A send-back, a discard or a kill.
    const dropped = chance(0.05) && line[Math.floor(random() * line.length)];
    if (dropped) leave(dropped);
    if (dropped && chance(0.3)) byUid.get(dropped.uid).fate = 'discarded';

    failedAt = failedAt.filter((at) => tick - at < 10);
    // Each task is a process of its own, so they act in any order, and some are slow.
    for (const ticket of line.toSorted(() => random() - 0.5).filter(() => chance(0.8))) {
      if (ticket.built?.outcome === 'checking' && --ticket.ticksLeft <= 0) {
        const isGreen = !changesOf(ticket.built.result).some((uid) => byUid.get(uid)?.isBroken);
        ticket.built = { ...ticket.built, outcome: isGreen ? 'passed' : 'failed' };
        if (isGreen) passes.add(ticket.built.result.code);
        else failedAt.push(tick);
      }
      const ahead = line.slice(0, line.indexOf(ticket));
      const step = nextStep(ticket, ahead, ahead.length > 0 ? undefined : target, widthAfter(checks, failedAt.length));
      if (step.kind === 'build') build(ticket, step.standing);
      else if (step.kind !== 'wait') settle(ticket, step.kind);
      counts.mostAtOnce = Math.max(counts.mostAtOnce, line.filter(({ built }) => built?.outcome === 'checking').length);
    }
  }
  const order = changesOf(target).filter((uid) => byUid.has(uid));
  expect(order.toSorted()).toEqual(tasks.flatMap(({ uid, fate }) => (fate === 'landed' ? uid : [])).toSorted());
  for (const [place, uid] of order.entries())
    if (byUid.get(uid).needs) expect(order.slice(0, place)).toContain(byUid.get(uid).needs);
  return counts;
}

test('no unchecked commit lands, nothing lands out of order, no innocent task is charged, and nothing starves', () => {
  const runs = Array.from({ length: 200 }, (_, seed) => simulate(seed + 1));
  for (const key of ['landed', 'blamed', 'rebuilt'])
    expect(runs.reduce((sum, run) => sum + run[key], 0)).toBeGreaterThan(200);
  expect(Math.max(...runs.map(({ mostAtOnce }) => mostAtOnce))).toBeGreaterThanOrEqual(4);
});

test('each recent failure halves how many checks start, down to one', () => {
  expect([0, 1, 2, 3, 9].map((failures) => widthAfter(8, failures))).toEqual([8, 4, 2, 1, 1]);
  const checking = { uid: 'a', built: { on: footing(['root']), result: footing(['root', 'a']), outcome: 'checking' } };
  expect([1, 2].map((width) => nextStep({ uid: 'b' }, [checking], undefined, width).kind)).toEqual(['wait', 'build']);
});

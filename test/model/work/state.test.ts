import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mayLand, next } from '../../../source/model/work/state.ts';

const id = fc.constantFrom('a', 'b');
const submittedAt = fc.constantFrom('monday', 'tuesday');
const event = fc.oneof(
  ...['checked-out', 'not-moved'].map((kind) => fc.constant({ kind })),
  fc.constant({ kind: 'moving', commit: 'signed' }),
  fc.constant({ kind: 'obstructed', obstacle: 'A file' }),
  fc.constant({ kind: 'set-back', setback: { kind: 'conflict' } }),
  fc.constantFrom('review', 'auto', 'pr').map((landing) => ({ kind: 'resumed', landing })),
  fc.record({ id, submittedAt }).map((submission) => ({ kind: 'submitted', submission })),
  id.map((submissionId) => ({ kind: 'approved', submissionId, approval: { of: submissionId } })),
  id.map((submissionId) => ({ kind: 'checked', submissionId, candidate: { of: submissionId } })),
  submittedAt.map((at) => ({ kind: 'offered', submittedAt: at })),
);

const EDGES = {
  preparing: ['working'],
  working: ['working', 'submitted'],
  submitted: ['working', 'submitted', 'offered', 'landing'],
  offered: ['working', 'submitted'],
  landing: ['submitted'],
};

test('whatever happens, only a checked submission that was cleared itself moves on to land', () => {
  const seen = new Set();
  const run = (events) => {
    let state = { kind: 'preparing' };
    let modeOfTry = 'review';
    for (const each of events) {
      const before = structuredClone(state);
      const after = next(state, each);
      expect(state).toEqual(before);
      if (!after) continue;
      seen.add(`${state.kind} ${after.kind}`);
      if (each.kind === 'resumed') modeOfTry = each.landing;
      else if (each.kind === 'set-back' || (state.submission && after.submission?.id !== state.submission.id))
        modeOfTry = 'review';
      for (const fact of [after.approval, after.candidate]) if (fact) expect(fact.of).toBe(after.submission.id);
      if (after.landing && after.landing !== 'review') expect(after.landing).toBe(modeOfTry);
      if (after.kind === 'landing' || after.kind === 'offered') {
        expect(after.candidate).toBeDefined();
        expect(after.approval !== undefined || after.landing !== 'review').toBe(true);
      }
      expect(next(after, { kind: 'saved' })).toEqual({ kind: 'removing' });
      expect(next({ kind: 'removing' }, each)).toBeUndefined();
      state = after;
    }
  };
  fc.assert(fc.property(fc.array(event, { minLength: 60, maxLength: 120 }), run), { seed: 7, numRuns: 150 });
  const edges = Object.entries(EDGES).flatMap(([from, all]) => all.map((to) => `${from} ${to}`));
  expect([...seen].sort()).toEqual(edges.sort());
});

test.each([
  ['submitted under auto, for a runner in that mode', {}, {}, 'auto', true],
  ['submitted under auto, for a runner that reviews', {}, {}, 'review', false],
  ['submitted for review', { landing: 'review' }, {}, 'auto', false],
  ['approved', { landing: 'review', approval: {} }, { review: true }, 'review', true],
  ['approved, and then sent back', { approval: {} }, { submittedAt: null }, 'auto', false],
  ['approved, and then archived', { approval: {} }, { archivedAt: 'later' }, 'auto', false],
  ['marked for review', {}, { review: true }, 'auto', false],
  ['made a draft', {}, { isDraft: true }, 'auto', false],
])('may work land that was %s', (_, state, task, mode, isAllowed) => {
  const submitted = { kind: 'submitted', submission: { submittedAt: 'now' }, landing: 'auto', ...state };
  expect(mayLand(submitted, { submittedAt: 'now', ...task }, mode)).toBe(isAllowed);
});

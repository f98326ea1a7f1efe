// Driven by the table, so a new key is tested as soon as it has a row.
import { isDeepStrictEqual as isSame } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MarkdownFile } from '../../source/format/frontmatter/document.ts';
import { readTask } from '../../source/format/read.ts';
import { renderTask } from '../../source/format/render.ts';
import { mergeBoardFile } from '../../source/merge/file/merge-file.ts';
import { CONDITION_FIELDS, CONDITION_KEYS, TASK_FIELDS, TASK_KEYS } from '../../source/model/fields.ts';
import { withoutUndefined } from '../../source/model/records.ts';
import { record } from '../../source/model/rules/context.ts';
import { undoChange } from '../../source/model/rules/undo.ts';
import { taskFields } from '../../source/model/schemas/files.ts';
import { summarize } from '../../source/model/summary.ts';
import { withValidState } from '../../source/model/task.ts';
import { person, taskWith } from '../helpers/rules.ts';

const RUNS = { seed: 1, numRuns: 12 };
const at = (minute) => `2026-10-17T10:${String(minute).padStart(2, '0')}:00Z`;
const word = fc.constantFrom('alpha', 'two words', 'no', '007', 'a: b', 'é #1', '[x]');

const SCALARS = {
  text: word,
  words: word,
  title: word,
  time: fc.integer({ min: 10, max: 19 }).map(at),
  epicId: fc.constantFrom('API', 'SHOP', 'WEB'),
  conditionId: fc.integer({ min: 1, max: 9 }).map((number) => `AC-${number}`),
  flag: fc.boolean(),
  taskId: fc.integer({ min: 2, max: 9 }),
  count: fc.nat(1000),
  amount: fc.constantFrom(0, 3, 0.25, 1e-7, 12345.678),
  party: fc.constantFrom('ai', 'human'),
  lane: fc.constantFrom('todo', 'doing', 'done'),
  agentState: fc.constantFrom('idle', 'running', 'pending'),
};

function anyOfShape(shape) {
  if (typeof shape === 'string') return SCALARS[shape];
  if (shape.keys) {
    const keys = Object.entries(shape.keys).map(([name, key]) => [name, anyValue(key)]);
    return fc.record(Object.fromEntries(keys)).map(withoutUndefined);
  }
  const items = fc.uniqueArray(anyOfShape(shape.list), {
    maxLength: 3,
    selector: (item) => item.id ?? item.at ?? item,
  });
  return items.map((list) => list.toSorted((left, right) => (left.at ?? '').localeCompare?.(right.at ?? '') ?? 0));
}

function anyValue(key) {
  if (key.isOptional) return fc.option(anyOfShape(key.shape), { nil: undefined });
  return key.default === null ? fc.option(anyOfShape(key.shape)) : anyOfShape(key.shape);
}

const QUESTION = { question: 'Which?', choices: [], askedAt: null };

/** Between them, these let every key change. */
const anyBase = fc
  .constantFrom(
    {},
    { taskStatus: 'doing', review: true, isDraft: true, labels: ['old'], dependsOn: [2], epicId: 'OLD' },
    { taskStatus: 'doing', agentStatus: 'running', claimedBy: 'builder' },
    { agentStatus: 'pending', pendingRequestId: 'r1', pendingRequest: QUESTION },
  )
  .map((fields) => taskWith({ uid: 'u1', acceptance: [{ id: 'AC-1', text: 'Works', done: false }], ...fields }));

const parse = (text) => readTask(1, new MarkdownFile(text)).task;
const noted = (task, minute, kind) => record(task, { ...person, now: at(minute) }, kind, `At ${minute}.`);
const withoutHistory = ({ history, ...task }) => task;

/** A task, and the same task with `change` made to it. */
function anyChange(values, change) {
  return fc
    .tuple(anyBase, values)
    .map(([base, value]) => ({ base, changed: withValidState(change(base, value)) }))
    .filter(({ base, changed }) => !isSame(base, changed) && (changed.pendingRequestId || !changed.pendingRequest));
}

const changeOfKey = (key) => anyChange(anyValue(TASK_FIELDS[key]), (task, value) => ({ ...task, [key]: value }));

const changeOfCondition = (key) =>
  anyChange(anyValue(CONDITION_FIELDS[key]), (task, value) => {
    const changed = { ...task.acceptance[0], [key]: value };
    const inOrder = Object.fromEntries(CONDITION_KEYS.map((each) => [each, changed[each]]));
    return { ...task, acceptance: [withoutUndefined(inOrder)] };
  });

/** Each way round, so that setting a key and clearing it are both covered. */
const bothWays = (changes) =>
  fc.oneof(
    changes,
    changes.map(({ base, changed }) => ({ base: changed, changed: base })),
  );

function merge(base, ours, theirs) {
  const text = renderTask(base);
  const [left, right] = [ours, theirs].map((side) => renderTask(side, new MarkdownFile(text)));
  const result = mergeBoardFile({ file: 'tasks/1/TASK.md', base: text, ours: left, theirs: right });
  expect(result.isClean).toBe(true);
  expect(mergeBoardFile({ file: 'tasks/1/TASK.md', base: text, ours: right, theirs: left })).toEqual(result);
  return parse(result.text);
}

const CONDITION_CHANGES = CONDITION_KEYS.map((key) => [`a condition's ${key}`, bothWays(changeOfCondition(key))]);
const changesOf = (keys) =>
  keys.map((key) => [
    key,
    ['withState', 'highest'].includes(TASK_FIELDS[key].merge) ? changeOfKey(key) : bothWays(changeOfKey(key)),
  ]);
const check = (changes, assertion) => fc.assert(fc.property(changes, assertion), RUNS);

test.each(TASK_KEYS)('%s is written only when set, read back, and fits the schema and the index', (key) => {
  expect(renderTask(taskWith()).includes(`\n${key}:`)).toBe(['title', 'assignee', 'taskStatus'].includes(key));
  check(changeOfKey(key), ({ base, changed }) => {
    const task = parse(renderTask(changed, new MarkdownFile(renderTask(base))));
    expect(task).toEqual(changed);
    expect(taskFields.parse(task)[key]).toEqual(changed[key]);
    if (TASK_FIELDS[key].indexed) expect(summarize(task)[key]).toEqual(changed[key]);
  });
});

describe('merge', () => {
  const keys = TASK_KEYS.filter((key) => key !== 'uid');

  test.each([...changesOf(keys), ...CONDITION_CHANGES])(
    'a change to %s survives, whichever side wrote last',
    (_, changes) =>
      check(changes, ({ base, changed }) => {
        for (const minute of [30, 50]) {
          const merged = merge(base, noted(changed, 40), noted(base, minute));
          expect(withoutHistory(merged)).toEqual(withoutHistory(changed));
          expect(merged.history).toEqual(expect.arrayContaining(noted(noted(changed, 40), minute).history));
        }
      }),
  );

  const contestable = keys.filter(
    (key) => TASK_FIELDS[key].merge === 'latest' && !['flag', 'party'].includes(TASK_FIELDS[key].shape),
  );

  test.each(contestable)('of two changes to %s the later stands, and the history has the other', (key) => {
    const values = fc.uniqueArray(anyValue(TASK_FIELDS[key]), { minLength: 3, maxLength: 3, selector: JSON.stringify });
    check(values, (each) => {
      const [base, early, late] = each.map((value) => taskWith({ uid: 'u1', [key]: value }));
      const merged = merge(base, noted(early, 30), noted(late, 40));
      expect(merged[key]).toEqual(late[key]);
      expect(merged.history.at(-1).reason).toContain(`${key}: ${JSON.stringify(early[key])}`);
    });
  });
});

describe('undo', () => {
  const board = { hasEpic: () => true, mayDependOn: () => true };
  const undo = (task, step) => undoChange(task, person, step, board);
  const rule = (key) => TASK_FIELDS[key].undo;
  const restored = TASK_KEYS.filter((key) => TASK_FIELDS[key].name || !['never', 'withPlace'].includes(rule(key)));

  test.each([...changesOf(restored), ...CONDITION_CHANGES])('restores %s', (key, changes) =>
    check(changes, ({ base, changed }) => {
      const after = noted(changed, 40, key === 'requestAnswers' ? 'answer' : 'edit');
      const { task, kept } = undo(after, { before: base, after });
      expect({ task: withoutHistory(task), kept }).toEqual({ task: withoutHistory(base), kept: [] });
    }),
  );

  test.each(TASK_KEYS.filter((key) => rule(key) === 'withPlace'))('restores %s along with the lane', (key) =>
    check(changeOfKey(key), ({ base, changed }) => {
      const after = noted(withValidState({ ...changed, taskStatus: 'done' }), 40, 'move');
      expect(withoutHistory(undo(after, { before: base, after }).task)).toEqual(withoutHistory(base));
    }),
  );

  test.each(TASK_KEYS.filter((key) => key !== 'history' && key !== 'title'))('keeps a later change to %s', (key) =>
    check(changeOfKey(key), ({ base, changed }) => {
      const after = noted({ ...base, title: 'Renamed' }, 40, 'edit');
      const { task } = undo({ ...changed, title: after.title, history: after.history }, { before: base, after });
      expect(withoutHistory(task)).toEqual(withoutHistory(changed));
    }),
  );
});

// Random files, typed in every style, take random operations. For a longer search set AGB_SEED and AGB_RUNS.
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDocument } from 'yaml';
import { MarkdownFile } from '../../source/format/frontmatter/document.ts';
import { readEpic, readSettings, readTask } from '../../source/format/read.ts';
import { renderEpic, renderSettings, renderTask } from '../../source/format/render.ts';
import { isBoardError } from '../../source/model/errors.ts';
import { claim, release } from '../../source/model/rules/claims.ts';
import * as conditions from '../../source/model/rules/conditions.ts';
import { addNote, editTask } from '../../source/model/rules/content.ts';
import { answer, ask } from '../../source/model/rules/decisions.ts';
import * as lanes from '../../source/model/rules/lanes.ts';
import { STATE_KEYS } from '../../source/model/task.ts';
import { PROJECT_ID } from '../helpers/project.ts';
import { Typist } from '../store/helpers/typist.ts';

const SEED = Number(process.env.AGB_SEED ?? 1);
const RUNS = Number(process.env.AGB_RUNS ?? 250);
const TIME = '2026-10-17T00:48:47Z';
const BODY = '# The plan\n\n---\n\ntitle: not a key\n\n```yaml\na: [1\n```';
const LINES = [
  'Pay by card',
  'Save $10 and $&',
  '- item',
  '007',
  'no',
  'a: b #c',
  '"q"',
  "it's, [x]",
  '日本語 🎉',
  '\u001b[2J',
];
const TEXTS = [...LINES, 'one\n---\n`two`\n\n# three', ' lead\ntrail \n', 'a\r\nb', 'a\n  b\n...\n<<<<<<< c'];

const optional = (typist, fields) =>
  Object.fromEntries(
    typist.some(Object.entries(fields)).map(([key, value]) => [key, typist.roll(12) === 11 ? null : value]),
  );
/** Long values take a shorter way through the writer. */
const padding = (typist) => (typist.roll(4) === 3 ? ' and more'.repeat(250) : '');
const unknownKeys = (typist) =>
  optional(typist, { 'x-note': `Own words ${++typist.count}${padding(typist)}`, 'x-data': { size: ['010', 'ui'] } });

/** A list as people type it: one item may stand alone, and an item may be left empty. */
function typedList(typist, items) {
  if (items.length === 1 && typist.rarely()) return items[0];
  return typist.rarely() ? items.toSpliced(typist.roll(items.length + 1), 0, null) : items;
}

const TASK = {
  fields(typist) {
    const item = (fields) => typist.merged({ ...fields, ...(typist.rarely() && unknownKeys(typist)) });
    const condition = (number) =>
      typist.rarely()
        ? `It works ${number}`
        : item({ ...optional(typist, { id: `AC-${number}`, done: number === 2 }), text: `It works ${number}` });
    const entry = (reason) => item({ at: TIME, ...optional(typist, { kind: 'edit', actor: 'human' }), reason });
    const choices = [
      { id: 'a', label: 'Keep them' },
      { id: 'b', label: 'Drop them' },
    ];
    const state = typist.pick(
      { taskStatus: 'todo' },
      { taskStatus: 'doing', agentStatus: 'running', claimedBy: 'robot' },
      { taskStatus: 'done', archivedAt: TIME },
      {},
    );
    const question = { agentStatus: 'pending', pendingRequest: { question: 'Keep the orders', choices } };
    return {
      title: typist.pick('Fix the login', '1.10', 'a: b #c'),
      ...(typist.roll(4) === 3 ? question : optional(typist, state)),
      ...optional(typist, {
        epicId: 'CHECKOUT',
        review: typist.pick(false, true),
        labels: typedList(typist, typist.some(['ui', 'api', 'two words'])),
        dependsOn: typedList(typist, typist.some([3, 4, 5])),
        createdAt: TIME,
        taskStatusChangedAt: TIME,
        acceptance: typedList(typist, typist.some([1, 2, 3]).map(condition)),
        history: typedList(
          typist,
          typist.some(['Created it', `Fix the login${padding(typist)}`, 'Two\n\nparagraphs', 'Last']).map(entry),
        ),
      }),
    };
  },
  read: (file) => readTask(1, file).task,
  render: renderTask,
  change(task, { pick, some, roll }) {
    const context = {
      actor: { kind: 'human', name: 'robot', isNamed: true },
      now: `2026-11-0${1 + roll(9)}T00:00:00Z`,
    };
    const [line, text, ids] = [pick(...LINES), pick(...TEXTS), some(task.acceptance.map(({ id }) => id))];
    const choices = [
      { id: 'a', label: line },
      { id: 'no', label: text },
    ];
    const rule = pick(
      () => addNote(task, context, text),
      () => lanes.move(task, context, pick('todo', 'doing', 'done'), text),
      () =>
        editTask(
          task,
          context,
          pick({ title: line }, { epicId: pick(null, 'UI') }, { review: !task.review }, { body: text }),
        ),
      () => editTask(task, context, { addLabels: some([line, 'ui']), removeLabels: some(task.labels) }),
      () => editTask(task, context, { addDependsOn: some([4, 6]), removeDependsOn: some(task.dependsOn) }),
      () => conditions.addConditions(task, context, [text]),
      () => conditions.tickConditions(task, context, ids, roll(3) > 0),
      () => conditions.removeConditions(task, context, ids),
      () => conditions.rewordCondition(task, context, ids[0] ?? 'AC-1', text),
      () => ask(task, context, { question: text, choices }),
      () => answer(task, context, { choiceId: 'a', text }),
      () => (task.claimedBy ? release(task, context) : claim(task, context, { name: 'robot', blockedBy: [] })),
      () => (task.archivedAt ? lanes.restore : lanes.archive)(task, context),
    );
    try {
      return lanes.settle(rule(), context);
    } catch (error) {
      if (!isBoardError(error)) throw error;
      return task;
    }
  },
};

const order = (typist, ids) => typist.shuffled(typist.some(ids));

const EPIC = {
  fields: (typist) => ({
    name: 'New checkout',
    ...optional(typist, {
      color: '#3B82F6',
      createdAt: TIME,
      priority: typedList(typist, order(typist, [1, 2, 3, 4])),
    }),
  }),
  read: (file) => readEpic('CHECKOUT', file).epic,
  render: renderEpic,
  change: (epic, typist) => ({
    ...epic,
    ...typist.pick(
      { priority: order(typist, [1, 2, 3, 4, 5]) },
      { name: typist.pick(...LINES), color: '#000000' },
      { body: typist.pick(...TEXTS) },
    ),
  }),
};

const BOARD = {
  fields: (typist) => ({
    formatVersion: 1,
    id: PROJECT_ID,
    name: 'The shop',
    ...optional(typist, {
      epicOrder: order(typist, ['UI', 'API', 'NO']),
      priority: order(typist, [1, 2, 3]),
      nextTaskId: 7,
    }),
  }),
  read: readSettings,
  render: renderSettings,
  change: (settings, typist) => ({
    ...settings,
    ...typist.pick(
      { epicOrder: order(typist, ['UI', 'API', 'NO', 'Y']) },
      { priority: order(typist, [1, 2, 3, 4]) },
      { name: typist.pick(...LINES), nextTaskId: 12 },
    ),
  }),
};

/** The frontmatter as a second, independent YAML reader sees it. */
function secondOpinion(text) {
  const document = parseDocument(new MarkdownFile(text).parts.yaml, { merge: true, schema: 'failsafe' });
  expect(document.errors, text).toEqual([]);
  return document.toJS({ maxAliasCount: -1 });
}

const ownKeys = (map) => Object.entries(map ?? {}).filter(([key]) => /^x-(note|data)$/.test(key));
const itemsOf = (list) =>
  [list ?? []].flat().filter((item) => item && !/^(~|null)$/.test(typeof item === 'string' && item));

function expectOwnKeysKept(before, after, oldValue, newValue) {
  expect(ownKeys(after).sort()).toEqual(ownKeys(before).sort());
  for (const key of ['history', 'acceptance']) {
    itemsOf(before[key]).forEach((item, index) => {
      const place = key === 'history' ? index : newValue[key].findIndex(({ id }) => id === oldValue[key][index].id);
      if (place >= 0) expect(ownKeys(itemsOf(after[key])[place]).sort()).toEqual(ownKeys(item).sort());
    });
  }
}

function expectBytesKept(typed, text, touched) {
  expect(text.startsWith(typed.head)).toBe(true);
  if (!touched.has('body')) expect(text.endsWith(typed.end)).toBe(true);
  if (typed.ending === 'crlf') expect(text).not.toMatch(/(?<!\r)\n/);
  for (const comment of typed.comments) expect(text.split(comment).length - 1, comment).toBe(1);
  const changingAnchors = typed.chunks.flatMap(
    ({ key, text }) => (touched.has(key) && text.match(/(?<=&)a\d+/g)) || [],
  );
  let from = 0;
  for (const chunk of typed.chunks) {
    // An alias of a value that changes has to be written out.
    if (chunk.text.match(/(?<=\*)a\d+/g)?.some((name) => changingAnchors.includes(name))) continue;
    const isAppendedTo = chunk.key === 'history' && /^[^:]*:[^:[{]*\n *-\s/.test(chunk.text.replace(/#.*/g, ''));
    if (touched.has(chunk.key) && !isAppendedTo) continue;
    for (const line of chunk.text.split(/(?<=\n)/)) {
      from = text.indexOf(line, from);
      expect(from, `${chunk.key}: ${line}`).not.toBe(-1);
    }
  }
}

function checkOneFile(format, typist, log) {
  const fields = { ...format.fields(typist), ...unknownKeys(typist) };
  const typed = typist.file(fields, typist.pick(BODY, ''));
  let { text } = typed;
  log.push(text);
  const clean = format.read(new MarkdownFile(`---\n${JSON.stringify(fields).replaceAll(`"<<":`, '<<: ')}\n---\n`));
  const words = (value) => JSON.stringify({ ...value, body: '' }).replace(/(\\n)+"/g, '"');
  expect(words(format.read(new MarkdownFile(text)))).toBe(words(clean));

  const touched = new Set();
  for (let step = 0; step < 4; step++) {
    const file = new MarkdownFile(text);
    const before = format.read(file);
    const after = format.change(before, typist);
    const changed = Object.keys(after).filter((key) => !isDeepStrictEqual(before[key], after[key]));
    log.push(JSON.stringify(changed.map((key) => [key, key === 'history' ? after[key].at(-1) : after[key]])));
    const written = format.render(after, file);
    log.push(written);
    // A state that the lane ruled out is mended when the state next changes.
    const isNewState = changed.some((key) => [...STATE_KEYS, 'review', 'archivedAt'].includes(key));
    for (const key of [...changed, ...(isNewState ? STATE_KEYS : [])]) touched.add(key);
    if (changed.length === 0) expect(written).toBe(text);
    expect(format.read(new MarkdownFile(written))).toEqual(after);
    expectOwnKeysKept(secondOpinion(text), secondOpinion(written), before, after);
    expectBytesKept(typed, written, touched);
    text = written;
    log.splice(0, 2);
  }
}

test.each([
  ['TASK.md', TASK, RUNS],
  ['EPIC.md', EPIC, RUNS / 2],
  ['BOARD.md', BOARD, RUNS / 2],
])('any %s keeps its comments, unknown keys and untouched lines', { timeout: 600_000 }, (_name, format, numRuns) => {
  const rolls = fc.array(fc.noBias(fc.nat(839)), { minLength: 1200, maxLength: 1200 });
  const property = fc.property(rolls, (numbers) => {
    let next = 0;
    const log = [];
    try {
      checkOneFile(format, new Typist((sides) => numbers[next++ % numbers.length] % sides), log);
    } catch (error) {
      throw new Error(`${error.message}\n${log.join('\n=====\n')}`, { cause: error });
    }
  });
  const { failed, errorInstance } = fc.check(property, { seed: SEED, numRuns: Math.ceil(numRuns), endOnFailure: true });
  if (failed) throw errorInstance;
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MarkdownFile } from '../../source/format/frontmatter/document.ts';
import { readTask } from '../../source/format/read.ts';
import { mergeBoardFile } from '../../source/merge/file/merge-file.ts';
import { markdown, PROJECT_ID } from '../helpers/project.ts';

const TASK = 'tasks/1/TASK.md';
const at = (minute) => `2026-10-17T10:${String(minute).padStart(2, '0')}:00Z`;
const entry = (minute, reason = `At ${minute}.`) => ({ at: at(minute), reason });
const condition = (number, text, done = false) => ({ id: `AC-${number}`, text, done });
const parse = (text) => readTask(1, new MarkdownFile(text)).task;

/** Also checks that the other direction gives the same file. */
function merge(base, ours, theirs, file = TASK) {
  const result = mergeBoardFile({ file, base, ours, theirs });
  expect(result.isClean, result.text).toBe(true);
  expect(mergeBoardFile({ file, base, ours: theirs, theirs: ours })).toEqual(result);
  return result.text;
}

/** The task that results when one side makes its change at minute 1, and the other at minute 2. */
function mergeFields(base, earlier, later) {
  const version = (fields, ...entries) =>
    markdown({ uid: 'u1', title: 'Task', history: [entry(0), ...entries], ...base, ...fields });
  const task = parse(merge(version({}), version(earlier, entry(1)), version(later, entry(2))));
  return { ...task, note: task.history.find(({ kind }) => kind === 'merge')?.reason };
}

const withBody = (body) => markdown({ uid: 'u1', title: 'Task' }, body);

describe('keys', () => {
  test('different keys merge, and histories unite in time order', () => {
    const task = mergeFields({}, { title: 'New', history: [entry(0), entry(1), entry(3)] }, { epicId: 'SHOP' });
    expect(task).toMatchObject({ title: 'New', epicId: 'SHOP', history: [0, 1, 2, 3].map((each) => entry(each)) });
  });

  test('the later side wins a key, and the history keeps the other value', () => {
    const task = mergeFields({}, { title: 'Early' }, { title: 'Late' });
    expect(task).toMatchObject({ title: 'Late', note: 'Merged. The other side had title: "Early".' });
  });

  test('an entry that both sides have counts once, and one that was made twice, twice', () => {
    const task = mergeFields({}, { history: [entry(0), entry(2), entry(1), entry(1)] }, {});
    expect(task.history).toEqual([0, 1, 1, 2].map((each) => entry(each)));
  });

  test('lists keep the additions and removals of both', () => {
    const task = mergeFields(
      { labels: ['a', 'b', 'c'], dependsOn: [2, 3] },
      { labels: ['b', 'c', 'd'], dependsOn: [3] },
      { labels: ['a', 'c', 'e'], dependsOn: [2, 3, 4] },
    );
    expect(task).toMatchObject({ labels: ['c', 'd', 'e'], dependsOn: [3, 4], note: undefined });
  });

  test('answers unite', () => {
    const answer = (minute) => ({ requestId: `r${minute}`, question: 'Which?', text: 'This', at: at(minute) });
    const task = mergeFields({}, { requestAnswers: [answer(1)] }, { requestAnswers: [answer(2)] });
    expect(task.requestAnswers).toMatchObject([answer(1), answer(2)]);
  });
});

describe('state', () => {
  const running = (claimedBy) => ({ taskStatus: 'doing', agentStatus: 'running', claimedBy });
  const asking = {
    agentStatus: 'pending',
    pendingRequestId: 'r1',
    pendingRequest: { question: 'Which?', choices: [{ id: 'a', label: 'This' }] },
  };

  test('a double claim is recorded', () => {
    const task = mergeFields({}, running('ann'), running('bo'));
    expect(task.claimedBy).toBe('bo');
    expect(task.note).toMatch(/Claimed twice: bo keeps it.*claimed by ann/);
  });

  test('lane, claim and question come from one side, and a lost question is recorded', () => {
    const task = mergeFields({}, asking, running('bo'));
    expect(task).toMatchObject({ ...running('bo'), pendingRequest: null, pendingRequestId: null });
    expect(task.note).toContain('asking "Which?" (This)');
  });

  test('a later note does not undo a move', () => {
    const moved = { taskStatus: 'done', taskStatusChangedAt: at(1) };
    expect(mergeFields({}, moved, {})).toMatchObject({ ...moved, note: undefined });
  });

  test.each([{ assignee: 'human' }, { archivedAt: at(1) }])('%j on one side ends the claim of the other', (fields) => {
    const task = mergeFields({}, fields, running('bo'));
    expect(task).toMatchObject({ ...fields, agentStatus: 'idle', claimedBy: null });
    expect(task.note).toContain('claimed by bo');
  });

  test('a new condition takes a task out of review', () => {
    const base = { review: true, taskStatus: 'doing' };
    expect(mergeFields(base, { acceptance: [condition(1, 'More')] }, { submittedAt: at(2) }).submittedAt).toBeNull();
  });
});

describe('conditions', () => {
  const mergeConditions = (...lists) => mergeFields(...lists.map((acceptance) => ({ acceptance }))).acceptance;
  const [one, two] = [condition(1, 'One'), condition(2, 'Two')];

  test('merge by ID', () => {
    expect(mergeConditions([one, two], [condition(1, 'First'), two], [condition(1, 'One', true)])).toEqual([
      condition(1, 'First', true),
    ]);
  });

  test('of two new ones with one ID, one gets the next', () => {
    expect(mergeConditions([one], [one, condition(2, 'Other')], [one, two])).toEqual([one, two, condition(3, 'Other')]);
  });

  test('a tick follows a condition that an earlier merge renumbered', () => {
    const renumbered = [condition(1, 'Other'), condition(2, 'One')];
    expect(mergeConditions([one], renumbered, [condition(1, 'One', true)])).toEqual([
      condition(1, 'Other'),
      condition(2, 'One', true),
    ]);
  });

  test('new words outlast a removal', () => {
    expect(mergeConditions([one, two], [one, condition(2, 'Second')], [one])).toEqual([one, condition(2, 'Second')]);
  });
});

describe('the body', () => {
  test.each([
    ['neighbouring lines', 'a\nb\nc', 'A\nb\nc', 'a\nB\nc', 'A\nB\nc'],
    ['two additions at the end', 'a', 'a\n\nb', 'a\n\nc', 'a\n\nb\n\nc'],
    ['an addition that holds the other', 'a', 'a\nb', 'a\nb\nc', 'a\nb\nc'],
    ['an addition that both have, beside a change', 'a', 'a\nb', 'A\nb', 'A\nb'],
    ['additions that begin alike', 'a', 'a\n\nb\n\nc', 'a\n\nb\n\nd', 'a\n\nb\n\nc\n\nd'],
    ['two added code blocks', 'a', 'a\n```\nb\nc\n```', 'a\n```\nb\nd\n```', 'a\n```\nb\nc\n```\n```\nb\nd\n```'],
    ['two first texts', '', 'a', 'b', 'a\nb'],
    ['a removal beside an addition', 'a\nb', 'a', 'a\nb\nc', 'a\nc'],
    ['one removal made twice', 'a\nb\nc\nd', 'a\nc\nd', 'a\nc\nD', 'a\nc\nD'],
  ])('merges %s', (_name, base, ours, theirs, expected) => {
    expect(parse(merge(withBody(base), withBody(ours), withBody(theirs))).body).toBe(expected);
  });

  test('edits to one line get markers, around that line alone', () => {
    const theirs = markdown({ uid: 'u1', title: 'New' }, 'a\ntheirs');
    expect(mergeBoardFile({ file: TASK, base: withBody('a\nb'), ours: withBody('a\nours'), theirs })).toEqual({
      isClean: false,
      conflict: 'same-lines',
      text: markdown({ uid: 'u1', title: 'New' }, 'a\n<<<<<<< ours\nours\n=======\ntheirs\n>>>>>>> theirs'),
    });
  });

  test('no new line is ever lost', () => {
    const edits = fc.array(fc.tuple(fc.nat(6), fc.nat(2), fc.boolean()), { maxLength: 3 });
    const base = ['a', '', 'b', 'c', '', 'd'];
    const edited = (side, list) =>
      list.reduce(
        (lines, [start, count, adds], index) => lines.toSpliced(start, count, ...(adds ? [side + index] : [])),
        base,
      );
    const property = fc.property(edits, edits, (left, right) => {
      const sides = [edited('ours', left), edited('theirs', right)];
      const [ours, theirs] = sides.map((lines) => withBody(lines.join('\n')));
      const lines = mergeBoardFile({ file: TASK, base: withBody(base.join('\n')), ours, theirs }).text.split('\n');
      for (const line of sides.flat().filter((each) => each.length > 1)) {
        expect(lines.filter((each) => each === line)).toHaveLength(1);
      }
    });
    fc.assert(property, { seed: 5, numRuns: 300 });
  });
});

describe('what agboard does not know', () => {
  const base = `---
# Shared comment
# Goes away
uid: u1
title: Task
estimate: 3
obsolete: yes
meta:
  size: 010
acceptance:
  - id: AC-1
    text: One
history:
  - at: ${at(0)}
    reason: Created.
---
`;
  const earlier = `---
# Shared comment
uid: u1
title: Task # Early, beside a key
# Early, above a key
estimate: 5
meta:
  size: 010
  early: [1, 2]
notes: |
  Two
  lines
acceptance:
  - id: AC-1
    text: One
  - id: AC-2
    text: Early # Early, in a condition
    proof: 007
history:
  - at: ${at(0)}
    reason: Created.
  # Early, above an entry
  - at: ${at(1)}
    reason: Early.
    link: 'https://example.invalid'
---
`;
  const later = base
    .replace('uid: u1', 'uid: u1 # Late\nteam: web')
    .replace('010', '010\n  late: true')
    .replace('text: One', 'text: One\n  - id: AC-2\n    text: Late')
    .replace('Created.', `Created.\n  - at: ${at(2)}\n    reason: Late.`);
  const expected = `---
# Shared comment
uid: u1 # Late
team: web
title: Task # Early, beside a key
# Early, above a key
estimate: 5
meta:
  size: 010
  late: true
  early: [1, 2]
acceptance:
  - id: AC-1
    text: One
  - id: AC-2
    text: Late
  - id: AC-3
    text: Early # Early, in a condition
    done: false
    proof: 007
history:
  - at: ${at(0)}
    reason: Created.
  # Early, above an entry
  - at: ${at(1)}
    reason: Early.
    link: 'https://example.invalid'
  - at: ${at(2)}
    reason: Late.
  - at: ${at(2)}
    kind: merge
    reason: Merged. Both sides had an AC-2, so "Early" is now AC-3.
notes: |
  Two
  lines
---
`;

  test('the comments and keys of both sides stay, as typed and in their places', () => {
    expect(merge(base, earlier, later)).toBe(expected);
  });

  test('so do Windows line ends and a BOM', () => {
    const saved = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
    expect(merge(saved(base), saved(earlier), saved(later))).toBe(saved(expected));
  });

  test('a key that both set differently is recorded like any other', () => {
    expect(mergeFields({ estimate: 1 }, { estimate: 2 }, { estimate: 3 }).note).toContain('estimate: "2"');
  });

  test('a file that is only a heading stays without frontmatter', () => {
    expect(merge('# Old\n\ntext\n', '# New\n\ntext\n', '# Old\n\ntext\nmore\n')).toBe('# New\n\ntext\nmore\n');
  });

  test('a broken file merges by lines', () => {
    const [ours, theirs] = [base.replace('title: Task', 'title: a: b'), base.replace('One', 'First')];
    expect(merge(base, ours, theirs)).toBe(ours.replace('One', 'First'));
    expect(mergeBoardFile({ file: TASK, base, ours, theirs: earlier })).toMatchObject({ conflict: 'unreadable' });
  });
});

test.each([
  ['two uids', withBody('a'), withBody('b'), markdown({ uid: 'u2', title: 'Task' }, 'a')],
  ['two additions without a uid', '', '# One\n', '# One\n\nmore\n'],
])('%s are two tasks, and both stay whole', (_name, base, ours, theirs) => {
  expect(mergeBoardFile({ file: TASK, base, ours, theirs })).toEqual({
    isClean: false,
    conflict: 'different-tasks',
    text: `<<<<<<< ours\n${ours}=======\n${theirs}>>>>>>> theirs\n`,
  });
});

describe('epics and the board', () => {
  const mergePlans = (file, common, ...versions) => {
    const text = merge(...versions.map((fields) => markdown({ ...common, ...fields })), file);
    return { text, values: new MarkdownFile(text).values };
  };
  const mergeEpics = (...versions) => mergePlans('epics/SHOP/EPIC.md', {}, ...versions);

  test('an order keeps one side’s reordering and the other’s additions and removals', () => {
    const { values } = mergeEpics({ priority: [1, 2, 3] }, { priority: [3, 2, 1] }, { priority: [9, 1, 3, 4] });
    expect(values.priority).toEqual(['9', '3', '4', '1']);
  });

  test('the values that lost become comments', () => {
    const { text, values } = mergeEpics(
      { name: 'Old', priority: [1, 2, 3] },
      { name: 'A', priority: [2, 1, 3] },
      { name: 'B', priority: [3, 2, 1] },
    );
    expect(values).toEqual({ name: 'B', priority: ['3', '2', '1'] });
    expect(text).toContain('# Merged. The other side had name: "A".\n# Merged. The other side had priority: [2,1,3].');
  });

  test('the floor for IDs is the higher one', () => {
    const common = { formatVersion: 1, id: PROJECT_ID, name: 'shop' };
    const { values } = mergePlans('BOARD.md', common, {}, { nextTaskId: 12 }, { nextTaskId: 9, epicOrder: ['B'] });
    expect(values).toMatchObject({ nextTaskId: '12', epicOrder: ['B'] });
  });
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readSource } from '../../source/import/read-source.ts';
import { boardProject, SLOW } from '../helpers/project.ts';
import { beadsFile, imported, link, runImport, sourceFolder, stateOf } from '../helpers/sources.ts';

test('every field of an issue finds its place', async () => {
  const { task, sourceIds } = await imported(
    beadsFile([
      {
        id: 'sh-1',
        title: 'Retry\npayments',
        status: 'closed',
        priority: 0,
        issue_type: 'bug',
        labels: ['money'],
        assignee: 'billing',
        description: 'It fails.\r\nOften.',
        design: 'Back off.',
        notes: 'Seen on Friday.',
        close_reason: 'Fixed',
        acceptance_criteria: 'All of these:\n1. Three tries\n2. Then a mail',
        created_at: '2026-03-01T09:30:00.123456789-08:00',
        closed_at: '2026-03-02T00:00:00Z',
        dependencies: [link('sh-2'), link('sh-9', 'discovered-from')],
        comments: [{ id: 4, author: 'desk', text: 'Again!', created_at: '2026-03-01T20:00:00+01:00', mood: 'cross' }],
        custom: { team: 'core', flags: [1, false] },
      },
      { id: 'sh-2', acceptance_criteria: 'It just works.' },
    ]),
  );
  expect(task('sh-1')).toMatchObject({
    title: 'Retry payments',
    taskStatus: 'done',
    labels: ['money', 'bug', 'P0'],
    createdAt: '2026-03-01T17:30:00Z',
    taskStatusChangedAt: '2026-03-02T00:00:00Z',
    acceptance: [{ text: 'Three tries' }, { text: 'Then a mail' }],
    body: [
      'It fails.\nOften.',
      '## Design\n\nBack off.',
      '## Acceptance criteria\n\nAll of these:',
      '## Notes\n\nSeen on Friday.',
      '## Close reason\n\nFixed',
      '## From beads\n\n- discovered-from: sh-9\n- assignee: billing\n- custom:\n  - team: core\n  - flags:\n    - 1\n    - false',
    ].join('\n\n'),
  });
  expect(task('sh-1').history).toContainEqual({
    at: '2026-03-01T19:00:00Z',
    by: 'desk',
    reason: 'Again!\n\n- mood: cross',
  });
  expect(sourceIds(task('sh-1').dependsOn)).toEqual(['sh-2']);
  expect(task('sh-2').acceptance).toEqual([{ id: 'AC-1', text: 'It just works.', done: false }]);
});

test('statuses give lanes, and a label where the lane says less', async () => {
  const statuses = ['open', 'in_progress', 'hooked', 'deferred', 'blocked', 'closed'];
  const { tasks } = await imported(beadsFile(statuses.map((status) => ({ id: status, status }))));
  expect(tasks.map((task) => [task.taskStatus, task.isDraft, ...task.labels])).toEqual([
    ['todo', false],
    ['doing', false],
    ['doing', false, 'hooked'],
    ['todo', true],
    ['todo', true, 'blocked'],
    ['done', false],
  ]);
});

test('a parent is the last task of its epic, also when it is a child itself', async () => {
  const child = (id, parent, priority) => ({ id, priority, dependencies: [link(parent, 'parent-child')] });
  const { orderOf, epic, task } = await imported(
    beadsFile([
      { id: 'top', title: 'Checkout', description: 'The plan.', issue_type: 'epic', priority: 0 },
      child('late', 'top', 3),
      child('soon', 'top', 1),
      { ...child('middle', 'top', 0), title: '3D Secure' },
      { id: 'leaf', parent: 'middle' },
    ]),
  );
  expect(orderOf('CHECKOUT')).toEqual(['soon', 'late', 'top']);
  expect(orderOf('EPIC-3D-SECURE')).toEqual(['leaf', 'middle']);
  expect(epic('CHECKOUT').body).toBe('The plan.');
  expect(task('middle').body).toContain('- parent: top');
});

test('every row is accounted for, and a dry run says the same', async () => {
  const file = beadsFile([
    { id: 'good', dependencies: [link('huge')] },
    { _type: 'memory', key: 'k' },
    { id: 'gone', status: 'tombstone' },
    '{"id": "cut',
    '',
    '[1]',
    '<<<<<<< HEAD',
    { id: 'untitled', title: ' ' },
    `{"id":"deep","title":"t","x":${'['.repeat(5000)}${']'.repeat(5000)}}`,
    { id: 'huge', issue_type: 'epic', description: 'x'.repeat(2 ** 21) },
  ]);
  const { report, board } = await imported(file);
  expect(report).toMatchObject({ imported: 1, skipped: 8 });
  expect(report.warnings.map((line) => Number(/:(\d+)/.exec(line)[1]))).toEqual([2, 3, 4, 6, 7, 8, 9, 10, 1]);
  expect(board.problems).toEqual([]);
  expect(await runImport(file, boardProject(), { isDryRun: true })).toEqual(report);
});

test('a dependency that would close a cycle becomes a warning', async () => {
  const on = (id, ...others) => ({ id, dependencies: others.map((other) => link(other)) });
  const { report, board, task } = await imported(beadsFile([on('a', 'b', 'a'), on('b', 'c'), on('c', 'a')]));
  expect(['a', 'b', 'c'].map((id) => task(id).dependsOn.length)).toEqual([1, 1, 0]);
  expect(report.warnings).toEqual(Array(2).fill(expect.stringContaining('a would close a cycle')));
  expect(board.problems).toEqual([]);
});

test('text past a limit goes whole into the body', async () => {
  const [title, label, comment, condition] = [
    '😀'.repeat(201),
    'l'.repeat(201),
    'c'.repeat(10_001),
    'a'.repeat(10_001),
  ];
  const description = '<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs';
  const row = {
    id: 'a',
    title,
    description,
    labels: [label],
    comments: [{ text: comment }],
    acceptance_criteria: condition,
  };
  const { tasks, board } = await imported(beadsFile([row]));
  expect(tasks[0].title).toBe(`${'😀'.repeat(199)}…`);
  expect(tasks[0].history[0].reason).toHaveLength(10_000);
  for (const text of [title, label, comment, condition, '<<<<<<< ours']) expect(tasks[0].body).toContain(text);
  expect(board.problems).toEqual([]);
});

test('no word of any field is lost, whatever surrounds it', async () => {
  const noise = fc.array(
    fc.constantFrom('\n', '\r', ' ', '- [x] ', '- ', '```', '---', ': ', ' #', '\t', '"', '\u001b', '\u2028'),
  );
  const keys = ['title', 'description', 'design', 'notes', 'acceptance_criteria', 'status', 'priority', 'issue_type'];
  const more = ['labels', 'created_at', 'closed_at', 'parent', 'comments', 'dependencies', 'unheard_of'];
  const text = (key) => fc.tuple(noise, noise).map(([left, right]) => `${left.join('')}word_${key}${right.join('')}`);
  const value = (key) => fc.oneof(text(key), fc.tuple(text(key)), fc.tuple(fc.record({ text: text(key) })));
  const fields = [...keys, ...more].map((key) => [key, key === 'title' ? text(key) : value(key)]);
  const rows = fc.sample(fc.record(Object.fromEntries(fields)), { seed: 5, numRuns: 60 });
  const { tasks, board } = await imported(beadsFile(rows.map((row, id) => ({ ...row, id }))));
  expect(tasks).toHaveLength(60);
  for (const task of tasks) for (const key of [...keys, ...more]) expect(JSON.stringify(task)).toContain(`word_${key}`);
  expect(board.problems).toEqual([]);
});

test(
  'a chain of 12,000 dependencies is planned, each after the one it needs',
  SLOW,
  async () => {
    const rows = Array.from({ length: 12_000 }, (_, id) => ({ id: `a-${id}`, dependencies: [link(`a-${id + 1}`)] }));
    const { tasks } = (await readSource({ path: beadsFile(rows), cwd: '/' })).plan;
    expect(tasks).toHaveLength(12_000);
    expect(tasks.every((task, index) => task.dependsOn[0] === tasks[index - 1])).toBe(true);
  },
  120_000,
);

const childOf = (parent) => [link(parent, 'parent-child')];

test('only what beads calls ready is offered', async () => {
  const { offered, task, report } = await imported(
    beadsFile([
      { id: 'gate' },
      { id: 'was-deferred', defer_until: '2020-01-01T00:00:00Z' },
      { id: 'blocked', status: 'blocked' },
      { id: 'deferred', defer_until: '2099-01-01T00:00:00Z' },
      { id: 'pinned', pinned: true },
      { id: 'mail', issue_type: 'message' },
      { id: 'odd', status: 'simmering' },
      { id: 'odd-too', status: 'Simmering' },
      { id: 'shouting', dependencies: [link('gate', 'BLOCKS')] },
      { id: 'waiting', dependencies: [link('gate', 'waits_for')] },
      { id: 'epic', issue_type: 'epic', dependencies: [link('gate')] },
      { id: 'child', dependencies: [link('epic', 'Parent-Child')] },
      { id: 'grandchild', dependencies: childOf('child') },
      { id: 'shelved', issue_type: 'epic', status: 'deferred' },
      { id: 'on-the-shelf', dependencies: childOf('shelved') },
    ]),
  );
  expect(offered).toEqual(['gate', 'was-deferred']);
  expect(stateOf(task('grandchild'))).toBe('todo');
  expect(task('deferred').body).toContain('2099-01-01');
  expect(report.warnings).toEqual([expect.stringMatching(/"simmering" is not understood.* 2 tasks/)]);
});

test('a parent waits for its open children, unless the source says the opposite', async () => {
  const { offered, report } = await imported(
    beadsFile([
      { id: 'a', dependencies: [link('a1'), link('a2')] },
      { id: 'a1', parent: 'a' },
      { id: 'a2', parent: 'a' },
      { id: 'b' },
      { id: 'b1', parent: 'b' },
      { id: 'c' },
      { id: 'c1', parent: 'c', dependencies: [link('c')] },
      { id: 'd' },
      { id: 'd1', parent: 'd', status: 'closed' },
    ]),
  );
  expect(offered.toSorted()).toEqual(['a1', 'a2', 'b1', 'c', 'd']);
  expect(report.warnings).toEqual([]);
});

test('priority holds across epics, and for tasks that have none', async () => {
  const { offered, task } = await imported(
    beadsFile([
      { id: 'Animations', issue_type: 'epic', priority: 0 },
      { id: 'someday', priority: 4, parent: 'Animations' },
      { id: 'Billing', issue_type: 'epic' },
      { id: 'soon', priority: 1, parent: 'Billing' },
      { id: 'fire', priority: 0 },
      { id: 'usual', priority: 2 },
      { id: 'idle', priority: 4 },
    ]),
  );
  expect(offered).toEqual(['fire', 'soon', 'usual', 'someday', 'idle']);
  expect([task('fire').epicId, task('idle').epicId]).toEqual(['PRIORITY-P0', null]);
});

test.each(['## Acceptance Criteria', '**Acceptance criteria:**', 'Acceptance Criteria:'])(
  'the list under "%s" in a description gives conditions',
  async (heading) => {
    const description = `Why.\n\n${heading}\n- [x] One\n- [ ] Two\n\n## Notes\n- Three`;
    const { tasks } = await imported(beadsFile([{ id: 'a', description, acceptance_criteria: 'Two' }]));
    expect(tasks[0].acceptance).toEqual([
      { id: 'AC-1', text: 'Two', done: false },
      { id: 'AC-2', text: 'One', done: true },
    ]);
    expect(tasks[0].body).toBe('Why.\n\n## Notes\n- Three');
  },
);

test.each(['issues.json', 'issues.jsonl'])('a JSON list in %s reads like the lines', async (name) => {
  const rows = [{ id: 'a', title: 'A' }, 7, { id: 'b', title: 'B', dependencies: [link('a')] }];
  const { offered, report } = await imported(
    `${sourceFolder({ [name]: `\ufeff${JSON.stringify(rows, null, 2)}` })}/${name}`,
  );
  expect(offered).toEqual(['a']);
  expect(report).toEqual({ imported: 2, skipped: 1, warnings: [expect.stringContaining('item 2')] });
});

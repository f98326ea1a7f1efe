// Files as people and agents type them.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { addConditions, tickConditions } from '../../source/operations/tasks/conditions.ts';
import { addNote, editTask } from '../../source/operations/tasks/content.ts';
import { moveTask } from '../../source/operations/tasks/lanes.ts';
import { readBoard } from '../../source/store/reading/read-board.ts';
import { loadEpic, loadTask } from '../../source/store/reading/read-items.ts';
import { boardProject, sessionOf } from '../helpers/project.ts';

const FILE = 'tasks/1/TASK.md';
const frontmatter = (...lines) => `---\n${lines.join('\n')}\n---\n`;
const titled = (...lines) => frontmatter('title: Pay', ...lines);

async function boardWith(content) {
  const project = boardProject();
  project.writeEpic('CHECKOUT');
  project.writeTask(12);
  project.write(FILE, content);
  const board = await readBoard(project.root);
  return { project, board, problems: board.problems, task: () => loadTask(project.root, 1).value };
}

describe('however it was saved, a file reads as the clean one and a note only adds lines', () => {
  const CLEAN = `${titled('labels: [ui]', 'history:', '  - at: 2026-10-17T00:48:47Z', '    reason: Created.')}\nOne\n\nTwo\n`;
  test.each([
    ['a BOM', `\ufeff${CLEAN}`],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['a BOM, blank lines and CRLF', `\ufeff\n \n${CLEAN}`.replaceAll('\n', '\r\n')],
    ['CRLF in the body only', CLEAN.replace(/\nOne[\s\S]*/, (body) => body.replaceAll('\n', '\r\n'))],
    ['CRLF in the frontmatter only', CLEAN.replace(/^[\s\S]*---\n/, (head) => head.replaceAll('\n', '\r\n'))],
    ['blank lines before the frontmatter', `\n\n${CLEAN}`],
    ['spaces after ---', CLEAN.replaceAll('---', '--- \t')],
    ['... as the closing line', CLEAN.replace('.\n---', '.\n...')],
    ['no blank line before the body', CLEAN.replace('\nOne', 'One')],
    ['no final newline', CLEAN.trimEnd()],
  ])('%s', async (_name, text) => {
    const { project, problems, task } = await boardWith(text);
    expect(problems).toEqual([]);
    expect(task()).toEqual((await boardWith(CLEAN)).task());
    await addNote(sessionOf(project), 1, 'Seen.');
    expect(project.readTask(1).replace(/ {2}- at: \S+\s+actor: human\s+reason: Seen\.\r?\n/, '')).toBe(text);
    expect(task().history).toHaveLength(2);
  });
});

const unmet = (id, text) => ({ id, text, done: false });

test.each([
  ['taskStatus: Todo', { taskStatus: 'todo' }],
  ['taskStatus: To Do', { taskStatus: 'todo' }],
  ['taskStatus: in progress', { taskStatus: 'doing' }],
  ['taskStatus: In-Progress\nagentStatus: RUNNING', { taskStatus: 'doing', agentStatus: 'running' }],
  ['taskStatus: DONE', { taskStatus: 'done' }],
  ['assignee: AI', { assignee: 'ai' }],
  ['assignee: Human', { assignee: 'human' }],
  ['isDraft: Yes\nreview: "true"', { isDraft: true, review: true }],
  ['acceptance: [{text: a, done: yes}, {text: b, done: off}]', { acceptance: [{ done: true }, { done: false }] }],
  ['epicId: checkout', { epicId: 'CHECKOUT' }],
  ['dependsOn: 12', { dependsOn: [12] }],
  ['dependsOn: ["12"]', { dependsOn: [12] }],
  ['dependsOn: ["#12", 12]', { dependsOn: [12] }],
  ['dependsOn: !!int 012', { dependsOn: [12] }],
  ['labels: ui', { labels: ['ui'] }],
  ['labels: [1.0, no]', { labels: ['1.0', 'no'] }],
  [
    'labels:\nepicId: ~\ndependsOn: ""\nhistory: null\ntaskStatus:',
    { labels: [], epicId: null, dependsOn: [], taskStatus: 'todo' },
  ],
  ['createdAt: 2026-10-17T02:48:47+02:00', { createdAt: '2026-10-17T00:48:47Z' }],
  ['createdAt: 2026-10-16 19:18:47 -0530', { createdAt: '2026-10-17T00:48:47Z' }],
  ['createdAt: 2026-10-17T00:48:47.999Z', { createdAt: '2026-10-17T00:48:47Z' }],
  ['createdAt: 2026-10-17 9:30', { createdAt: '2026-10-17T09:30:00Z' }],
  ['createdAt: !!timestamp 2026-10-17', { createdAt: '2026-10-17T00:00:00Z' }],
  ['acceptance: It works', { acceptance: [unmet('AC-1', 'It works')] }],
  [
    'acceptance:\n- Bare\n- {id: AC-4, text: Known}\n- text: No ID',
    { acceptance: [unmet('AC-5', 'Bare'), unmet('AC-4', 'Known'), unmet('AC-6', 'No ID')] },
  ],
  ['<<: {labels: [ui]}\nestimate: 3 # days', { labels: ['ui'] }],
])('%j means what it seems to, and a write leaves it as typed', async (lines, meaning) => {
  const { project, problems, task } = await boardWith(titled(lines));
  expect(problems).toEqual([]);
  expect(task()).toMatchObject(meaning);
  await editTask(sessionOf(project), 1, { title: 'Paid' });
  expect(task()).toMatchObject(meaning);
  for (const line of lines.replace('history: null\n', '').split('\n'))
    expect(project.readTask(1)).toContain(`\n${line}\n`);
});

test.each(['1.10', '007', 'no', '1e3', '0x1F', '2026-10-17', 'true', '12:30', 'C#'])(
  'the title %s is that text',
  async (title) => {
    expect((await boardWith(frontmatter(`title: ${title}`))).task().title).toBe(title);
  },
);

test.each([
  '# Pay\n\nText\n',
  'Pay\n===\n',
  '\ufeff## Pay ##\r\n',
  '---\n---\n# Pay',
  '---\n# a comment\n---\n```\n# code\n```\n# Pay\n',
])('%j is a task called Pay, and its Markdown outlasts a move', async (text) => {
  const { project, problems, task } = await boardWith(text);
  const { title, body } = task();
  expect({ title, problems }).toEqual({ title: 'Pay', problems: [] });
  await moveTask(sessionOf(project), 1, 'doing');
  expect(task()).toMatchObject({ title, body, taskStatus: 'doing' });
});

test('conditions without IDs keep the ones they were shown with', async () => {
  const { project, task } = await boardWith(titled('acceptance:', '  - First # keep', '  - Second', '  - Third'));
  await tickConditions(sessionOf(project), 1, ['AC-2'], true);
  expect(task().acceptance).toEqual([
    unmet('AC-1', 'First'),
    { id: 'AC-2', text: 'Second', done: true },
    unmet('AC-3', 'Third'),
  ]);
  expect(project.readTask(1)).toContain('# keep');
});

test('a comment under an item stays with it when items and keys are added', async () => {
  const item = ['acceptance:', '  - id: AC-1', '    text: First', '    # on a phone too'];
  const { project } = await boardWith(titled(...item));
  await addConditions(sessionOf(project), 1, ['Second']);
  const added = ['  - id: AC-2', '    text: Second', '    done: false', 'history:'];
  expect(project.readTask(1)).toContain([...item, ...added].join('\n'));
  expect(project.readTask(1).split('#')).toHaveLength(2);
});

test('an alias keeps its value when its anchor changes', async () => {
  const { project } = await boardWith(titled('labels: &own ui', 'history:', '- {at: 2026-10-17, area: *own }'));
  await editTask(sessionOf(project), 1, { addLabels: ['api'] });
  expect(project.readTask(1)).toContain('labels: &own [ui, api]\nhistory:\n- {at: 2026-10-17, area: "ui" }\n');
});

test('a move changes the status, its times and one history entry', async () => {
  const before = titled('taskStatus: "todo"   # lane', 'size: 010', 'history:', '- {at: 2026-10-17, reason: Created.}');
  const { project } = await boardWith(before);
  const { after } = await moveTask(sessionOf(project), 1, 'doing');
  const at = after.startedAt;
  const times = [`startedAt: ${at}`, `taskStatusChangedAt: ${at}`];
  const entry = [`- at: ${at}`, '  kind: move', '  actor: human', '  reason: Moved to Doing.'];
  expect(project.readTask(1)).toBe(
    titled(
      'taskStatus: "doing"   # lane',
      ...times,
      'size: 010',
      'history:',
      '- {at: 2026-10-17, reason: Created.}',
      ...entry,
    ),
  );
});

test.each([
  [frontmatter('title: Fix issue #12 today'), 2, 'title', /quote/i],
  [titled('acceptance:', '  - Closes #12'), 4, 'acceptance', /quote/i],
  [titled('dependsOn: #12'), 3, 'dependsOn', /quote/i],
  [titled('status: done'), 3, 'status', /taskStatus/],
  [titled('task_status: done'), 3, 'task_status', /taskStatus/],
  [titled('Assignee: human'), 3, 'Assignee', /assignee/],
  [titled('lables: [ui]'), 3, 'lables', /labels/],
  [titled('depends-on: [12]'), 3, 'depends-on', /dependsOn/],
  [titled('acceptance:', '  - text: a', '    checked: true'), 5, 'acceptance', /Rename it to done/],
  ['title: Pay\ntaskStatus: done\n---\n# Pay\n', 1, 'title', /start the file with/],
  ['# Pay\n\n---\ntaskStatus: done\n---\n', 4, 'taskStatus', /start the file with/],
])('%j is listed, with a warning', async (text, line, field, reason) => {
  const { board, problems } = await boardWith(text);
  expect(problems).toEqual([{ file: FILE, line, field, severity: 'warning', reason: expect.stringMatching(reason) }]);
  expect(board.tasks.has(1)).toBe(true);
});

test.each([
  ['a colon in a value', frontmatter('title: api: retry'), 2, /": ".*quotes/],
  ['a colon at the end', frontmatter('title: To do:', 'labels: ui'), 2, /quotes/],
  ['a tab', titled('labels:', '\t- ui'), 4, /tab.*spaces/],
  ['a tab after spaces', titled('history:', '  - at: 2026-10-17', '\treason: x'), 5, /tab.*spaces/],
  ['a repeated key', titled('labels: a', 'title: Again'), 4, /title is repeated/],
  [
    'conflict markers',
    titled('<<<<<<< HEAD', 'labels: a', '=======', 'labels: b', '>>>>>>> x'),
    3,
    /conflict.*resolve/,
  ],
  ['conflict markers in the body', `${titled()}<<<<<<< HEAD\r\na\r\n=======\r\n>>>>>>> x\r\n`, 4, /conflict/],
  ['an empty file', '', 1, /empty.*title/],
  ['no title', frontmatter('labels: ui'), 1, /no title/],
  ['Latin-1', Buffer.from(titled('labels: café'), 'latin1'), 3, /not UTF-8/],
  ['UTF-16', Buffer.from(`\ufeff${titled()}`, 'utf16le'), 1, /not UTF-8/],
  ['CR as the line end', titled().replaceAll('\n', '\r'), 1, /CR alone/],
  ['no closing line', '---\ntitle: Pay\n', 1, /never closed/],
  ['no space after a colon', titled('taskStatus:done', 'labels: ui'), 3, /no space/],
  ['a no-break space', titled('taskStatus:\u00a0done', 'labels: ui'), 3, /no-break/],
  ['a colour code', titled('labels: \u001b[31mui'), 3, /control character/],
  ['a checkbox', titled('acceptance:', '  - [ ] It works'), 4, /done: true/],
  ['brackets first', frontmatter('title: [WIP] Pay'), 2, /whole value in quotes/],
  ['a backtick first', frontmatter('title: `ls` hangs'), 2, /whole value in quotes/],
  ['# in a list', titled('dependsOn: [#12]', 'labels: ui'), 3, /without it/],
  ['an unknown lane', titled('taskStatus: blocked'), 3, /todo, doing or done/],
  ['an ambiguous day', titled('createdAt: 01/02/2026'), 3, /a time such as/],
])('%s is a problem with its line and remedy, and the file is left alone', async (_name, content, line, reason) => {
  const { project, board, problems } = await boardWith(content);
  expect(problems).toMatchObject([{ file: FILE, line, severity: 'error', reason: expect.stringMatching(reason) }]);
  expect([...board.tasks.keys()]).toEqual([12]);
  await expect(addNote(sessionOf(project), 1, 'x')).rejects.toMatchObject({ code: 'file_invalid' });
  expect(fs.readFileSync(`${project.root}/${FILE}`)).toEqual(Buffer.from(content));
});

test('bad conditions leave the rest of the task usable, and stay as typed', async () => {
  const { project, problems, task } = await boardWith(titled('acceptance:', '  - Works: on a phone'));
  expect(problems).toMatchObject([{ line: 4, field: 'acceptance', severity: 'error' }]);
  await moveTask(sessionOf(project), 1, 'doing');
  expect(task()).toMatchObject({ acceptanceError: true, taskStatus: 'doing' });
  expect(project.readTask(1)).toContain('acceptance:\n  - Works: on a phone\n');
});

test.each(['[1, 1]', '[1, x]', '[0]', '{a: 1}'])('an epic with the priority %s has priorityError', async (priority) => {
  const project = boardProject();
  project.write('epics/UI/EPIC.md', frontmatter(`priority: ${priority}`));
  expect(loadEpic(project.root, 'UI').value).toMatchObject({ name: 'UI', priority: [], priorityError: true });
});

test('the files that editors and systems leave about are ignored', async () => {
  const { project } = await boardWith(titled());
  for (const folder of ['.', 'tasks', 'tasks/1', 'tasks/2', 'epics', 'epics/CHECKOUT']) {
    for (const name of ['.DS_Store', '.TASK.md.swp', 'TASK.md~', '#TASK.md#', 'Thumbs.db'])
      project.write(`${folder}/${name}`, '\0');
  }
  const { problems, tasks } = await readBoard(project.root);
  expect({ problems, ids: [...tasks.keys()] }).toEqual({ problems: [], ids: [1, 12] });
});

test.each([
  ['tasks/12/TASK.markdown', 'tasks/12/TASK.md'],
  ['tasks/12/task.md', 'tasks/12/TASK.md'],
  ['tasks/12.md', 'tasks/12/TASK.md'],
  ['tasks/012/TASK.md', 'tasks/12/TASK.md'],
  ['tasks/fix-login/TASK.md', 'tasks/<number>/TASK.md'],
  ['epics/checkout/EPIC.md', 'epics/CHECKOUT/EPIC.md'],
  ['epics/UI.md', 'epics/UI/EPIC.md'],
])('%s gets a warning that names %s', async (file, rightName) => {
  const project = boardProject();
  project.write(file, titled());
  // Where letter case doesn't count in names, task.md is the right file.
  const isFound = file.startsWith('tasks') && fs.existsSync(`${project.root}/${rightName}`);
  const warning = { severity: 'warning', reason: expect.stringContaining(rightName) };
  expect((await readBoard(project.root)).problems).toMatchObject(isFound ? [] : [warning]);
});

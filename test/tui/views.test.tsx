import { render } from 'ink-testing-library';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { summarize } from '../../source/model/summary.ts';
import { TASK_DEFAULTS } from '../../source/model/task.ts';
import { Frame } from '../../source/tui/app.tsx';
import { initialState } from '../../source/tui/state/state.ts';
import { VIEWS } from '../../source/tui/views/index.ts';
import { boardProject } from '../helpers/project.ts';
import { KEYS } from '../helpers/terminal.mjs';
import { asking, conditions, minutesAgo, mount } from './harness.tsx';

function shop() {
  const project = boardProject();
  const held = { taskStatus: 'doing', agentStatus: 'running', claimedBy: 'claude-1' };
  const history = [{ at: minutesAgo(3), actor: 'ai', by: 'claude-1', reason: 'Half of the rows are copied.' }];
  project.writeEpic('CHECKOUT', { name: 'New checkout', priority: [2, 1] }, '## Plan\n\nOne page, **no account**.');
  project.writeTask(1, { title: '注文メールを送る 🎉', epicId: 'CHECKOUT', dependsOn: [3], labels: ['mail'] });
  project.writeTask(2, { title: 'Validate coupon codes', epicId: 'CHECKOUT', acceptance: conditions(false) });
  project.writeTask(
    3,
    { title: 'Migrate the orders', ...held, acceptance: conditions(true, false), history },
    '- Copy\n- Verify',
  );
  project.writeTask(4, { title: 'Clean up', ...asking('Keep the old orders?') });
  project.writeTask(5, { title: 'Choose a tax service', assignee: 'human' });
  project.writeTask(6, {
    title: 'Retry webhooks',
    epicId: 'CHECKOUT',
    taskStatus: 'done',
    taskStatusChangedAt: minutesAgo(0),
  });
  project.writeTask(7, { title: 'Old idea', archivedAt: minutesAgo(90) });
  project.writeTask(8, { title: 'Sign me off', taskStatus: 'doing', review: true, submittedAt: minutesAgo(60) });
  project.writeTask(9, { title: 'Stalled', ...held, claimedBy: 'codex-2', startedAt: minutesAgo(45) });
  return project;
}

test('the Board shows titles, states and the order of work at 80 columns', async () => {
  const screen = (await mount(shop(), { rows: 30 })).screen();
  expect(screen).toMatch(/shop {2}▲ 3 need you {2}● 2 /);
  expect(screen).toMatch(/Todo 3.*Doing 4.*Done 1/);
  expect(screen).toMatch(
    /CHECKOUT.*1\/3[\s\S]*▌ 2 Validate coupon[\s\S]*next · 0\/1[\s\S]*注文メール[\s\S]*waits for 3/,
  );
  for (const text of ['● claude-1 · 1/2', '▲ Keep the old', '◆ to review', '! silent 45m', ' you']) {
    expect(screen).toContain(text);
  }
  expect(screen).not.toContain('Old idea');
  expect(screen).not.toMatch(/[^\s│]│/);
});

test.each([
  [40, 12],
  [71, 20],
  [80, 24],
  [100, 40],
])('every view and dialog fills %i×%i exactly, with straight borders', async (columns, rows) => {
  const board = await mount(shop(), { columns, rows });
  for (const keys of ['j', '\r', '2', '3', 'l', 'l', '4', 'A', 'n', KEYS.escape, '?']) {
    const lines = (await board.press(keys)).split('\n');
    expect(lines).toHaveLength(rows);
    expect(lines.slice(1, -1).map((line) => stringWidth(line))).toEqual(Array(rows - 2).fill(columns));
  }
});

test('a narrow window has one lane under tabs', async () => {
  const board = await mount(shop(), { columns: 50 });
  expect(board.screen()).toContain('[Todo 3]  Doing 4  Done 1');
  expect(await board.press('l')).toContain('Migrate the orders');
  expect(board.screen()).not.toContain('Validate');
});

test('Detail has conditions, dependencies both ways, the body and the history', async () => {
  const board = await mount(shop());
  const screen = await board.press('l\r');
  for (const text of ['[✓] Check 1', '[ ] Check 2', 'needed by ○ 1 注文', '• Verify', 'claude-1 Half of the rows']) {
    expect(screen).toContain(text);
  }
  expect(await board.press('jj\r')).toMatch(/Task 1[\s\S]*needs +◐ 3 Migrate/);
  expect(await board.press(KEYS.escape)).toContain('Task 3');
});

test('Detail scrolls to the end of a long task and back', async () => {
  const project = boardProject();
  const body = Array.from({ length: 100 }, (_, index) => `- line ${index}`).join('\n');
  project.writeTask(1, { acceptance: conditions(false) }, body);
  const board = await mount(project);
  expect(await board.press('\rG')).toContain('line 99');
  expect(await board.press(' ')).not.toContain('Ticked');
  expect(await board.press('g')).toContain('▌[ ] Check 1');
});

test('the Inbox lists questions, then reviews, then silent claims', async () => {
  const screen = await (await mount(shop())).press('2');
  expect(screen).toMatch(/4 Clean up[\s\S]*8 Sign me off[\s\S]*9 Stalled/);
  expect(screen).toMatch(/Keep the old orders\?[\s\S]*1 ○ Drop them[\s\S]*2 ○ Keep them {2}★ recommended/);
});

test('Epics has progress, tasks in order, the plan and the chart', async () => {
  const screen = await (await mount(shop())).press('3');
  expect(screen).toMatch(/2 Validate[\s\S]*1 注文[\s\S]*6 Retry/);
  for (const text of ['New checkout', '─   1/3', 'One page, no account.', 'Finished per day', 'max 1']) {
    expect(screen).toContain(text);
  }
});

test('Activity shows who did what, and opens the task', async () => {
  const board = await mount(shop());
  expect(await board.press('4')).toMatch(/3 Migrate the orders.*\n.*claude-1 Half of the rows are copied\./);
  expect(await board.press('\r')).toContain('Task 3');
});

test('Activity reads further back as the selection reaches its end', async () => {
  const project = boardProject();
  const history = Array.from({ length: 450 }, (_, index) => ({
    at: minutesAgo(500 - index),
    reason: `Note ${index}.`,
  }));
  project.writeTask(1, { history });
  const board = await mount(project);
  expect(await board.press('4G')).toContain('Note 250.');
  expect(await board.press('GG')).toContain('Note 0.');
});

test('empty views say what to press', async () => {
  const board = await mount(boardProject(), { columns: 100 });
  expect(board.screen()).toMatch(/Press P, and an agent plans.*Or n adds a task/s);
  expect(await board.press('2')).toContain('Press 1 for the board.');
  expect(await board.press('3')).toContain('Press n to add one.');
  expect(await board.press('4')).toContain('Press n to add a task.');
  expect(await board.press('A')).toContain('Press x on a card');
});

test.each([
  ['coupon', [2]],
  ['ＣＯＵＰＯＮ valid', [2]],
  ['メール', [1]],
  ['#3', [3]],
  ['verify', []],
  ['epic:check', [1, 2, 6]],
  ['label:mail', [1]],
  ['is:pending', [4]],
  ['is:running', [3, 9]],
  ['is:blocked', [1]],
  ['is:ready', [2]],
  ['is:mine', [5]],
  ['is:nonsense', []],
])('the filter %s', async (query, ids) => {
  const screen = await (await mount(shop())).press(`/${query}`);
  const shown = [...screen.matchAll(/│[ ▌] (\d) /g)].map(([, id]) => Number(id));
  expect(shown.sort()).toEqual(ids);
});

test('body: reads a large board bit by bit, and follows a change', async () => {
  const project = boardProject();
  for (let id = 1; id <= 110; id++) project.writeTask(id, {}, id === 110 ? 'Two needles' : 'Hay');
  const board = await mount(project);
  await board.press('/\x1b[200~body:"TWO need\x1b[201~');
  await board.until('110 Task 110');
  project.writeTask(7, {}, 'Two needles too');
  await board.until('Todo 2 ');
});

test('the footer and the help follow the focus', async () => {
  const board = await mount(shop());
  const footer = () => board.screen().split('\n').at(-1);
  expect(footer()).toMatch(/a answer.*H\/L move.*\? keys/);
  await board.press('2j');
  expect(footer()).toContain('y approve  b send back');
  const page = await board.press('?');
  expect(page).toMatch(/Keys here.*\n.*y +Approve/);
  expect(page).not.toMatch(/more|Deny|Land|Start an agent on/);
  expect(await board.press('?')).toMatch(/All keys.*\n.*Answering/);
});

test('control characters in a task never reach the screen', async () => {
  const project = boardProject();
  const evil = 'a\x1b]0;x\x07\r\u202eb';
  const history = [{ at: minutesAgo(1), by: evil, reason: evil }];
  project.writeTask(1, { ...asking(evil), title: 'a\x1b[2Jb', labels: ['\x9b'], history }, evil);
  const board = await mount(project);
  for (const keys of [['l'], ['\r'], ['i'], [KEYS.escape, '2'], ['4']]) {
    const screen = await board.press(...keys);
    expect(screen).toContain('a\ufffd[2Jb');
    expect(screen.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  }
});

test('of 10,000 tasks only those in sight are drawn', async () => {
  const { ui } = await mount(boardProject());
  const read = new Set();
  const tasks = Array.from({ length: 10_000 }, (_, index) => {
    const task = summarize({ ...TASK_DEFAULTS, id: index + 1, body: '', acceptanceError: false });
    return [task.id, Object.defineProperty(task, 'title', { get: () => read.add(task.id) && `Card ${task.id}` })];
  });
  const state = initialState(
    VIEWS,
    {
      ...ui.state.board,
      problems: [],
      tasks: new Map(tasks),
      open: new Map(tasks.filter(([, task]) => task.taskStatus !== 'done' && !task.archivedAt)),
    },
    { columns: 80, rows: 24 },
  );
  const ink = render(<Frame state={{ ...state, cursors: { todo: { id: 5000, index: 4999 } } }} />);
  expect(ink.lastFrame()).toContain('▌5000 Card 5000');
  expect(read.size).toBeLessThan(25);
  ink.unmount();
});

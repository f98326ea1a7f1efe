import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { goBack } from '../../source/model/rules/work.ts';
import { changeTask } from '../../source/operations/change.ts';
import { unsentComments } from '../../source/operations/review/read-review.ts';
import { sendBackTask } from '../../source/operations/review/send-back.ts';
import { addAttachments } from '../../source/operations/tasks/attachments.ts';
import { addNote, addTask } from '../../source/operations/tasks/content.ts';
import { moveTask } from '../../source/operations/tasks/lanes.ts';
import { SLOW } from '../helpers/project.ts';
import { teamProject } from '../helpers/team.ts';
import { KEYS } from '../helpers/terminal.mjs';
import { mount } from './harness.tsx';

const { enter, escape: esc } = KEYS;
const numbered = (count, changes = {}) =>
  Array.from({ length: count }, (_, index) => `${changes[index + 1] ?? `line ${index + 1}`}\n`).join('');

async function submitted(files, changes) {
  const team = await teamProject(['Coupons', 'Addresses'], { files });
  const worktree = await team.start(1, changes);
  await moveTask(team.agentSession, 1, 'done');
  return { team, worktree };
}

async function review(team, size) {
  const board = await mount(team, size);
  await board.press('2', enter);
  await board.until('━');
  return board;
}

test('odd files are shown for what they are', async () => {
  const { team, worktree } = await submitted(
    {
      'old name.txt': numbered(20),
      'gone.txt': 'bye\n',
      'logo.png': '\0a',
      'dos.txt': 'a\r\nb\r\n',
      'mixed.txt': 'a\r\n',
      'end.txt': 'a\n',
      'run.sh': 'x\n',
      link: 'x\n',
      '.gitattributes': 'made.ts linguist-generated\n',
    },
    {
      'logo.png': '\0b',
      'dos.txt': 'a\r\nB\r\n',
      'mixed.txt': 'a\n',
      'end.txt': 'a',
      '注文 "1".txt': '\t注文\tx\n',
      'evil.txt': 'a\x1b[2J\u202eb\n',
      'long.txt': `${'x'.repeat(99_997)}END\n`,
      'yarn.lock': 'locked\n',
      'made.ts': 'made by a tool\n',
      'empty.txt': '',
    },
  );
  const at = (name) => path.join(worktree, name);
  fs.renameSync(at('old name.txt'), at('new name.txt'));
  for (const name of ['gone.txt', 'link']) fs.rmSync(at(name));
  fs.symlinkSync('run.sh', at('link'));
  fs.chmodSync(at('run.sh'), 0o755);
  const board = await review(team, { rows: 70 });
  const screen = board.screen();
  for (const pattern of [
    /dos.txt {2}CRLF.*\n.* 1 {3}a +│\n.* 2 - b +│\n.* 2 \+ B +│/,
    /mixed.txt.*\n.* 1 - a\^M +│\n.* 1 \+ a +│/,
    /end.txt.*\n.*- a .*\n.*\+ a .*\n.*\\ no line end/,
    /evil.txt {2}hidden characters.*\n.*a\^\[\[2J<U\+202E>b/,
    /gone.txt {2}deleted.*\n.*- bye/,
    /link {2}symbolic link.*\n.*- x.*\n.*\+ run.sh/,
    /▸ empty.txt {2}new/,
    /▸ logo.png {2}binary/,
    /▸ made.ts {2}new · generated/,
    /▸ yarn.lock {2}new · lock file/,
    /▸ new name.txt {2}from old name.txt/,
    /run.sh {2}now executable/,
    /注文 "1".txt.*\n.*\+ {5}注文 {4}x/,
    /99,760 more characters/,
  ])
    expect(screen).toMatch(pattern);
  expect(screen).not.toMatch(/locked|made by|END/);
  expect(
    new Set(
      screen
        .split('\n')
        .slice(1, -1)
        .map((line) => stringWidth(line)),
    ),
  ).toEqual(new Set([80]));
  expect(await board.press(`/locked${enter}`)).toMatch(/▌ +1 \+ locked[\s\S]*\/locked {2}1\/1/);
  expect(await board.press(`/END${enter}`)).toContain('xEND');
});

test('keys go by change and by file, and a wide screen has two columns and a list', async () => {
  const { team } = await submitted(
    { 'a.txt': numbered(60), 'b.txt': numbered(5) },
    { 'a.txt': numbered(60, { 10: 'ten', 50: 'fifty' }), 'b.txt': numbered(5, { 2: 'two' }) },
  );
  const board = await review(team, { columns: 200, rows: 14 });
  expect(await board.press(']')).toMatch(/Files 2[\s\S]*▌ 10 - line 10 +│ 10 \+ ten/);
  expect(await board.press(']')).toMatch(/▌ 50 - line 50 +│ 50 \+ fifty/);
  expect(await board.press('sk')).toMatch(/▌ 50 {5}- line 50 +│\n.* 50 \+ fifty/);
  expect(await board.press('J')).toContain('▌▾ b.txt');
  expect(await board.press('K ')).toMatch(/✓ a.txt[\s\S]*▌▾ b.txt/);
});

test('o opens the line in the worktree, and what is saved there is shown', async () => {
  const { team, worktree } = await submitted({ 'a.txt': numbered(9) }, { 'a.txt': numbered(9, { 5: 'five' }) });
  const board = await review(team);
  board.host.openEditor.mockImplementation((file) => fs.writeFileSync(file, numbered(9, { 5: 'mended' })));
  await board.press(']o');
  await board.until('5 + mended');
  expect(board.host.openEditor).toHaveBeenCalledWith(path.join(worktree, 'a.txt'), 5);
});

test('comments and read marks outlast the board, and follow the work as it changes', async () => {
  const { team, worktree } = await submitted({}, { 'a.txt': numbered(3), 'b.txt': 'b\n', 'c.txt': 'c\n' });
  const first = await review(team, { rows: 30 });
  await first.press(`]vjcTwo lines${enter}J  ]cHalf typ`);
  first.ui.close();
  fs.writeFileSync(path.join(worktree, 'a.txt'), `zero\n${numbered(3)}`);
  fs.writeFileSync(path.join(worktree, 'c.txt'), 'changed\n');
  const board = await review(team, { rows: 30 });
  expect(board.screen()).toMatch(
    /2 \+ line 1.*\n.*Half typ.*\n.*3 \+ line 2.*\n.*Lines 2 to 3.*\n.*Two lines[\s\S]*▸ b.txt {2}✓ read[\s\S]*▾ c.txt {2}new/,
  );
  expect(await board.press(`b${enter}`)).toContain('Sent task 1 back, with 2 comments.');
  const { history, acceptance } = await board.task(1);
  expect(
    history
      .slice(-3, -1)
      .map(({ reason }) => reason)
      .sort(),
  ).toEqual(['a.txt:2-3: Two lines\n> line 1\n> line 2', 'a.txt:2: Half typ\n> line 1']);
  expect(acceptance).toMatchObject([{ text: expect.stringContaining('a.txt:2-3'), done: false }]);
});

test.each([
  ['the heading that the review opens on', '', 'a.txt:20: Say why\n> changed'],
  ['a folded file', 'z', 'a.txt:20: Say why\n> changed'],
  ['skipped lines', 'j', 'a.txt:20: Say why\n> changed'],
  ['a range across files', ']vJj', 'a.txt:20-23: Say why\n> changed\n> line 21\n> line 22\n> line 23'],
  ['a binary file', 'JJ', 'Say why'],
  ['the head', 'g', 'Say why'],
])('words typed after c on %s are a comment, and land nothing', async (_, keys, reason) => {
  const { team } = await submitted(
    { 'a.txt': numbered(30) },
    { 'a.txt': numbered(30, { 20: 'changed' }), 'b.txt': 'b\n', 'c.png': '\0' },
  );
  const board = await review(team, { rows: 40 });
  await board.press(`${keys}cSay why${enter}bMore${enter}`);
  const { history, landed } = await board.task(1);
  expect(history.map((entry) => entry.reason)).toContain(reason);
  expect(landed).toBeNull();
});

test('what changed since the last review leaves out what the target brought in', async () => {
  const { team, worktree } = await submitted(
    { 'a.txt': numbered(30) },
    { 'a.txt': numbered(30, { 1: 'first round' }) },
  );
  await sendBackTask(team.session, 1, { reason: 'More' });
  team.commit({ 'a.txt': numbered(30, { 30: 'by another' }), 'other.txt': 'x\n' });
  team.git('-C', worktree, 'commit', '-qam', 'Round one');
  team.git('-C', worktree, 'merge', '-q', 'main');
  fs.writeFileSync(
    path.join(worktree, 'a.txt'),
    numbered(30, { 1: 'first round', 15: 'second round', 30: 'by another' }),
  );
  const board = await mount(team, { rows: 30 });
  await board.press('ld');
  await board.until('second round');
  expect(board.screen()).not.toMatch(/first round|by another|other.txt/);
  await board.press('w');
  await board.until('first round');
  expect(board.screen()).not.toContain('by another');
});

test('cards show the size of the work and its overlaps, and discarding says where the work is kept', async () => {
  const { team } = await submitted({ 'a.txt': 'a\n' }, { 'a.txt': 'b\nc\n' });
  await team.start(2, { 'a.txt': 'd\n' });
  const board = await mount(team);
  await board.until('+2 −1 · overlaps 2');
  expect(await board.press(enter)).toMatch(/agboard\/1-coupons[\s\S]*Task 2, Addresses, also changes a.txt/);
  expect(await board.press('D', enter)).toContain('agboard/1-coupons');
  await board.press('DrToo slow', enter);
  await board.until('It is kept as refs/agboard/kept/1-');
  expect((await board.task(1)).history.at(-1).reason).toContain('The reason: Too slow');
  expect(await board.task(1)).toMatchObject({ taskStatus: 'todo', branch: null });
});

test('random keys and sizes in a review give whole frames with the cursor in sight', SLOW, async () => {
  const { team } = await submitted(
    { 'a.ts': numbered(80) },
    { 'a.ts': numbered(70, { 5: '日本'.repeat(300), 40: 'x'.repeat(3000) }), 'b.lock': 'b\n', 'c.py': 'c' },
  );
  const board = await review(team);
  const keys = [...'jjjkk][JKgG zsvcn/NX+-日', enter, enter, KEYS.pageDown, KEYS.ctrl('u')];
  const size = fc.record({ columns: fc.integer({ min: 40, max: 210 }), rows: fc.integer({ min: 12, max: 40 }) });
  for (const step of fc.sample(fc.record({ keys: fc.array(fc.constantFrom(...keys), { minLength: 3 }), size }), {
    seed: 1,
    numRuns: 40,
  })) {
    await board.ui.run((ui) => ui.update({ size: step.size }));
    let screen = await board.press(...step.keys);
    // This form may cover the cursor.
    if (screen.includes('╭ Comment on task 1')) screen = await board.press(esc);
    expect(screen.split('\n'), screen).toHaveLength(step.size.rows);
    expect(screen).toMatch(/│[▌█]/);
    expect(screen).not.toContain('this is a bug');
  }
  await board.press(esc);
});

test('work that was edited after its check is not shown as checked', async () => {
  const team = await teamProject(['One']);
  await team.work(['--check', 'true']);
  const board = await review(team);
  await board.until('true passed');
  await board.until('+1');
  fs.writeFileSync(path.join(team.records()[0].worktree, 'file-1'), 'broken\n');
  await board.press('r');
  await board.until('Changed since the check passed');
  expect(board.screen()).not.toContain('true passed');
});

test("concerns head the review with the agent's reason, and Enter goes to the line", async () => {
  const suite = `${numbered(60)}it('adds', () => {});\n`;
  const team = await teamProject(['Coupons'], { files: { 'z.test.js': suite } });
  await team.start(1, { 'a.txt': numbered(80), 'z.test.js': suite.replace('it(', 'it.skip(') });
  const setback = { kind: 'concern', summary: 'A concern.', detail: '' };
  await changeTask(team.agentSession, 1, (task, context) => goBack(task, context, setback, 2).task);
  await addNote(team.agentSession, 1, 'It is retired.');
  await addNote(team.agentSession, 1, 'Added a.');
  await moveTask(team.agentSession, 1, 'done');
  const board = await review(team);
  expect(board.screen()).toMatch(/! z.test.js:61 Skips a test.*\n.*Its reason: It is retired.*\n.*Added a/);
  await board.press(enter);
  await board.until('▌ 61 + it.skip');
});

test('a task whose result is an answer shows all of it, with its attachments and drafts', async () => {
  const team = await teamProject(['Which database?']);
  const worktree = await team.start(1);
  await addTask(team.agentSession, { title: 'Move to SQLite', isDraft: true });
  await addTask(team.session, { title: 'Unrelated', isDraft: true });
  await addAttachments(team.agentSession, 1, [path.join(worktree, 'code.txt')]);
  await addNote(team.agentSession, 1, numbered(14));
  await moveTask(team.agentSession, 1, 'done');
  const board = await mount(team, { rows: 40 });
  await board.press('2', enter);
  await board.until('No file has changed.');
  expect(board.screen()).toMatch(/! Changes no file.*line 14.*assets\/code.txt.*draft 2 Move to SQLite/s);
  expect(board.screen()).not.toContain('Unrelated');
});

test("a model's verdict is beside each condition, and one key makes a finding the person's comment", async () => {
  const team = await teamProject([{ title: 'Coupons', acceptance: ['It counts'] }]);
  const opinion = {
    summary: 'Mostly right.',
    conditions: [{ id: 'AC-1', met: true, why: 'Seen in a.txt.' }],
    findings: [
      { severity: 'minor', path: 'a.txt', line: 2, text: 'An odd name.' },
      { severity: 'minor', path: 'code.txt', line: 1, text: 'Unused now.' },
    ],
  };
  team.steps(1, 'seq 3 > a.txt; agboard ac check 1 AC-1', `echo '${JSON.stringify(opinion)}'`);
  await team.work(['--reviewer', 'same']);
  const board = await review(team, { rows: 40 });
  expect(board.screen()).toMatch(/It counts.*\n.*Reviewer model: met. Seen in a.txt/);
  expect(board.screen()).toMatch(/\(sh\) passed the work.*code.txt:1: Unused now/s);
  expect(board.screen()).toMatch(/2 \+ 2 .*\n.*minor · the reviewer model’s finding \(sh\).*\n.*An odd name/);
  await board.press('G', 'k', 'm');
  await board.until('1 comment');
  expect(board.screen().match(/An odd name/g)).toHaveLength(1);
  expect(unsentComments(team.root, team.records()[0].uid)).toMatchObject([
    { path: 'a.txt', to: 2, quote: ['2'], text: 'An odd name.' },
  ]);
});

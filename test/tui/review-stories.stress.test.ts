// The built board in a real pseudo-terminal, beside a real runner.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { moveTask } from '../../source/operations/tasks/lanes.ts';
import { standIns } from '../clients/stand-ins/install.ts';
import { open, read } from '../helpers/open-board.ts';
import { PERSON, writeFile } from '../helpers/project.ts';
import { teamProject, until } from '../helpers/team.ts';
import { KEYS } from '../helpers/terminal.mjs';

const { enter, escape: esc } = KEYS;

async function submit(team, id, changes) {
  const worktree = await team.start(id, changes);
  await moveTask(team.agentSession, id, 'done');
  return worktree;
}

test('start a team, allow a command, answer a question, comment on two lines, send back, see only the new changes, and land', async () => {
  const team = await teamProject([{ title: 'Add the totals' }], { files: { 'cart.txt': 'item\n'.repeat(40) } });
  const options = ['Cents', 'Euros'].map((label) => ({ label, description: '' }));
  const finish = { shell: 'agboard mv 1 done' };
  const agent = standIns([
    [{ shell: "printf 'net\\ntax\\ngross\\n' > totals.txt" }, { question: { question: 'Which unit?', options } }],
    [{ shell: 'echo total >> cart.txt' }, finish],
    [{ shell: "printf 'net\\nvat\\ngross\\n' > totals.txt" }, { shell: 'agboard ac check 1 1' }],
  ]);
  const board = await open(team, { env: agent.env });
  await board.press('T', 'Start a team');
  await board.press('\t\t\ttest -f totals.txt\t\t', /Reviewer.*codex/);
  // The choice before the first other client is the author's own, and the one before that is none.
  await board.press(`${KEYS.left.repeat(2)}${enter}`, 'The team has started');
  const allow = async (command) => {
    await board.waitFor((screen) => screen.includes('asks to use Bash') && screen.includes(command));
    await read();
    board.type('y');
  };

  board.type('2');
  await allow('gross');
  await board.waitFor('○ Euros');
  await read();
  board.type(`1${enter}`);
  await allow('echo total');
  await board.waitFor('test -f totals.txt passed');
  await board.press(enter, '41 + total');
  await board.press(`]cSay of what${enter}`, '┃ Say of what');
  await board.press(`]vjcCall it VAT${enter}`, 'Lines 1 to 2');
  await board.press('b', 'Enter sends 2 comments');
  board.type(enter);

  await allow('vat');
  const heard = JSON.stringify(agent.heard());
  expect(heard).toMatch(/cart\.txt:41: Say of what\\n *> total/);
  expect(heard).toMatch(/totals\.txt:1-2: Call it VAT\\n *> net\\n *> tax/);
  await board.waitFor('test -f totals.txt passed');
  const since = await board.press(enter, '2 + vat');
  expect(since).toContain('Changed since your last review');
  expect(since).toContain('2 - tax');
  expect(since).not.toContain('41 + total');
  await board.press('w', 'This is the whole change');
  expect(await board.press(']', '41 + total')).not.toContain('- tax');

  await board.press('y', 'Landed task 1 on main');
  expect(team.file('totals.txt')).toBe('net\nvat\ngross\n');
  expect(team.task(1).taskStatus).toBe('done');
  await until(team.expectNothingLeft);
}, 120_000);

test('a blocked landing says what is in the way, and lands once that is cleared', async () => {
  const team = await teamProject(['One']);
  await submit(team, 1, { 'new.txt': 'theirs\n' });
  writeFile(path.join(team.top, 'new.txt'), 'mine\n');
  const board = await open(team);
  await board.press('2', '1 file');
  expect(await board.press('y', 'This can’t land yet')).toContain('new.txt');
  expect(team.file('new.txt')).toBe('mine\n');

  fs.rmSync(path.join(team.top, 'new.txt'));
  await read();
  await board.press('y', 'Landed task 1');
  expect(team.file('new.txt')).toBe('theirs\n');
});

test('work that changes while it is read does not land, and its review opens again', async () => {
  const team = await teamProject(['One']);
  const worktree = await submit(team, 1, { 'new.txt': 'shown\n' });
  const board = await open(team);
  await board.press(`2${enter}`, '1 + shown');
  writeFile(path.join(worktree, 'new.txt'), 'shown\nslipped in\n');
  expect(await board.press('y', 'changed after it was shown')).toContain('2 + slipped in');
  expect(team.subjects()).not.toContain('One');

  await read(1200);
  await board.press('y', 'Landed task 1');
  expect(team.file('new.txt')).toBe('shown\nslipped in\n');
});

test('the next item follows while a landing is checked, and quitting then asks', async () => {
  const team = await teamProject(['One', 'Two']);
  team.everyStep('echo "$AGBOARD_TASK" > "file-$AGBOARD_TASK"; finish');
  await team.work(['--check', 'while [ -e "$NOTES/hold" ]; do sleep 0.1; done']);
  team.commit({ 'moved.txt': 'on\n' });
  writeFile(path.join(team.notes, 'hold'), '');
  const board = await open(team);
  await board.press('2', 'A file-1');
  expect(await board.press('y', 'A file-2')).toContain('Landing task 1');
  await board.press('q', 'still busy with task 1');
  board.type('n');
  fs.rmSync(path.join(team.notes, 'hold'));
  await board.waitFor('Landed task 1');
  expect([1, 2].map((id) => team.task(id).taskStatus)).toEqual(['done', 'doing']);
});

test('a comment that is still being typed survives SIGKILL', async () => {
  const team = await teamProject(['One']);
  await submit(team, 1, { 'new.txt': 'one\ntwo\n' });
  const first = await open(team);
  await first.press(`2${enter}`, '2 + two');
  await first.press(']jcHalf a thou', 'Half a thou');
  await first.press('g', 'Half a thoug');
  first.kill('SIGKILL');
  await first.exited;

  const second = await open(team);
  expect(await second.press(`2${enter}`, '2 + two')).toMatch(/2 \+ two.*\n.*┃ Half a thou/);
});

test('work that a runner is checking, or lands by itself, never waits for review', async () => {
  const team = await teamProject(['One']);
  writeFile(path.join(team.notes, 'hold'), '');
  const board = await open(team);
  team.runner(['--land', 'auto', '--check', 'while [ -e "$NOTES/hold" ]; do sleep 0.1; done']);
  await board.waitFor('◌ checking');
  await board.press('2', 'Nothing needs you');
  board.type('1');
  fs.rmSync(path.join(team.notes, 'hold'));
  await board.waitFor('Done 1');
  expect(board.output.match(/◆ to review|1 needs you/g)).toBe(null);
});

test('an open board finishes a task whose work was merged by hand', async () => {
  const team = await teamProject(['One']);
  const worktree = await submit(team, 1, { 'new.txt': 'one\n' });
  const board = await open(team);
  await board.waitFor('to review');
  team.git('-C', worktree, 'add', '--all');
  team.git('-C', worktree, 'commit', '-qm', 'By hand');
  team.git('merge', '-q', team.task(1).branch);
  await board.waitFor('Done 1', 55_000);
  expect(team.task(1).landed.commit).toBe(team.git('rev-parse', 'HEAD'));
}, 90_000);

test('failures show the end of their logs, and several are tried again at once', async () => {
  const team = await teamProject(['One', 'Two']);
  team.everyStep('touch "file-$AGBOARD_TASK"; echo "No key for $AGBOARD_TASK"; exit 1');
  await team.work(['--tries', 1]);
  const board = await open(team);
  await board.press('2', '│ No key for 1');
  await board.press('*R', 'As before');
  await board.press('\r', 'Agents will try 2 tasks again');
  expect([1, 2].map((id) => team.task(id).requestAnswers.at(-1).choiceId)).toEqual(['retry', 'retry']);
});

test('a command from the board is approved in the Inbox, but not by a key meant for the one before', async () => {
  const team = await teamProject(['One']);
  await team.text('project', 'set', 'check', 'echo checked', ...PERSON);
  await team.text('project', 'set', 'setup', 'echo prepared', ...PERSON);
  const board = await open(team);
  await board.waitFor('2 need you');
  await board.press('2', 'May this run on your machine');
  await board.press('yy', 'only just come up');
  expect(board.screen()).toContain('Command 1 of 1');
  await read();
  await board.press('y', 'Nothing needs you');
  expect(await team.json('check', 1)).toMatchObject({ ok: true });
});

test('a denial reaches the agent with its reason', async () => {
  const team = await teamProject(['One']);
  const agent = standIns([[{ shell: 'touch "$STAND_IN/ran"' }, { awaitMessage: true }]]);
  team.run(['run', '--jobs', 1, '--agent', 'claude'], { env: agent.env });
  const board = await open(team);
  await board.waitFor('▲ permission');
  await board.press('2', 'asks to use Bash:');
  await read();
  await board.press(`NUse the fixture${enter}`, 'Denied Bash for task 1');
  await until(() => expect(agent.timesHeard('Use the fixture')).toBe(1));
  expect(fs.existsSync(path.join(agent.folder, 'ran'))).toBe(false);
});

test('code is coloured, changed words stand out, and its escapes do nothing', async () => {
  const team = await teamProject(['One'], { files: { 'a.ts': 'const rate = oldRate;\n' } });
  await submit(team, 1, { 'a.ts': 'const rate = newRate;\n// \x1b]0;owned\x07\n' });
  const board = await open(team, { background: '#ffffff', env: { NO_COLOR: undefined, FORCE_COLOR: '3' } });
  await board.press(`2${enter}`, '^[]0;owned^G');
  const cellOf = (word) => {
    const y = board.lines().findIndex((line) => line.includes('newRate'));
    return board.emulator.buffer.active.getLine(y).getCell(board.lines()[y].indexOf(word));
  };
  await board.waitFor(() => cellOf('const').getFgColor() !== cellOf('rate').getFgColor());
  expect(cellOf('newRate').getBgColor()).not.toBe(cellOf('rate').getBgColor());
  expect(board.title).not.toContain('owned');
  await board.press(esc, 'Review 1 of 1');
});

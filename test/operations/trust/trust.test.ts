import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { landTask } from '../../../source/operations/landing/decide.ts';
import { addConditions, removeConditions, tickConditions } from '../../../source/operations/tasks/conditions.ts';
import { readBoardCommands, setProjectDefaults } from '../../../source/operations/trust/approve.ts';
import { onTerminal } from '../../helpers/commands.ts';
import { PERSON, writeFile } from '../../helpers/project.ts';
import { teamProject } from '../../helpers/team.ts';

const statuses = async (team) =>
  (await readBoardCommands(team.root)).map(({ status, command }) => `${status} ${command}`);

test("the board's check runs only once its exact text is approved", async () => {
  const team = await teamProject(['One']);
  expect(await team.asPerson('project', 'set', 'check', 'touch ran')).toMatchObject({ isApproved: false });
  expect(await team.error('check', 1)).toMatchObject({ code: 'not_trusted', exitCode: 1 });
  expect(JSON.parse((await team.runner()).stderr).error.code).toBe('not_trusted');
  expect(team.task(1).claimedBy).toBe(null);
  expect((await team.error('trust', ...PERSON)).code).toBe('confirmation_required');
  const inClient = await team.run(['trust', '--yes', '--json', ...PERSON], { env: { CLAUDE_CODE_SESSION_ID: 'abc' } });
  expect(JSON.parse(inClient.stderr).error.code).toBe('human_only');
  expect(fs.existsSync(path.join(team.top, 'ran'))).toBe(false);

  expect((await team.asPerson('trust', '--yes')).commands).toEqual([
    { kind: 'check', command: 'touch ran', status: 'new', taskId: null },
  ]);
  expect(await team.json('check', 1)).toMatchObject({ ok: true, checks: [{ command: 'touch ran', exitCode: 0 }] });
  team.edit('BOARD.md', 'touch ran', 'touch ran; false');
  expect(await statuses(team)).toEqual(['new touch ran; false', 'removed touch ran']);
});

test('typing a command on a terminal approves it, but not in the shell of an agent', async () => {
  const team = await teamProject(['One']);
  await onTerminal(team, ['project', 'set', 'check', 'echo no; exit 3']).waitFor('exit 3');
  await onTerminal(team, ['ac', 'add', 1, 'Own', '--check', 'true']).waitFor('$ true');
  await onTerminal(team, ['ac', 'add', 1, 'Other', '--check', 'false'], { CODEX_THREAD_ID: 'abc' }).waitFor('$ false');
  expect(await statuses(team)).toEqual(['approved echo no; exit 3', 'approved true', 'new false']);
  const asking = onTerminal(team, ['trust']);
  await asking.waitFor(/new +a check of task 1\n +false.*\[y\/N\]/s);
  asking.type('y\r');
  await asking.waitFor('Approved.');
  const { stdout, exitCode } = await team.run(['check', 1, '--json']);
  expect({ exitCode, ...JSON.parse(stdout) }).toMatchObject({
    exitCode: 1,
    checks: [{ exitCode: 3, log: 'no' }, { ok: true }, { ok: false }],
  });
});

test("an agent's tick runs the condition's check, which runs again before landing", async () => {
  const team = await teamProject(['One']);
  await addConditions(team.person, 1, ['It is there'], 'ls proof');
  await expect(removeConditions(team.agentSession, 1, ['AC-1'])).rejects.toMatchObject({ code: 'human_only' });
  const worktree = await team.start(1, { 'new.txt': 'new\n' });
  const tick = () => tickConditions(team.agentSession, 1, ['AC-1'], true);
  await expect(tick()).rejects.toMatchObject({
    code: 'check_failed',
    message: expect.stringContaining('No such file'),
  });
  writeFile(path.join(worktree, 'proof'), '');
  expect((await tick()).task).toMatchObject({ taskStatus: 'doing', submittedAt: expect.any(String) });
  fs.rmSync(path.join(worktree, 'proof'));
  await expect(landTask(team.session, 1)).rejects.toMatchObject({
    code: 'check_failed',
    message: expect.stringContaining('AC-1'),
  });
});

test('taking an approved check out of a file needs approval too', async () => {
  const team = await teamProject(['One']);
  await addConditions(team.person, 1, ['Hard'], 'exit 1');
  await setProjectDefaults(team.person, { check: 'exit 2' });
  await team.start(1, { 'new.txt': 'new\n' });
  team.edit('tasks/1/TASK.md', /,? *check: .?exit 1.?/, '');
  team.edit('BOARD.md', /check: .*\n/, '');
  expect(await statuses(team)).toEqual(['removed exit 2', 'removed exit 1']);
  await expect(landTask(team.session, 1)).rejects.toMatchObject({ code: 'not_trusted' });
  await expect(tickConditions(team.agentSession, 1, ['AC-1'], true)).rejects.toMatchObject({ code: 'not_trusted' });
  await team.asPerson('trust', '--yes');
  expect((await landTask(team.session, 1)).taskStatus).toBe('done');
});

test('a task with an unapproved command waits, and the rest go on', async () => {
  const team = await teamProject(['One', 'Two']);
  await addConditions(team.agentSession, 1, ['Mine'], 'touch "$NOTES/ran"');
  await expect(tickConditions(team.agentSession, 1, ['AC-1'], true)).rejects.toMatchObject({ code: 'not_trusted' });
  expect(await team.work(['--land', 'auto'])).toMatchObject({
    outcomes: ['2 done'],
    stderr: expect.stringContaining('agboard trust'),
  });
  expect(() => team.note('ran')).toThrow();
});

test("the project's review is the default for new tasks, and only a person sets it", async () => {
  const team = await teamProject();
  expect((await team.error('project', 'set', 'review', 'true')).code).toBe('human_only');
  await team.asPerson('project', 'set', 'review', 'true');
  await team.add('Reviewed');
  await team.add('Not reviewed', { review: false });
  await team.asPerson('project', 'unset', 'review');
  await team.add('Plain');
  expect([1, 2, 3].map((id) => team.task(id).review)).toEqual([true, false, false]);
  expect(team.read('BOARD.md')).not.toContain('review: true');
});

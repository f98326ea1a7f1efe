import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { expectRefused, ids, onTerminal, outcomeOf, QUESTION } from '../helpers/commands.ts';
import { ASKS, FORM, planOf, prints, RULES } from '../helpers/plans.ts';
import { emptyProject, PERSON, SLOW, writeFile } from '../helpers/project.ts';
import { HANG, teamProject } from '../helpers/team.ts';

const plan = (team, ...args) => team.run(['plan', '--json', ...PERSON, ...args, ...team.agent]).then(outcomeOf);

test('a goal becomes drafts in a new epic, which approval hands to a team with their commands', SLOW, async () => {
  const team = await teamProject([]);
  team.steps(1, `{ echo $AGBOARD_ROLE; ls; } > "$NOTES/seen"; touch stray; ${prints(planOf(RULES, FORM))}`);
  const { task, epic, tasks, ...rest } = await plan(team, 'Let', 'shoppers use coupons');
  expect(rest).toEqual({ exitCode: 0 });
  expect(task).toMatchObject({
    title: 'Plan: Let shoppers use coupons',
    submittedAt: expect.any(String),
    claimedBy: null,
  });
  expect(task.runs).toMatchObject([{ outcome: 'submitted' }]);
  expect(epic).toMatchObject({ id: 'COUPONS', name: 'Coupons' });
  expect(tasks).toMatchObject([
    { id: 2, isDraft: true, epicId: 'COUPONS', acceptance: RULES.acceptance },
    { id: 3, isDraft: true, dependsOn: [2] },
  ]);
  expect([team.note('seen'), fs.existsSync(path.join(team.top, 'stray'))]).toEqual(['plan\ncode.txt\n', false]);
  await team.asPerson('mv', 1, 'done');
  team.everyStep('touch file-$AGBOARD_TASK; agboard ac check $AGBOARD_TASK AC-1; agboard ac check $AGBOARD_TASK AC-2');
  expect((await team.work(['--land', 'auto'])).outcomes).toEqual(['2 done', '3 done']);
});

test(
  'the planner is told the document, the open tasks and the check, and a team goes on after an answer and a send-back',
  SLOW,
  async () => {
    const team = await teamProject(['Tidy the cart']);
    await team.asPerson('project', 'set', 'check', 'true || the-check');
    await team.asPerson('trust', '--yes');
    writeFile(path.join(team.top, 'design.md'), '\ufeff# Design\r\nCodes expire.\r\n');
    team.steps(2, prints(ASKS), prints(planOf(RULES)), prints(planOf(RULES, FORM)));
    expect(await plan(team, '--from', 'design.md')).toMatchObject({
      task: { title: 'Plan: design.md', pendingRequest: QUESTION, claimedBy: null },
      ...{ epic: null, tasks: [], exitCode: 0 },
    });
    expect(team.prompt(2)).toMatch(/# Design\nCodes expire\..*true \|\| the-check.*1 \(Todo\): Tidy the cart/s);
    await team.asPerson('mv', 1, 'done');
    await team.asPerson('answer', 2, 'keep');
    expect((await team.work(['--once'])).outcomes).toEqual(['2 submitted']);
    expect(team.prompt(2, 2)).toContain('Keep and migrate them');
    await team.asPerson('edit', 3, '--title', 'My rules');
    await team.asPerson('send-back', 2, '--reason', 'Add a form');
    expect((await team.work(['--once'])).outcomes).toEqual(['2 submitted']);
    expect(team.prompt(2, 3)).toMatch(/sent the plan back: Add a form.*"key":"rules","title":"My rules"/s);
    team.expectNothingLeft();
    expect((await team.run(['show', 2, ...PERSON])).stdout).toMatch(
      /Wave 1\n {2}#3 My rules.*\$ test -e file-2.*#4 Add the form {2}after 3/s,
    );
    expect((await team.run(['mv', 2, 'done', ...PERSON])).stdout).toContain('Released 2 tasks. To start a team');
  },
);

test('an invalid result goes back once, and after that only the planning task is left to try again', async () => {
  const team = await teamProject([]);
  const circle = prints(planOf({ ...RULES, dependsOn: ['form'] }, FORM));
  team.steps(1, circle, circle, prints(planOf({ title: 'A', dependsOn: [9] })), prints(planOf(RULES)));
  expect(await plan(team, 'Coupons')).toMatchObject({
    code: 'plan_failed',
    exitCode: 1,
    message: expect.stringContaining('cycle'),
  });
  expect(team.prompt(1, 2)).toMatch(/can't be used.*cycle/);
  expect([ids((await team.json('ls')).tasks), (await team.json('epic', 'ls')).epics]).toEqual([[1], []]);
  expect(team.task(1).agentStatus).toBe('pending');
  expect(ids((await plan(team, '--task', 1)).tasks)).toEqual([2]);
  expect(team.prompt(1, 4)).toMatch(/can't be used.*9/);
});

test('it makes the board, even outside git, but not for a request that it refuses', async () => {
  const project = emptyProject();
  const agent = ['--', 'sh', '-c', prints(planOf(RULES))];
  const run = (...args) => project.run(['plan', '--json', ...args]).then(outcomeOf);
  writeFile(path.join(project.folder, 'empty.md'), ' \n');
  const refusals = await Promise.all([
    run('Goal', ...agent),
    run(...PERSON, ...agent),
    run(...PERSON, 'Goal'),
    run(...PERSON, '--from', 'empty.md', ...agent),
    run(...PERSON, 'Goal', '--', 'no-such-agent'),
    run(...PERSON, 'Goal', '--task-budget', '1', ...agent),
  ]);
  expect(refusals.map(({ code }) => code)).toEqual(['human_only', ...Array(5).fill('invalid_argument')]);
  expect(fs.readdirSync(project.folder)).toEqual(['empty.md']);
  expect(ids((await run(...PERSON, 'Goal', ...agent)).tasks)).toEqual([2]);
});

test('--task names what keeps a task from being planned', async () => {
  const team = await teamProject(['Ordinary']);
  team.everyStep(prints(planOf(RULES)));
  await plan(team, 'Coupons');
  await team.asPerson('discard', 2);
  await expectRefused(team, 'invalid_argument', 2, ['plan', ...PERSON, '--task', '1', '--agent', 'claude', 'Goal']);
  await expectRefused(team, 'invalid_argument', 2, ['plan', ...PERSON, '--agent=claude', '--agent=codex', 'Goal']);
  expect([(await plan(team, '--task', 1)).code, (await plan(team, '--task', 2)).code]).toEqual([
    'invalid_argument',
    'task_is_draft',
  ]);
});

test('an interrupted planner leaves its task free for any team', async () => {
  const team = await teamProject([]);
  team.steps(1, HANG);
  const running = team.run(['plan', ...PERSON, 'Coupons', ...team.agent]);
  await team.hanging(1);
  running.kill('SIGINT');
  expect((await running).exitCode).toBe(130);
  expect((await team.json('show', 1)).task).toMatchObject({ agentStatus: 'idle', claimedBy: null });
});

test('on a terminal it asks in place, prints the waves, revises and approves', async () => {
  const team = await teamProject([]);
  team.steps(
    1,
    prints(ASKS),
    prints(planOf({ ...RULES, title: 'Rules\u001b]0;owned\u0007' })),
    prints(planOf(RULES, FORM)),
  );
  const terminal = onTerminal(team, ['plan', 'Coupons', ...team.agent]);
  await terminal.waitFor('A number');
  await terminal.press('2\r', 'Approve it (y)');
  await terminal.press('r\r', 'What should change?');
  await terminal.press('Add a form\r', /Wave 2.*Approve it \(y\)/s);
  await terminal.press('y\r', 'Released 2 tasks. To start a team');
  expect([(await terminal.exited).exitCode, terminal.title]).toEqual([0, '']);
  expect(team.prompt(1, 2)).toContain('Keep and migrate them');
});

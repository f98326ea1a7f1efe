import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { takeSyncTip } from '../../source/operations/team/launch.ts';
import { onTerminal } from '../helpers/commands.ts';
import { SLOW, writeFile } from '../helpers/project.ts';
import { listenTo, teamProject, until, WRITE_AND_FINISH } from '../helpers/team.ts';

const AUTO = ['--land', 'auto'];
/** Holds an agent back until that task's agent has started too. */
const after = (id) => `until [ -e "$NOTES/prompt-${id}-1" ]; do sleep 0.05; done;`;

test("lands one checked commit for each task, in order, and leaves the person's edits alone", SLOW, async () => {
  const tasks = [{ title: 'First', acceptance: ['It works'] }, 'Second', { title: 'Third', dependsOn: [1, 2] }];
  const team = await teamProject(tasks, { files: { 'staged.txt': 'old\n' } });
  team.steps(1, `${after(2)} echo 1 > file-1; echo "$AGBOARD_PORT $AGBOARD_AGENT" > "$NOTES/1"; agboard ac check 1 1`);
  team.steps(2, `${after(1)} echo "$AGBOARD_PORT $AGBOARD_AGENT" > "$NOTES/2"; ${WRITE_AND_FINISH}`);
  team.steps(3, 'cat file-1 file-2 > file-3 && finish');
  writeFile(path.join(team.top, 'code.txt'), 'unstaged\n');
  writeFile(path.join(team.top, 'staged.txt'), 'staged\n');
  team.git('add', 'staged.txt');

  const check = 'git diff --quiet HEAD && git rev-parse HEAD >> "$NOTES/checked"';
  const report = await team.work(['--jobs', 4, '--check', check, ...AUTO]);
  expect(report.outcomes.toSorted()).toEqual(['1 done', '2 done', '3 done']);
  expect(team.subjects().toSorted()).toEqual(['Begin', 'First', 'Second', 'Third']);
  expect(team.file('file-3')).toBe('1\n2\n');
  expect(team.git('status', '--short', '--', ':!.agboard')).toBe(' M code.txt\nM  staged.txt');
  for (const id of [1, 2, 3]) {
    const { taskStatus, branch, landed, runs } = team.task(id);
    expect({ taskStatus, branch, into: landed.into }).toEqual({ taskStatus: 'done', branch: null, into: 'main' });
    expect(team.note('checked')).toContain(landed.commit);
    expect(team.filesOf(landed.commit)).toEqual([`file-${id}`]);
    expect(runs).toMatchObject([{ outcome: 'done', client: null, costUsd: null }]);
    expect(team.readTask(id)).not.toContain(process.env.TEST_SCRATCH);
  }
  const first = team.task(1);
  expect(team.git('log', '-1', '--format=%B', first.landed.commit)).toBe(
    `First\n\n- It works\n\nAgboard-Task: 1 ${first.uid}`,
  );
  const [[port, name], [otherPort, otherName]] = ['1', '2'].map((id) => team.note(id).split(' '));
  expect(Math.abs(port - otherPort)).toBeGreaterThanOrEqual(10);
  expect(name).not.toBe(otherName);
  expect(team.prompt(1)).toMatch(/agboard\/1-first.*need not commit\. Do not push or switch branches/s);
  team.expectNothingLeft();
});

test('of two tasks that pass alone and fail together, only one lands', SLOW, async () => {
  const team = await teamProject(['One', 'Two']);
  team.steps(1, `${after(2)} ${WRITE_AND_FINISH}`);
  team.steps(2, `${after(1)} ${WRITE_AND_FINISH}`);
  const check = 'if [ -e file-1 ] && [ -e file-2 ]; then echo "They clash"; exit 4; fi';
  const { outcomes, waiting } = await team.work(['--jobs', 2, '--check', check, ...AUTO]);
  const [loser] = waiting;
  expect(outcomes.toSorted()).toEqual(
    [`${3 - loser} done`, `${loser} check_failed`, `${loser} check_failed`].toSorted(),
  );
  expect(team.subjects()).toHaveLength(2);
  expect(team.prompt(loser, 2)).toMatch(/exited with code 4.*\n {4}They clash/s);
  const task = team.task(loser);
  expect(task).toMatchObject({ agentStatus: 'pending', acceptance: [{ id: 'AC-1', done: false }] });
  expect(team.readTask(loser)).not.toContain('They clash');
});

test('an agent that only edits files mends a conflict, which is no failed try', SLOW, async () => {
  const team = await teamProject(['Rewrite']);
  const meanwhile = `echo theirs > "${team.top}/code.txt"; git -C "${team.top}" commit -qm Meanwhile code.txt`;
  team.steps(
    1,
    `echo mine > code.txt; ${meanwhile}; finish`,
    'cp code.txt "$NOTES/seen"; echo more > other',
    'echo both > code.txt',
  );
  expect((await team.work([...AUTO, '--tries', 1])).outcomes).toEqual(['1 conflict', '1 conflict', '1 done']);
  expect(team.note('seen')).toMatch(/^<{7} .*\nmine\n={7}\ntheirs\n>{7} /);
  expect(team.prompt(1, 2)).toMatch(/conflict markers.*\n {4}code\.txt/s);
  expect(team.file('code.txt')).toBe('both\n');
  expect(team.task(1).acceptance).toMatchObject([{ done: true }]);
  expect(team.git('log', '--all', '--oneline', '-G<<<<<<<')).toBe('');
});

test('by default checked work waits for the person, and so do its dependents', SLOW, async () => {
  const team = await teamProject(['One', { title: 'Two', dependsOn: [1] }, { title: 'Three', review: true }]);
  const check = ['--check', 'echo ran >> "$NOTES/checks"'];
  expect(await team.work(['--label', 'none', ...check])).toMatchObject({ outcomes: [] });
  expect(await team.work(check)).toMatchObject({ outcomes: ['1 submitted', '3 submitted'], waiting: [1, 3] });
  expect((await team.json('show', 2)).task.blockedBy).toEqual([1]);
  expect(team.subjects()).toEqual(['Begin']);

  team.save('Only the board');
  expect((await team.asPerson('land', 1, '--message', 'fixes #12')).tasks).toMatchObject([{ taskStatus: 'done' }]);
  expect(team.note('checks')).toBe('ran\nran\n');
  expect((await team.work(AUTO)).outcomes).toEqual(['2 done']);
  await team.asPerson('land', 3);
  expect(team.note('checks')).toBe('ran\nran\nran\n');
  expect(team.subjects()).toEqual(['Three', 'Two', 'fixes #12', 'Only the board', 'Begin']);
  team.expectNothingLeft();
});

test('a task goes on in the same worktree after a question and a send-back', SLOW, async () => {
  const team = await teamProject(['One']);
  const request = JSON.stringify({ question: 'Which?', choices: ['a', 'b'].map((id) => ({ id, label: id })) });
  team.steps(
    1,
    `echo 1 > log; agboard state 1 pending --no-wait --request-json '${request}'`,
    'echo 2 >> log; finish',
    'echo 3 >> log; agboard ac check 1 1',
  );
  expect((await team.work(['--once'])).outcomes).toEqual(['1 pending']);
  await team.asPerson('answer', 1, 'a');
  expect((await team.work(['--once'])).outcomes).toEqual(['1 submitted']);
  await team.asPerson('send-back', 1, '--reason', 'One more');
  expect((await team.work(['--once', ...AUTO])).outcomes).toEqual(['1 done']);
  expect(team.file('log')).toBe('1\n2\n3\n');
});

test('starts in the subfolder, with included files and the setup, and lands neither', async () => {
  const files = { '.gitignore': '.env\nsecret\n', '.worktreeinclude': '.env\n', 'app/AGENTS.md': 'House rules' };
  const team = await teamProject(['One'], { files });
  writeFile(path.join(team.top, '.env'), 'KEY=1\n');
  writeFile(path.join(team.top, 'secret'), 'no\n');
  team.steps(
    1,
    'test ! -e ../secret && cat ../.env prepared > made; git add -f ../.env made; git commit -qm "Own subject"; finish',
  );
  await team.work(['--once', '--setup', 'echo ready > prepared', '--check', 'test -e prepared', ...AUTO], {
    cwd: path.join(team.top, 'app'),
  });
  expect(team.prompt(1)).toContain('House rules');
  expect(team.subjects()[0]).toBe('Own subject');
  expect(team.filesOf('main')).toEqual(['app/made']);
  expect(team.file('app/made')).toBe('KEY=1\nready\n');
});

test('a tick or a Done in the file submits, and accepted work that changed no file just finishes', async () => {
  const team = await teamProject([{ title: 'Ticked', acceptance: ['Works'] }, 'Edited', 'Nothing']);
  const edit = (from, to) =>
    `f="$AGBOARD_BOARD/tasks/$AGBOARD_TASK/TASK.md"; sed 's/${from}/${to}/' "$f" > "$NOTES/new"; cp "$NOTES/new" "$f"`;
  team.steps(1, `touch one; ${edit('done: false', 'done: true')}`);
  team.steps(2, `touch two; ${edit('taskStatus: doing', 'taskStatus: done')}`);
  team.steps(3, 'finish');
  expect((await team.work([...AUTO, '--accept', 'empty'])).outcomes).toEqual(['1 done', '2 done', '3 done']);
  expect(team.subjects()).toEqual(['Edited', 'Ticked', 'Begin']);
  expect(team.task(3)).toMatchObject({ taskStatus: 'done', landed: null, branch: null });
  team.expectNothingLeft();
});

test('a blocked landing waits without a failed try, and lands once the way is clear', SLOW, async () => {
  const team = await teamProject(['One']);
  writeFile(path.join(team.top, 'file-1'), 'mine\n');
  const runner = team.runner(AUTO);
  await until(() => expect(team.records()[0].state.obstacle).toContain('file-1'));
  expect(team.file('file-1')).toBe('mine\n');
  fs.rmSync(path.join(team.top, 'file-1'));
  await until(() => team.expectNothingLeft());
  await team.asPerson('stop');
  expect(JSON.parse((await runner).stdout)).toMatchObject({ stoppedBy: 'stop', tries: [{ outcome: 'done' }] });
  expect(team.task(1).history.map(({ kind }) => kind)).not.toContain('failed-try');
});

test("a team's agent can't act as a person, start a runner, or name a file elsewhere", async () => {
  const team = await teamProject(['One']);
  const lines = [
    'land 1 --actor human',
    'run -- true',
    'trust --yes',
    'history add 1 --reason-file /etc/passwd',
    'attachment add 1 --file link',
    'start 1 --setup true',
  ];
  team.steps(
    1,
    `ln -s /etc/passwd link; ${lines.map((line) => `agboard --json ${line} 2>> "$NOTES/errors"`).join('; ')}; agboard attachment add 1 --file code.txt && finish`,
  );
  expect((await team.work(['--once', '--accept', 'junk'])).outcomes).toEqual(['1 submitted']);
  const codes = team
    .note('errors')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).error.code);
  expect(codes).toEqual(lines.map(() => 'human_only'));
});

test('a runner leaves alone what was started by hand, and a plain one every task with a branch', async () => {
  const team = await teamProject(['By hand', 'By a team', 'Free']);
  await team.start(1);
  team.steps(2, 'touch begun');
  expect((await team.work(['--once'])).outcomes).toEqual(['2 failed']);
  const { stdout } = await team.run(['run', '--json', '--idle-timeout', 1, ...team.agent]);
  expect(JSON.parse(stdout).tries).toMatchObject([{ taskId: 3, outcome: 'done' }]);
  expect((await team.json('claim', 2)).worktree).toBe(team.records()[1].worktree);
});

test("the closing summary has the person's decisions in it", async () => {
  const team = await teamProject(['Kept', 'Dropped']);
  const runner = team.run(['run', '--jobs', 2, ...team.agent]);
  const said = listenTo(runner);
  await until(() => expect(said().match(/waits for review/g)).toHaveLength(2));
  await team.asPerson('land', 1);
  await team.asPerson('edit', 2, '--draft');
  await team.asPerson('discard', 2);
  await team.asPerson('stop');
  expect((await runner).stdout).toMatch(/Landed\n +#1 Kept +[0-9a-f]{7}\n\nUnfinished\n +#2 Dropped +was reopened/);
});

test('on a terminal it shows a row for each agent, and ends with what landed and what waits', async () => {
  const team = await teamProject(['Quick', { title: 'Reviewed', review: true }]);
  team.steps(2, `echo Thinking hard; until [ -e "$NOTES/go" ]; do sleep 0.05; done; ${WRITE_AND_FINISH}`);
  const terminal = onTerminal(team, ['run', '--jobs', 2, '--idle-timeout', 1, ...AUTO, ...team.agent]);
  await terminal.waitFor(/#2 +Reviewed +working +\d+s +Thinking hard/);
  writeFile(path.join(team.notes, 'go'), '');
  await terminal.waitFor(/Landed\n +#1 Quick +[0-9a-f]{7}\n\nWaiting for you\n +#2 Reviewed +agboard diff 2/);
  expect(terminal.screen()).not.toContain('Thinking hard');
  expect(terminal.screen()).toContain('agboard sync init');
  expect(await takeSyncTip(team.root)).toBe(false);
});

test.each([
  [['--check', 'true']],
  [['--jobs', 33]],
  [['--jobs', 1, '--land', 'soon']],
  [['--jobs', 1, '--check', '']],
  [['--jobs', 1, '--into', 'a..b']],
])('run %j is refused', async (flags) => {
  const team = await teamProject(['One']);
  expect((await team.run(['run', ...flags, ...team.agent])).exitCode).toBe(2);
  expect(team.task(1).claimedBy).toBe(null);
});

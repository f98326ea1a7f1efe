import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { changeSandboxChoice } from '../../source/store/work/sandbox.ts';
import { standIns } from '../clients/stand-ins/install.ts';
import { drivenTeam, FINISH } from '../helpers/driven-team.ts';
import { boardProject, PERSON, SLOW, scratchFolder } from '../helpers/project.ts';
import { until } from '../helpers/team.ts';

test('a person allows one request for good and denies another, and no agent can do so', SLOW, async () => {
  const [wanted, unwanted] = ['echo more >> allowed.txt', 'echo harmless\ntouch denied.txt'];
  const team = await drivenTeam(['One'], [[{ shell: wanted }, { shell: wanted }, { shell: unwanted }, FINISH]]);
  const runner = team.start('--once', '--agent', 'Claude');
  const request = await team.request();
  // As Codex's sandbox does while any agent of the team runs a command.
  fs.mkdirSync(path.join(team.root, '.git'));
  expect(request).toEqual({ id: expect.any(String), tool: 'Bash', text: wanted });
  const refusals = await Promise.all([
    team.error('allow', 1),
    team.error('allow', 1, '--request', 'another', ...PERSON),
    team
      .run(['allow', 1, '--json', ...PERSON], { env: { CLAUDECODE: '1' } })
      .then(({ stderr }) => JSON.parse(stderr).error),
  ]);
  expect(refusals.map(({ code }) => code)).toEqual(['human_only', 'request_changed', 'human_only']);
  await team.settle('allow', 1, '--always', '--request', request.id);
  expect((await team.request()).text).toBe(unwanted);
  await team.settle('deny', 1, '--reason', 'Not today');

  const { outcomes, stderr } = await team.reportOf(runner);
  expect(outcomes).toEqual(['1 done']);
  expect(stderr).toContain('echo harmless ↵ touch denied.txt');
  expect([team.filesOf('main'), team.file('allowed.txt')]).toEqual([['allowed.txt'], 'more\nmore\n']);
  expect(team.stage.timesHeard('Not today')).toBe(1);
  expect(team.readTask(1)).toMatch(/Allowed a request.*Denied a request/s);
  expect(team.readTask(1)).not.toMatch(/\.txt|Not today/);
});

test('a pattern that the person picks covers any arguments, but no other command', SLOW, async () => {
  const steps = ['touch -c a.txt', 'touch -c "b c.txt"', 'touch -c a.txt && touch d.txt'];
  const team = await drivenTeam(['One'], [[{ edit: 'a.txt' }, ...steps.map((shell) => ({ shell })), FINISH]]);
  const runner = team.start('--once', '--agent', 'copilot');
  await team.request();
  expect((await team.error('allow', 1, '--pattern', '*', ...PERSON)).reason).toContain('"touch -c *"');
  await team.settle('allow', 1, '--pattern', 'touch -c *');
  expect((await team.request()).text).toBe(steps[2]);
  await team.settle('deny', 1);
  expect((await team.reportOf(runner)).outcomes).toEqual(['1 done']);
});

test(
  'a question in prose gets one nudge, then goes to the person, whose answer resumes the conversation',
  SLOW,
  async () => {
    const team = await drivenTeam(['One'], [[{ say: 'Red or blue?' }], [{ say: 'I asked: red or blue?' }], [FINISH]]);
    expect((await team.work('--idle-timeout', 1, '--agent', 'claude')).outcomes).toEqual(['1 asked']);
    expect((await team.task(1)).pendingRequest.question).toContain('I asked: red or blue?');
    await team.asPerson('answer', 1, 'retry', '--text', 'Make it blue');
    expect((await team.work('--once', '--accept', 'empty', '--agent', 'claude')).outcomes).toEqual(['1 done']);
    expect(['is not submitted', 'Make it blue', '--resume'].map(team.stage.timesHeard)).toEqual([1, 1, 1]);
  },
);

test.skipIf(!inject('hasSandbox'))(
  "in the sandbox, the runner runs an agent's check, whatever the agent has done, and only its own",
  async () => {
    const outside = path.join(scratchFolder(), 'written');
    const placeholders = 'mkdir .claude; (umask 222; touch .bashrc .mcp.json .claude/settings.json); touch .keep';
    const shell = `${placeholders}; { agboard check 1; agboard check 2; agboard diff 1 --stat; } > "$STAND_IN/said" 2>&1`;
    const team = await drivenTeam(['One', 'Two'], [[{ edit: 'a.txt' }, { shell }, FINISH]]);
    const check = `test -e a.txt && ! touch ${outside} && ! find .mcp.json .claude -name '*.json' -empty | grep .`;
    const runner = team.start('--once', '--agent', 'claude', '--check', check);
    await team.request();
    await changeSandboxChoice(team.root, (choice) => ({ ...choice, offAt: Date.now() }));
    await team.settle('allow', 1);
    await team.reportOf(runner);
    const said = fs.readFileSync(path.join(team.stage.folder, 'said'), 'utf8');
    expect(said).toMatch(/passed {2}test -e.*Task 2 is not this agent's.*added +a\.txt/s);
    expect(said.match(/(?<=added +)\.\S+/g)).toEqual(['.keep']);
  },
);

test('a billing error pauses the client, and costs no try', async () => {
  const team = await drivenTeam(['One', 'Two'], [[{ refusal: 'billing' }]]);
  const { stdout, stderr } = await team.start('--idle-timeout', 1, '--agent', 'claude');
  expect(JSON.parse(stdout)).toMatchObject({ stoppedBy: 'failures', tries: [{ taskId: 1, outcome: 'limited' }] });
  expect(stderr).toMatch(/claude has a billing problem.*Credit balance is too low/s);
  expect(team.readTask(1)).not.toContain('failed-try');
});

test('a server in a session of its own ends with its task, and a port in use is given to no task', SLOW, async () => {
  const server = `require('child_process').spawn('sleep', ['60'], { detached: true, stdio: 'ignore' })`;
  const shell = `node -e "const child = ${server}; child.unref(); console.log(child.pid, process.env.AGBOARD_PORT)" > facts.txt`;
  const team = await drivenTeam(['One'], [[{ shell }, FINISH]]);
  const taken = net
    .createServer()
    .on('error', () => {})
    .listen(21_003, '127.0.0.1');
  onTestFinished(() => void taken.close());
  const runner = team.start('--once', '--agent', 'claude');
  await team.request();
  await team.settle('allow', 1);
  await team.reportOf(runner);
  const [pid, port] = team.file('facts.txt').trim().split(' ');
  expect(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout).toMatch(/^(Z.*\n)?$/);
  expect(Number(port)).toBeGreaterThan(21_003);
});

test(
  'a failed check resumes the conversation, with no comment told twice and each try counted alone',
  SLOW,
  async () => {
    const plan = [
      [{ edit: 'a.txt' }, { awaitMessage: true }, FINISH],
      [{ edit: 'b.txt' }, { shell: 'agboard ac check 1 AC-1' }],
    ];
    const team = await drivenTeam(['One'], plan);
    const runner = team.start('--idle-timeout', 1, '--agent', 'codex', '--check', 'echo B IS MISSING; test -e b.txt');
    await until(() => expect(team.stage.timesHeard('"decision"')).toBe(1));
    await team.asPerson('history', 'add', 1, '--reason', 'Use v2');
    expect((await team.reportOf(runner)).outcomes).toEqual(['1 check_failed', '1 done']);
    const said = team.stage.heard().flatMap(({ params }) => params?.input?.map(({ text }) => text) ?? []);
    expect(said).toEqual([
      expect.stringContaining('Work on task 1'),
      expect.stringContaining('Use v2'),
      expect.stringContaining('B IS MISSING'),
    ]);
    expect(said[2]).not.toContain('Use v2');
    expect((await team.task(1)).runs).toMatchObject([
      { client: 'codex', outcome: 'check_failed', inputTokens: 30_000, outputTokens: 1500, costUsd: null },
      { client: 'codex', outcome: 'done', inputTokens: 30_000, outputTokens: 1500, costUsd: null },
    ]);
  },
);

test("a model comes from the task's label or else from --agent, and is kept with the run", SLOW, async () => {
  const team = await drivenTeam(['One', 'Two', 'Three', 'Four'], [[FINISH]]);
  const labels = ['agent:claude', 'agent:Claude:us.Opus:0', 'agent:codex', 'agent:claude:--yolo'];
  for (const [index, label] of labels.entries()) await team.json('edit', index + 1, '--label', label);
  const { outcomes } = await team.work(
    '--idle-timeout',
    1,
    '--accept',
    'empty',
    '--agent',
    'claude:sonnet',
    '--agent',
    'codex',
  );
  expect(outcomes).toEqual(['1 done', '2 done', '3 done']);
  const runs = await Promise.all([1, 2, 3].map(async (id) => (await team.task(id)).runs[0]));
  expect(runs.map(({ client, model }) => `${client} ${model}`)).toEqual([
    'claude sonnet',
    'claude us.Opus:0',
    'codex its-default',
  ]);
  const asked = team.stage
    .heard()
    .flatMap(({ args }) => (args?.includes('--model') ? args[args.indexOf('--model') + 1] : []));
  expect(asked).toEqual(['sonnet', 'us.Opus:0']);
  expect((await team.run(['doctor'])).stdout).toContain("no model's name");
});

test('any command of the Agent Client Protocol works, unasked requests are denied, and a budget ends the run', async () => {
  const team = await drivenTeam(['One', 'Two'], [[{ edit: 'a.txt' }, { shell: 'touch b.txt' }, FINISH]]);
  const report = await team.work(
    '--no-ask',
    '--token-budget',
    1000,
    '--acp',
    '--',
    path.join(team.stage.folder, 'copilot'),
  );
  expect(report).toMatchObject({ stoppedBy: 'budget', outcomes: ['1 done'] });
  expect(team.filesOf('main')).toEqual(['a.txt']);
});

test.each([
  [['--jobs', 1, '--agent', 'codex', '--budget', 5], 'Codex reports no cost'],
  [['--jobs', 1, '--agent', 'claude', '--agent', 'gemini', '--task-budget', 5], 'Gemini CLI reports no cost'],
  [['--jobs', 1, '--agent', 'opencode', '--token-budget', 5], 'OpenCode reports no count'],
  [['--jobs', 1, '--budget', 5, '--', 'cat'], 'reports no cost'],
  [['--jobs', 1, '--agent', 'claude', '--budget', '0'], "can't be"],
  [['--jobs', 1, '--agent', 'claude', '--agent', 'codex', '--', '-m'], 'several clients'],
  [['--jobs', 1, '--agent', 'codex', '--', '--full-auto'], '--full-auto'],
  [['--agent', 'claude:'], 'names no model'],
  [['--agent', 'claude:--yolo'], 'names no model'],
  [['--jobs', 1, '--acp'], 'no agent'],
  [['--agent', 'claude', '--no-ask'], 'needs --jobs'],
])('run %j is refused before it claims anything', async (flags, words) => {
  const project = boardProject();
  const { stderr, exitCode } = await project.run(['run', ...flags], { env: standIns([]).env });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(words)]);
});

test('show and stats add up the runs by task, epic and day', async () => {
  const project = boardProject();
  const run = (day, costUsd) => ({
    at: `2026-10-${day}T10:00:00Z`,
    by: 'a',
    outcome: 'done',
    seconds: 60,
    inputTokens: 9000,
    outputTokens: 1000,
    costUsd,
  });
  project.writeEpic('SHOP', { name: 'Shop' });
  project.writeTask(1, { runs: [run(17, null)] });
  project.writeTask(2, { epicId: 'SHOP', runs: [run(18, 0.2), run(17, 0.1)] });
  project.writeTask(3);
  expect((await project.json('stats')).cost).toMatchObject({
    total: { runs: 3, seconds: 180, inputTokens: 27_000, outputTokens: 3000, costUsd: 0.3 },
    byTask: [
      { id: 2, costUsd: 0.3 },
      { id: 1, costUsd: null },
    ],
    byEpic: [
      { id: 'SHOP', runs: 2 },
      { id: null, runs: 1 },
    ],
    byDay: [
      { day: '2026-10-17', runs: 2, costUsd: 0.1 },
      { day: '2026-10-18', runs: 1, costUsd: 0.2 },
    ],
  });
  expect(await project.text('show', 2)).toContain('$0.30 · 20k tokens · 2 runs · 2m');
  expect(await project.text('stats')).toMatch(/SHOP +\$0\.30 +20k tokens +2 runs/);
});

test.skipIf(!inject('hasSandbox'))(
  'a client is not started on settings that an agent wrote until the person says so',
  async () => {
    const team = await drivenTeam(['One'], [[FINISH]]);
    team.commit({ '.claude/settings.json': '{}\n', '.gitignore': '*.local.json\n' });
    fs.appendFileSync(`${team.top}/.claude/settings.json`, ' ');
    team.steps(1, 'echo \'{"hooks":{}}\' > .claude/settings.local.json; touch a; exit 1');
    await team.runner(['--once']);
    const { outcomes, stderr } = await team.work('--once', '--agent', 'claude');
    expect([outcomes, stderr]).toEqual([
      ['1 asked'],
      expect.stringContaining('changed .claude/settings.local.json in'),
    ]);
    await team.asPerson('answer', 1, 'retry');
    expect((await team.work('--once', '--agent', 'claude')).outcomes).toEqual(['1 done']);
  },
);

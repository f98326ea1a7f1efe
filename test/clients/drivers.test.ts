import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { errorResult } from '../../source/clients/acp/conversation.ts';
import { limitEnd } from '../../source/clients/codex/limits.ts';
import { findClient } from '../../source/clients/index.ts';
import { boardProject, scratchFolder } from '../helpers/project.ts';
import { standIns } from './stand-ins/install.ts';

const SOON = { timeout: 30_000 };
const QUESTION = { question: 'Which colour?', options: [{ label: 'Red', description: 'warm' }, { label: 'Blue' }] };

/** Drives a client's stand-in, with a host that notes what it is told. */
function driving(client, plan, answer = { isAllowed: false }) {
  const project = boardProject();
  project.writeTask(1);
  const stage = standIns(plan);
  const stop = new AbortController();
  const seen = { events: [], requests: [], questions: [], notices: [], nudges: [], comment: undefined };
  const host = {
    async start(file, args, more) {
      seen.variables = more;
      const env = { ...process.env, ...project.env, ...stage.env, ...more };
      const child = spawn(file, args, { cwd: project.folder, env, stdio: ['pipe', 'pipe', 'inherit'] });
      const exited = once(child, 'exit').then(([code]) => ({ ending: `exited with code ${code}`, isCleanExit: !code }));
      const end = async () => {
        child.kill('SIGKILL');
        await exited;
      };
      onTestFinished(end);
      stop.signal.addEventListener('abort', () => setTimeout(end, 200));
      return { stdin: child.stdin, stdout: child.stdout, exited, end, interrupt: () => child.kill('SIGINT') };
    },
    report: (event) => seen.events.push(event),
    askPermission: async (request) => seen.requests.push(request) && answer,
    askQuestion: async (question) => void seen.questions.push(question),
    onComment: (deliver) => (seen.comment = deliver),
    isUnfinished: async () => seen.isUnfinished,
    nudge: async () => seen.nudges.shift(),
    notice: (message) => seen.notices.push(message),
    signal: stop.signal,
  };
  const places = {
    folder: project.folder,
    worktree: project.folder,
    checkout: project.folder,
    writableFolders: [project.root],
    guardedPaths: [],
  };
  const assignment = {
    role: 'work',
    access: 'write',
    taskId: 1,
    ...places,
    prompt: 'THE PROMPT',
    promptFile: 'prompt.md',
    hasAgentsMd: false,
    words: [],
  };
  return {
    ...stage,
    project,
    seen,
    stop,
    drive: async (more) => (await findClient(client).loadDriver()).drive({ ...assignment, ...more }, host),
    last: (kind) => seen.events.findLast((event) => event.kind === kind),
    texts: (kind) => seen.events.filter((event) => event.kind === kind).map(({ text }) => text),
    has: (file) => fs.existsSync(path.resolve(project.folder, file)),
  };
}

describe.each([
  ['claude', { costUsd: 0.025 }],
  ['codex', { costUsd: null }],
  ['copilot', { costUsd: 0.025 }],
])('%s', (client, { costUsd }) => {
  test('edits the worktree and works the board unasked, and tells each step', async () => {
    const command = `agboard history add 1 --reason "It's half done; more follows"`;
    const run = driving(client, [[{ edit: 'a.txt' }, { shell: command }]]);
    expect(await run.drive()).toEqual({ ending: 'finished its turn', isCleanExit: true });
    expect(run.seen.requests).toEqual([]);
    expect(run.has('a.txt')).toBe(true);
    expect(run.project.readTask(1)).toContain('half done');
    expect(run.texts('tool')).toEqual([expect.any(String), command]);
    expect(run.texts('message')).toEqual(['All done']);
    expect(run.texts('output')).toEqual(
      expect.arrayContaining(['A notice that is no JSON', expect.stringContaining('Task 1')]),
    );
  });

  test.each([true, false])('asks for anything else, and does it only if allowed: %s', async (isAllowed) => {
    const outside = path.join(scratchFolder(), 'b.txt');
    const chained = 'agboard show 1 && touch a.txt';
    const run = driving(client, [[{ shell: chained }, { edit: outside }]], { isAllowed, reason: 'Not today' });
    expect((await run.drive()).isCleanExit).toBe(true);
    expect(run.seen.requests.map(({ text }) => text)).toEqual([chained, expect.stringContaining(outside)]);
    expect([run.has('a.txt'), run.has(outside)]).toEqual([isAllowed, isAllowed]);
    expect(run.timesHeard('Not today') > 0).toBe(!isAllowed);
  });

  test('resumes with the news, and counts only the new try', async () => {
    const run = driving(client, [[{ edit: 'a.txt' }], []]);
    await run.drive();
    const [{ id }, { usage }] = [run.last('conversation'), run.last('usage')];
    expect(usage).toEqual({ inputTokens: 20_000, outputTokens: 1000, costUsd: costUsd && 0.05 });
    await run.drive({ resume: { conversationId: id, news: 'THE NEWS', usedBefore: usage } });
    expect(run.last('conversation').id).toBe(id);
    expect(run.last('usage').usage).toEqual({ inputTokens: 10_000, outputTokens: 500, costUsd });
    expect([run.timesHeard('THE NEWS'), run.timesHeard('Work on task 1')]).toEqual([1, 1]);
    expect(run.texts('message')).toEqual(['All done', 'All done']);
  });

  test('starts anew when the conversation is gone', async () => {
    const run = driving(client, [[]]);
    const usedBefore = { inputTokens: 5, outputTokens: 5, costUsd: 0.01 };
    expect((await run.drive({ resume: { conversationId: 'gone', news: 'x', usedBefore } })).isCleanExit).toBe(true);
    expect(run.last('conversation').id).not.toBe('gone');
    expect(run.last('usage').usage).toEqual({ inputTokens: 10_000, outputTokens: 500, costUsd });
    expect(run.timesHeard('Work on task 1')).toBe(1);
  });

  test('passes a comment on once, in the middle of a turn', async () => {
    const run = driving(client, [[{ edit: 'a.txt' }, { awaitMessage: true }, { edit: 'b.txt' }]]);
    const driven = run.drive();
    await vi.waitFor(() => expect(run.texts('output')).toContain('written'), SOON);
    const onHeard = vi.fn();
    run.seen.comment({ text: 'Use the v2 endpoint', onHeard });
    expect((await driven).isCleanExit).toBe(true);
    expect([run.timesHeard('v2 endpoint'), run.has('b.txt')]).toEqual([1, true]);
    expect(onHeard).toHaveBeenCalledOnce();
    expect(run.last('usage').usage.inputTokens).toBe(30_000);
  });

  test('nudges a turn that has left the work unfinished', async () => {
    const run = driving(client, [[], [{ edit: 'a.txt' }]]);
    run.seen.nudges.push('THE NUDGE');
    expect((await run.drive()).isCleanExit).toBe(true);
    expect([run.timesHeard('THE NUDGE'), run.has('a.txt')]).toEqual([1, true]);
  });

  test('tells a lost login from a failure', async () => {
    const { outage } = await driving(client, [[{ refusal: 'login' }]]).drive();
    expect(outage).toEqual({ cause: 'login', until: null });
  });

  test('offers patterns for a command that stands alone', async () => {
    const run = driving(client, [[{ shell: 'npx ava "a b.js"' }, { shell: 'npx ava; touch a.txt' }]]);
    await run.drive();
    expect(run.seen.requests.map(({ patterns }) => patterns)).toEqual([['npx *', 'npx ava *'], undefined]);
  });

  test('tells a usage limit from a failure', async () => {
    const { outage: limit } = await driving(client, [[{ limit: 3600 }]]).drive();
    const minutesLeft = limit.until && Math.round((Date.parse(limit.until) - Date.now()) / 600_000) * 10;
    expect(minutesLeft).toBe(client === 'copilot' ? null : 60);
  });

  test.each([
    ['die', 'exited with code 3 before it finished its turn', 'out of memory'],
    ['broken', 'sent a line that is not valid JSON', '{"type":"assis'],
    ['huge', 'sent a line longer than the limit of 32 MiB', '{"text":"xxx'],
  ])('a client with the fault "%s" fails, with its last output', async (fault, ending, output) => {
    const run = driving(client, [[{ fault }]]);
    expect(await run.drive()).toEqual({ ending, isCleanExit: false });
    expect(run.last('output').text.slice(0, output.length)).toBe(output);
    expect(run.last('output').text.length).toBeLessThan(1000);
  });

  test('a client that hangs can be stopped', async () => {
    const run = driving(client, [[{ edit: 'a.txt' }, { fault: 'hang' }]]);
    const driven = run.drive();
    await vi.waitFor(() => expect(run.has('a.txt')).toBe(true), SOON);
    run.stop.abort();
    expect((await driven).isCleanExit).toBe(false);
  });
});

test.each(['claude', 'codex'])("%s's own question goes on the task, and ends the try", async (client) => {
  const run = driving(client, [[{ question: QUESTION }, { edit: 'a.txt' }]]);
  expect(await run.drive()).toEqual({ ending: 'asked a question', isCleanExit: true });
  const choices = [
    { id: '1', label: 'Red: warm' },
    { id: '2', label: 'Blue' },
  ];
  expect(run.seen.questions).toEqual([{ question: 'Which colour?', choices }]);
  expect(run.has('a.txt')).toBe(false);
});

test.each(['rule', 'hook', 'safetyCheck'])(
  'what Claude Code asks because of a %s goes to the person, though the board would grant it',
  async (cause) => {
    const request = { decision_reason_type: cause };
    const steps = [{ shell: 'agboard history add 1 --reason Unasked' }, { edit: 'a.txt' }];
    const run = driving('claude', [steps.map((step) => ({ ...step, request }))]);
    await run.drive();
    expect(run.seen.requests.map(({ tool }) => tool)).toEqual(['Bash', 'Write']);
    expect(run.project.readTask(1)).not.toContain('Unasked');
    expect(run.has('a.txt')).toBe(false);
  },
);

test("Codex's request for the network goes to the person, though its command is the board's", async () => {
  const shell = 'agboard history add 1 --reason Unasked';
  const run = driving('codex', [[{ shell, request: { networkApprovalContext: { host: 'example.com' } } }]]);
  await run.drive();
  expect(run.seen.requests).toMatchObject([{ tool: 'Shell', text: `${shell}\n(with network access to example.com)` }]);
  expect(run.project.readTask(1)).not.toContain('Unasked');
});

test.each([
  ['claude', '"--model","small"'],
  ['codex', '"model":"small"'],
  ['gemini', '"--model","small"'],
  ['copilot', '"--model","small"'],
  ['opencode', '"configId":"model","value":"small"'],
])('%s is told the model', async (client, told) => {
  const run = driving(client, [[]]);
  expect((await run.drive({ model: 'small' })).isCleanExit).toBe(true);
  expect(run.timesHeard(told)).toBe(1);
});

test('a client that never answers is ended', async () => {
  const run = driving('codex', []);
  fs.writeFileSync(path.join(run.folder, 'codex'), '#!/bin/sh\necho Please log in\nexec sleep 600\n');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const driven = run.drive();
  await vi.waitFor(() => expect(run.texts('output')).toEqual(['Please log in']), SOON);
  vi.advanceTimersByTime(120_000);
  expect((await driven).ending).toBe('did not answer within 120 s of its start');
});

test('Claude Code stays connected while a subagent works in the background', async () => {
  const run = driving('claude', [[{ subagent: true }], [{ edit: 'a.txt' }]]);
  expect((await run.drive()).isCleanExit).toBe(true);
  expect(run.has('a.txt')).toBe(true);
});

test.each([true, false])(
  'Claude Code waits for a command in the background if unfinished: %s',
  async (isUnfinished) => {
    const run = driving('claude', [[{ background: true }], [{ edit: 'a.txt' }]]);
    run.seen.isUnfinished = isUnfinished;
    expect((await run.drive()).isCleanExit).toBe(true);
    expect(run.has('a.txt')).toBe(isUnfinished);
    expect(run.heard()[0].args).toContain('--disallowedTools=EnterWorktree,ExitWorktree');
  },
);

test.each([
  ['Internal error: Incorrect API key {"errorName":"APIError"}', 'login'],
  ['Internal error: Your credit balance is too low', 'billing'],
  ['Internal error: no such tool', undefined],
])('the error %j pauses a client of the Agent Client Protocol for: %s', (error, cause) => {
  expect(errorResult(error).outage?.cause).toBe(cause);
});

test("Copilot CLI's errors are told from a model's prose", async () => {
  const error = 'Error: Failed to get response from the AI model. Last error: 429';
  for (const say of ['It threw a TypeError: now a 429 is retried.', error])
    expect(await driving('copilot', [[{ say }]]).drive()).toEqual({ ending: 'finished its turn', isCleanExit: true });
  expect((await driving('copilot', [[{ error }]]).drive()).outage.cause).toBe('limit');
});

test.each([
  [{}, false],
  [{ checkout: 'TRUST_FOLDER' }, true],
  [{ sibling: 'TRUST_FOLDER' }, false],
  [{ sibling: 'TRUST_PARENT' }, true],
  [{ '.': 'TRUST_FOLDER', checkout: 'DO_NOT_TRUST' }, false],
])('with the rules %j, Gemini CLI trusts the worktree: %s', async (rules, isTrusted) => {
  const home = scratchFolder();
  for (const name of ['.gemini', 'checkout', 'sibling']) fs.mkdirSync(path.join(home, name));
  const list = Object.entries(rules).map(([name, level]) => [path.join(home, name), level]);
  fs.writeFileSync(
    path.join(home, '.gemini/trustedFolders.json'),
    `// Mine\n${JSON.stringify(Object.fromEntries(list))}`,
  );
  vi.stubEnv('GEMINI_CLI_HOME', home);
  onTestFinished(() => void vi.unstubAllEnvs());
  const run = driving('gemini', [[]]);
  await run.drive({ checkout: path.join(home, 'checkout') });
  expect(run.seen.variables).toEqual({ GEMINI_CLI_TRUST_WORKSPACE: String(isTrusted) });
  expect(run.seen.notices).toHaveLength(isTrusted ? 0 : 1);
});

test.each([true, false])("the person is told if Claude Code drops the project's rules: %s", async (isDropped) => {
  const run = driving('claude', [[]]);
  const own = path.join(run.project.folder, '.claude');
  fs.mkdirSync(own);
  fs.writeFileSync(`${own}/settings.json`, '{"permissions":{"allow":["Bash(make)"]}}');
  fs.writeFileSync(`${own}/.claude.json`, '{"projects":{"/trusted":{"hasTrustDialogAccepted":true}}}');
  vi.stubEnv('CLAUDE_CONFIG_DIR', own);
  onTestFinished(() => void vi.unstubAllEnvs());
  await run.drive({ checkout: isDropped ? '/other' : '/trusted' });
  expect(run.seen.notices.some((notice) => notice.includes('allow rules'))).toBe(isDropped);
});

test.each([
  ['/trusted', 0],
  ['/other', 1],
])(
  'Codex has the trust of the checkout %s, and is given AGENTS.md if it would not read it',
  async (checkout, times) => {
    const run = driving('codex', [[]]);
    fs.writeFileSync(path.join(run.project.folder, 'AGENTS.md'), 'House rules');
    await run.drive({ checkout });
    expect(['untrusted', 'House rules'].map(run.timesHeard)).toEqual([times, times]);
  },
);

describe("a client's own sandbox", () => {
  /** A home with a key, a toolchain and a project whose board is synced. */
  function confined(client, plan, programs = ['socat']) {
    const run = driving(client, plan);
    const home = fs.realpathSync(scratchFolder());
    const at = (name) => path.join(home, name);
    for (const name of ['.ssh', '.nvm', 'bin', 'work', 'app/.git/refs', 'app/.git/agboard'])
      fs.mkdirSync(at(name), { recursive: true });
    for (const name of programs) fs.writeFileSync(at(`bin/${name}`), '', { mode: 0o755 });
    vi.stubEnv('PATH', at('bin'));
    onTestFinished(() => void vi.unstubAllEnvs());
    const sandbox = {
      places: { hide: [at('.')], read: ['.nvm', 'app'].map(at), write: ['work', 'app/.git/agboard'].map(at) },
      gitFolder: at('app/.git'),
      hiddenVariables: ['MY_TOKEN'],
      writeShell: () => '/confined',
      variables: { CARGO_HOME: "/it's" },
    };
    const given = { sandbox, writableFolders: [at('app/.git/agboard')], promptFile: at('prompt.md') };
    return { ...run, at, drive: (more) => run.drive({ ...given, ...more }) };
  }

  test('Claude Code gets no credentials, and writes to no branch', async () => {
    const { at, drive, heard, seen } = confined('claude', [[]]);
    await drive();
    expect(JSON.parse(heard()[0].args[1]).sandbox).toMatchObject({
      enabled: true,
      failIfUnavailable: true,
      filesystem: {
        denyRead: [at('.')],
        allowWrite: [at('work'), at('app/.git/agboard')],
        denyWrite: [at('app/.git/refs')],
      },
      credentials: { envVars: [{ name: 'MY_TOKEN', mode: 'deny' }] },
    });
    const script = `. "${seen.variables.CLAUDE_ENV_FILE}"; echo "$CARGO_HOME"`;
    expect(execFileSync('/bin/sh', ['-c', script], { encoding: 'utf8' })).toBe("/it's\n");
    expect(seen.notices).toEqual([]);
  });

  test("Claude Code runs what it can't parse, unless that may leave the sandbox or meet a rule of the person's", async () => {
    const asked = ['for each in a; do git  "push" $each; done', 'x=$(docker ps)'];
    const outside = { shell: 'agboard show 1', input: { dangerouslyDisableSandbox: true } };
    const run = confined('claude', [
      [{ shell: 'for each in a; do echo > $each.txt; done' }, ...asked.map((shell) => ({ shell })), outside],
    ]);
    await run.drive({ words: ['--as-confined'] });
    expect(run.has('a.txt')).toBe(true);
    expect(run.seen.requests).toMatchObject([...asked.map((text) => ({ text })), { tool: 'Bash outside the sandbox' }]);
  });

  test.each([
    ['sandbox is off', ['socat'], { sandbox: undefined }],
    ['--settings', ['socat'], { words: ['--settings', '{}'] }],
    ...(process.platform === 'linux' ? [['socat', [], {}]] : []),
  ])('Claude Code asks, and the person is told why: %s', async (why, programs, more) => {
    const run = confined('claude', [[{ shell: 'echo > a.txt' }]], programs);
    await run.drive({ words: ['--as-confined'], ...more });
    expect([run.has('a.txt'), run.seen.notices]).toEqual([false, [expect.stringContaining(why)]]);
  });

  test('Claude Code asks if other settings have turned its sandbox off', async () => {
    const run = confined('claude', [[{ shell: 'echo > a.txt' }]]);
    await run.drive();
    expect(run.seen.requests).toHaveLength(1);
  });

  test("Codex's own doubt about rm -f is put to the model, and a request with a reason to the person", async () => {
    const steps = [{ shell: 'ls && rm -rf .agboard' }, { shell: 'rm -f /x', request: { reason: 'Needed' } }];
    const run = confined('codex', [steps]);
    await run.drive();
    expect([run.has('.agboard'), run.timesHeard('Run it again without')]).toEqual([true, 1]);
    expect(run.seen.requests).toMatchObject([{ text: 'rm -f /x' }]);
  });

  test("OpenCode gets a confined shell, and keeps the person's settings", async () => {
    const run = confined('opencode', [[]]);
    vi.stubEnv('OPENCODE_CONFIG_CONTENT', '{"share":"disabled","shell":"/bin/zsh"}');
    await run.drive();
    expect(JSON.parse(run.seen.variables.OPENCODE_CONFIG_CONTENT)).toEqual({ share: 'disabled', shell: '/confined' });
  });

  test.each([true, false])('Codex gets no credentials, and the network only behind its proxy: %s', async (hasProxy) => {
    const { at, drive, heard } = confined('codex', [[]]);
    await drive({ words: hasProxy ? [] : ['--config', 'old=1'] });
    const { sandbox, config } = heard().find(({ method }) => method === 'thread/start').params;
    const { filesystem, network } = config['permissions.agboard'];
    expect(['.ssh', '.nvm', 'app', 'work'].map((name) => filesystem[at(name)])).toEqual([
      'deny',
      undefined,
      undefined,
      'write',
    ]);
    expect([sandbox, network.enabled, config['features.network_proxy'] ?? false]).toEqual([
      undefined,
      hasProxy,
      hasProxy,
    ]);
    expect(config['shell_environment_policy.exclude']).toEqual(['MY_TOKEN']);
  });
});

test("Codex keeps the user's instructions and writable folders, and takes three flags", async () => {
  const run = driving('codex', [[]]);
  await run.drive({ words: ['-m', 'small', '--config=a=1'] });
  expect(run.heard()[0].args).toEqual(['app-server', '--config', 'a=1']);
  expect(run.heard().find(({ method }) => method === 'thread/start').params).toEqual({
    cwd: run.project.folder,
    model: 'small',
    sandbox: 'workspace-write',
    developerInstructions: 'Be brief.\n\nTHE PROMPT',
    approvalPolicy: 'on-request',
    config: {
      'sandbox_workspace_write.writable_roots': ['/cache', run.project.folder, run.project.root],
      projects: { [run.project.folder]: { trust_level: 'untrusted' } },
    },
  });
  const { checkWords } = await findClient('codex').loadDriver();
  for (const word of ['--full-auto', 'hello', '--model']) expect(() => checkWords([word])).toThrow(word);
  expect(() => checkWords(['--sandbox', 'none'])).toThrow('"none"');
});

test("the end of Codex's limit is read from its message, in local time", () => {
  const end = limitEnd('… or try again at Dec 27th, 2026 12:27 AM.', undefined);
  expect(Date.parse(end)).toBe(new Date(2026, 11, 27, 0, 27, 59).getTime());
  expect(new Date(limitEnd('Try again at 3:05 PM.', undefined)).getHours()).toBe(15);
  expect(limitEnd('Try again later.', undefined)).toBe(null);
});

test.each([
  ['gemini', 0],
  ['copilot', 1],
])("a call's title counts as its command only where the model can't write it: %s", async (client, asked) => {
  const run = driving(client, [[{ shell: 'agboard show 1', title: 'agboard show 1' }]]);
  expect((await run.drive()).isCleanExit).toBe(true);
  expect(run.seen.requests).toHaveLength(asked);
  expect(run.texts('message')).toEqual(['All done']);
});

test('Gemini CLI is interrupted for a comment only while it asks for permission', async () => {
  const run = driving('gemini', [[{ shell: 'until [ -e go ]; do sleep 0.05; done' }, { edit: 'a.txt' }]], {
    isAllowed: true,
  });
  const driven = run.drive();
  await vi.waitFor(() => expect(run.seen.requests).toHaveLength(1), SOON);
  run.seen.comment({ text: 'Use v2', onHeard() {} });
  fs.writeFileSync(path.join(run.project.folder, 'go'), '');
  expect((await driven).isCleanExit).toBe(true);
  expect(
    run
      .heard()
      .slice(-4)
      .map(({ method, result }) => method ?? result.outcome.outcome),
  ).toEqual(['selected', 'session/cancel', 'cancelled', 'session/prompt']);
  expect(run.heard().at(-1).params.prompt[0].text).toMatch(/Use v2.*Make it again/s);
});

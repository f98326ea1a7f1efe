import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { bubblewrapArguments } from '../../source/processes/sandbox/bubblewrap.ts';
import { proveSandbox, runConfined, writeConfinedShell } from '../../source/processes/sandbox/confine.ts';
import { pathRules } from '../../source/processes/sandbox/policy.ts';
import { seatbeltArguments } from '../../source/processes/sandbox/seatbelt.ts';
import { withheldVariables } from '../../source/processes/sandbox/variables.ts';
import { scratchFolder, writeFile } from '../helpers/project.ts';

function setVariables(variables) {
  const before = Object.keys(variables).map((name) => [name, process.env[name]]);
  Object.assign(process.env, variables);
  onTestFinished(() => {
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  });
}

function writeProgram(file, script) {
  writeFile(file, `#!/bin/sh\n${script}\n`);
  fs.chmodSync(file, 0o755);
}

/** A person's home that holds a project, the data folder, and a worktree inside that. */
function machine(files = {}) {
  const home = path.join(scratchFolder(), "a 'home' $x");
  const at = (name) => path.join(home, name);
  for (const [name, text] of Object.entries({ 'project/file': 'tracked', ...files })) writeFile(at(name), text);
  setVariables({ HOME: home });
  const git = (...args) => execFileSync('git', args, { cwd: at('project'), stdio: 'pipe' });
  git('init');
  git('add', '.');
  git('commit', '-m', 'Start');
  git('worktree', 'add', at('data/worktree'));
  const policy = {
    writable: [at('data/worktree')],
    readable: [at('project')],
    hidden: [at('data')],
    home: at('data/home'),
    hasNetwork: false,
  };
  const start = (script, change, options) =>
    runConfined(
      ['sh', '-c', script],
      { folder: at('data/worktree'), timeoutSeconds: 30, env: { REAL: home }, ...options },
      { ...policy, ...change },
    );
  const run = async (script, change) => (await start(`exec 2>/dev/null; ${script}`, change)).tail;
  return { at, policy, start, run };
}

async function listen(address) {
  const server = net.createServer((socket) => socket.end()).listen(address);
  await once(server, 'listening');
  onTestFinished(() => server.close());
  return server.address();
}

const connect = (address) =>
  `node -e 'net.connect(${address}).on("connect", () => console.log("reached")).on("error", () => console.log("refused"))'`;

describe.skipIf(!inject('hasSandbox'))('in the sandbox', () => {
  test('a command writes only to its worktree, its home and a temporary folder', async () => {
    const { at, run } = machine();
    const places = '. "$HOME" "$TMPDIR" "$REAL" "$REAL/project" "$REAL/project/.git" "$REAL/data" /var/lib';
    const tries = `for place in ${places}; do touch "$place/made" && printf y || printf n; done`;
    expect(await run(tries)).toBe('yyynnnnn');
    expect(fs.existsSync(at('data/worktree/made'))).toBe(true);
    expect(await run('ls "$HOME/made" "$TMPDIR/made"')).toBe(at('data/home/made'));
  });

  test("a client's shell is held like a command, in the folder that it is started in", () => {
    const { at, policy } = machine({ '.ssh/id': 'made-up', 'project/inner/file': '' });
    setVariables({ SHOP_TOKEN: 'made-up', OWN: 'made-up', REAL: at('.') });
    writeConfinedShell(at('bash'), policy, { OWN: undefined });
    const script = 'cat "$REAL/.ssh/id"; touch made "$REAL/made"; echo "[$SHOP_TOKEN$OWN]"';
    const start = (cwd) => execFileSync(at('bash'), ['-c', script], { cwd, encoding: 'utf8', stdio: 'pipe' });
    expect(start(at('data/worktree/inner'))).toBe('[]\n');
    expect(['data/worktree/inner/made', 'made'].map((name) => fs.existsSync(at(name)))).toEqual([true, false]);
    expect(() => start(at('.ssh'))).toThrow();
  });

  test('a command has no rights with which to change its mounts', async () => {
    expect(await machine().run('grep CapEff /proc/self/status')).toMatch(/CapEff:\s+0+$/);
  });

  test("git reads the repository, and the worktree's pointer to it can't be replaced", async () => {
    const { at, run } = machine();
    const pointer = fs.readFileSync(at('data/worktree/.git'), 'utf8');
    await run('echo x > .git; mv .git old; rm -f .git; mv "$PWD" "$PWD.old"');
    expect(fs.readFileSync(at('data/worktree/.git'), 'utf8')).toBe(pointer);
    expect(await run('echo more >> file; git log --format=%s; git status --short')).toBe('Start\n M file');
  });

  test('keys, the data folder and tokens are out of reach, with or without the network', async () => {
    const secrets = ['.ssh/id', '.cargo/credentials.toml', '.local/share/keyring', '.fly/config', 'data/approvals'];
    const { at, run } = machine({
      ...Object.fromEntries(secrets.map((name) => [name, 'made-up'])),
      ...Object.fromEntries(['.cargo/bin/a', '.local/bin/a', '.local/lib/a', '.fly/bin/a'].map((name) => [name, ''])),
    });
    const folders = ['.cargo/bin', '.local/bin', '.fly/bin', '.'].map(at);
    setVariables({ SHOP_TOKEN: 'made-up', COLOUR: 'teal', PATH: [process.env.PATH, ...folders].join(':') });
    const script = 'grep -R made-up "$REAL" "$HOME"; cat /proc/[0-9]*/environ | grep -ao made-up; echo $COLOUR';
    for (const hasNetwork of [false, true]) expect(await run(script, { hasNetwork })).toBe('teal');
  });

  test('a project that is the home folder, or holds the data folder, uncovers neither', async () => {
    const { at, run } = machine({ key: 'made-up', 'project/data/approvals': 'made-up' });
    const change = { readable: [at('.'), at('project')], hidden: [at('project/data')] };
    expect(await run('cd "$REAL"; cat key project/data/approvals project/file', change)).toBe('tracked');
  });

  test('toolchains work and are read-only, also through a link or from a folder that only PATH names', async () => {
    const { at, run } = machine({ 'disk/rustup/version': 'rust ', 'node-20/lib/version': 'node' });
    fs.symlinkSync(at('disk/rustup'), at('.rustup'));
    writeProgram(at('node-20/bin/tool'), 'cat "$HOME/.rustup/version" "$(dirname "$0")/../lib/version"');
    setVariables({ PATH: `${at('node-20/bin')}/:${process.env.PATH}` });
    expect(await run('echo x > ~/.rustup/version; echo x > "$REAL/node-20/lib/version"; tool')).toBe('rust node');
  });

  test("a link that a command leaves in its home or on PATH doesn't widen the next run", async () => {
    const { at, run } = machine({ '.cargo/bin/cargo': '', '.ssh/id': 'made-up', 'named/file': '' });
    setVariables({ PATH: `${process.env.PATH}:${at('data/worktree/tools')}` });
    const change = { writable: [at('data/worktree'), at('named')] };
    await run(
      'rm -r ~/.cargo; for link in ~/.cargo tools "$REAL/named/.git"; do ln -s "$REAL/.ssh" "$link"; done',
      change,
    );
    expect(await run('cat "$REAL/.ssh/id"; echo ran', change)).toBe('ran');
    expect(fs.readdirSync(at('.ssh'))).toEqual(['id']);
  });

  test("the person's package cache serves until a command with the network has filled the project's", async () => {
    const { run } = machine({ '.cargo/registry/crate': 'theirs' });
    const read = 'cat "$CARGO_HOME/registry/crate"';
    const fill = 'mkdir -p "$CARGO_HOME/registry"; echo own > "$CARGO_HOME/registry/crate"';
    expect(await run(`${fill}; ${read}`)).toBe('theirs');
    await run(fill, { hasNetwork: true });
    expect(await run(read)).toBe('own');
  });

  test('registry credentials come only with the network, and plain settings always', async () => {
    // biome-ignore lint/suspicious/noTemplateCurlyInString: this is npm's own syntax
    const npmrc = '//registry.invalid/:_authToken=${SHOP_TOKEN}\n';
    const projects = ['NPM', 'BANK'].map((name) => npmrc.replace('SHOP', name)).join('');
    const { run } = machine({ '.npmrc': npmrc, '.cargo/config.toml': '[build]\n', 'project/.npmrc': projects });
    setVariables({ SHOP_TOKEN: 'made', NPM_TOKEN: '-up', BANK_TOKEN: 'other' });
    const script = 'cat ~/.npmrc ~/.cargo/config.toml; echo $SHOP_TOKEN$NPM_TOKEN$BANK_TOKEN';
    expect(await run(script, { hasNetwork: true })).toBe(`${npmrc}[build]\nmade-up`);
    expect(await run(script)).toBe('[build]');
  });

  test('a named path is at its place below $HOME too', async () => {
    const { at, policy, run } = machine({ '.config/tool/state': 'old ' });
    const named = at('.config/tool');
    await run('printf new >> ~/.config/tool/state', { writable: [...policy.writable, named], linked: [named] });
    expect(fs.readFileSync(at('.config/tool/state'), 'utf8')).toBe('old new');
  });

  test("without the network a command has a loopback of its own, and not the machine's", async () => {
    const { run } = machine();
    const { port } = await listen({ port: 0, host: '127.0.0.1' });
    const client = connect(`${port}, "127.0.0.1"`);
    expect(await run(client)).toBe('refused');
    expect(await run(client, { hasNetwork: true })).toBe('reached');
    const server = `net.createServer(() => { console.log("served"); process.exit(); })`;
    const both = `node -e '${server}.listen(${port}, "127.0.0.1", () => net.connect(${port}, "127.0.0.1"))'`;
    expect(await run(both)).toBe('served');
  });

  test('a socket in a readable folder is covered, unless it is named', async () => {
    const { at, policy, run } = machine();
    const socket = await listen(at('project/s'));
    const client = connect('process.env.REAL + "/project/s"');
    expect(await run(client)).toBe('refused');
    expect(await run(client, { writable: [...policy.writable, socket] })).toBe('reached');
  });

  test.each(['ends', 'is stopped'])('a process in a session of its own is gone when the command %s', async (how) => {
    const { at, start } = machine();
    const pipe = at('data/worktree/pipe');
    execFileSync('mkfifo', [pipe]);
    // The pipe reaches its end only when its last writer has gone.
    const closed = once(fs.createReadStream(pipe).resume(), 'end');
    const stop = new AbortController();
    const script = `exec 3> pipe; (setsid sh -c 'touch up; exec sleep 300' &); until [ -e up ]; do sleep 0.01; done`;
    if (how === 'ends') expect(await start(`${script}; exit 3`)).toMatchObject({ exitCode: 3 });
    else {
      const options = { signal: stop.signal, onOutput: () => stop.abort() };
      await expect(start(`${script}; echo up; sleep 300`, {}, options)).rejects.toThrow('aborted');
    }
    await closed;
  });
});

describe.skipIf(process.platform !== 'linux')('the probe', () => {
  test.each([
    ['is missing', undefined, /is not installed/, /sudo apt install bubblewrap/],
    ['is refused', 'echo "bwrap: No permissions" >&2; exit 1', /bwrap: No permissions/, /sudo |docker run/],
    ['runs nothing', 'exit 0', /exited with code 0/, /--no-sandbox/],
    ['confines nothing', 'while [ "$1" != -- ]; do shift; done; shift; PATH=/bin exec "$@"', /got out/, /Check what/],
  ])('says what to do if bubblewrap %s', async (_, script, message, reason) => {
    const folder = scratchFolder();
    if (script) writeProgram(path.join(folder, 'bwrap'), script);
    setVariables({ PATH: script ? `${folder}:${process.env.PATH}` : folder });
    await expect(proveSandbox()).rejects.toMatchObject({
      code: 'sandbox_unavailable',
      message: expect.stringMatching(message),
      reason: expect.stringMatching(reason),
    });
  });
});

test('variables are withheld by their name or their value', () => {
  const names = `GH_TOKEN OPENAI_API_KEY APIKEY AWS_ACCESS_KEY_ID client_secret PGPASSWORD MYSQL_PWD DB_PASS AZURE_PAT
    SENTRY_DSN OP_SESSION_me BASIC_AUTH SSH_AUTH_SOCK GIT_ASKPASS GIT_CONFIG_COUNT NPM_TOKEN CARGO_REGISTRY_TOKEN`;
  const secret = {
    ...Object.fromEntries(names.split(/\s+/).map((name) => [name, 'made-up'])),
    DATABASE_URL: 'postgres://me:made-up@db.invalid/shop',
    MINE: `ghp_${'a'.repeat(36)}`,
    CARGO_TARGET_DIR: '/somewhere',
  };
  const registry = { PIP_INDEX_URL: 'https://me:made-up@index.invalid', CARGO_REGISTRIES_OWN_TOKEN: 'made-up' };
  const plain = { GIT_AUTHOR_NAME: 'Test', TOKENIZERS_PARALLELISM: '0', KEYBOARD: 'us', NO_CACHE: '1', PWD: '/a' };
  const all = { ...secret, ...registry, ...plain };
  setVariables(all);
  const kept = (settings) => Object.keys(all).filter((name) => !(name in withheldVariables(settings)));
  expect(kept(undefined)).toEqual(Object.keys(plain));
  expect(kept('')).toEqual(Object.keys({ ...registry, ...plain }));
});

test('on both systems an inner path overrides an outer one, and a path stays text', () => {
  const { at, policy } = machine();
  const rules = pathRules(policy, []).filter(({ place }) => place.startsWith(at('.')));
  const paths = ['.', 'data', 'project', 'data/worktree', 'data/worktree/.git'].map(at);
  const args = seatbeltArguments(rules, false);
  expect(args.filter((each) => each.startsWith('PATH'))).toEqual(paths.map((each, index) => `PATH${index}=${each}`));
  const lines = args.at(-1).split('\n');
  const firstWords = lines.filter((line) => line.includes('(param')).map((line) => line.split(' ', 3).join(' '));
  const [hide, read, write] = [
    '(deny file-read* file-write*',
    '(allow file-read* (subpath',
    '(allow file-read* file-write*',
  ];
  expect(firstWords).toEqual([hide, hide, read, write, read]);
  expect(args.at(-1)).not.toContain('"*:*"');
  if (process.platform !== 'linux') return;
  const mounted = bubblewrapArguments(rules, false).filter((each) => paths.includes(each));
  expect([...new Set(mounted)]).toEqual(paths);
});

import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import manifest from '../package.json';
import { boardProject, COMMAND, REPOSITORY, SLOW, scratchFolder } from './helpers/project.ts';

/** The files that the package ships, and nothing else: it has no dependencies to install. */
function install() {
  const modules = path.join(scratchFolder(), 'node_modules');
  for (const entry of [...manifest.files, 'package.json']) {
    fs.cpSync(path.join(REPOSITORY, entry), path.join(modules, 'agboard', entry), { recursive: true });
  }
  return path.join(modules, 'agboard', manifest.bin.agboard);
}

test('the shipped files run outside the checkout, without the dev dependencies', async () => {
  const command = install();
  const agboard = async (...args) => (await execa(command, args, { cwd, stdin: 'ignore' })).stdout;
  const cwd = scratchFolder();
  expect(await agboard('--version')).toBe(manifest.version);
  await agboard('init', 'shop');
  await agboard('add', 'Ship the package');
  expect(await agboard()).toContain('Ship the package');
  expect(await agboard('prompt', '--task', '1')).toContain('Ship the package');
  expect(await agboard('setup', '--mcp')).toContain('.codex/config.toml');
});

test('the demo runs from the shipped files', SLOW, async () => {
  const { stdout } = await execa(install(), ['demo'], { cwd: scratchFolder(), stdin: 'ignore' });
  expect(stdout).toMatch(/scripted/i);
});

test('the package is under 10 MB', () => {
  const folder = path.dirname(path.dirname(install()));
  const files = fs.readdirSync(folder, { recursive: true }).map((name) => fs.statSync(path.join(folder, name)));
  expect(files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0)).toBeLessThan(10_000_000);
});

test('damaged bytecode is ignored', async () => {
  const dist = path.dirname(install());
  for (const [index, name] of fs
    .readdirSync(dist)
    .filter((each) => each.endsWith('.bytecode'))
    .entries()) {
    const saved = fs.readFileSync(path.join(dist, name));
    fs.writeFileSync(path.join(dist, name), index % 5 === 4 ? saved.subarray(0, 3) : saved.fill(0xaa, 100));
  }
  const { stdout } = await execa(path.join(dist, 'agboard.cjs'), ['add', 'Pay'], { cwd: boardProject().folder });
  expect(stdout).toBe('#1 Pay  [Todo]');
});

test("a lock that can't be loaded, as under musl, is named as the cause, and reading still works", async () => {
  const command = install();
  fs.writeFileSync(path.join(command, `../fs-native-extensions-${process.platform}-${process.arch}.node`), 'foreign');
  const project = boardProject();
  project.writeTask(1);
  const agboard = (...args) => execa(command, args, { cwd: project.folder, reject: false });
  expect((await agboard('add', 'Pay')).stderr).toMatch(/native lock.*musl/s);
  expect((await agboard('ls')).stdout).toContain('Task 1');
});

test.runIf(process.platform === 'linux')('a limit on address space is named, with a remedy that works', async () => {
  const options = { cwd: boardProject().folder, reject: false };
  const limited = (env) =>
    execa('sh', ['-c', 'ulimit -v 4000000; exec "$@"', 'sh', process.execPath, COMMAND, 'prompt'], { ...options, env });
  const { failed, stdout, stderr } = await limited({});
  // Later versions of Node 24 work within the limit by themselves.
  if (failed) expect(stderr).toMatch(/address space.*--disable-wasm-trap-handler/s);
  else expect(stdout).toContain('agboard');
  expect(await limited({ NODE_OPTIONS: '--disable-wasm-trap-handler' })).toMatchObject({ exitCode: 0 });
});

test('the lock file names no registry', () => {
  expect(fs.readFileSync(path.join(REPOSITORY, 'package-lock.json'), 'utf8')).not.toContain('"resolved"');
});

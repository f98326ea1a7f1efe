import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import manifest from '../package.json';
import { REPOSITORY, scratchFolder } from './helpers/project.ts';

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
  expect(await agboard('demo')).toMatch(/scripted/i);
});

test('the lock file names no registry', () => {
  expect(fs.readFileSync(path.join(REPOSITORY, 'package-lock.json'), 'utf8')).not.toContain('"resolved"');
});

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { build } from 'rolldown';
import { onTestFinished, vi } from 'vitest';
import { REPOSITORY, scratchFolder } from '../../helpers/project.ts';

// Node 20 runs no TypeScript.
const built = await build({
  input: path.join(import.meta.dirname, 'child.ts'),
  platform: 'node',
  external: ['fs-native-extensions'],
  resolve: { alias: { yaml: path.join(REPOSITORY, 'node_modules/yaml/browser/index.js') } },
  output: { format: 'cjs', codeSplitting: false },
  write: false,
});
let bundle = '';

export const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 10 });

/** Starts child.ts in one of its roles. `lines` is what it has said so far. */
export function startChild(args, env = {}) {
  // The scratch folder goes at the end of each test file.
  if (!fs.existsSync(bundle)) {
    bundle = path.join(scratchFolder(), 'child.cjs');
    fs.writeFileSync(bundle, built.output[0].code);
  }
  const child = spawn(process.execPath, [bundle, ...args.map(String)], {
    env: { NODE_PATH: path.join(REPOSITORY, 'node_modules'), ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const lines = [];
  const output = createInterface(child.stdout).on('line', (line) => lines.push(line));
  const ended = once(child, 'close');
  const kill = () => void child.kill('SIGKILL');
  onTestFinished(kill);
  return {
    lines,
    kill,
    ended,
    signal: (name) => child.kill(name),
    started: Promise.race([once(output, 'line'), ended]),
  };
}

/** An environment in which Node first runs `code`, which has `fs`, and `failure(code)` for a system call's error. */
export function preloading(code) {
  const file = path.join(scratchFolder(), 'preload.cjs');
  const failure = "const failure = (code) => Object.assign(new Error(code), { code, syscall: 'test' });";
  fs.writeFileSync(file, `const fs = require('node:fs');\n${failure}\n${code}`);
  return { NODE_OPTIONS: `--require ${JSON.stringify(file)}` };
}

/** Every file under the folder, relative to it. */
export function filesIn(folder) {
  const names = fs.readdirSync(folder, { recursive: true });
  return names.filter((name) => !fs.lstatSync(path.join(folder, name)).isDirectory()).sort();
}

export const temporariesOf = ({ root }) =>
  fs.readdirSync(`${root}/.local`).filter((name) => name.startsWith('writing-'));

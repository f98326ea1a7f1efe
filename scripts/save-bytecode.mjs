import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const LIVE_HOOK = ['hook', '--agent', 'claude', '--live'];

/** What agents run all day. Each run adds the functions that it used to the saved bytecode. */
const WARM_UP = [
  ['init'],
  ['epic', 'add', 'PLAN'],
  ['add', 'First', '--ac', 'It works', '--epic', 'PLAN', '--label', 'api', '--desc', 'Text'],
  ['add', 'Second', '--depends-on', '1'],
  LIVE_HOOK,
  ['mv', '1', 'doing'],
  ['history', 'add', '1', '--reason', 'A note.'],
  ['ac', 'check', '1', '1'],
  LIVE_HOOK,
  ['show', '1'],
  ['search', 'text'],
  ['ls', '--column', 'todo', '--json'],
  ['progress', '--json'],
];

export function saveBytecode(command) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'agboard-build-'));
  const env = {
    AGBOARD_SAVE_BYTECODE: '1',
    AGBOARD_HOME: path.join(cwd, 'home'),
    GIT_CEILING_DIRECTORIES: path.dirname(cwd),
  };
  try {
    // The ceiling and --board keep a checkout around the temporary folder out of it.
    for (const args of WARM_UP)
      execFileSync(process.execPath, [command, ...args, '--board', cwd], { cwd, env, input: '{"session_id":"build"}' });
    const terminal = path.join(import.meta.dirname, 'stand-in-terminal.cjs');
    execFileSync(process.execPath, ['--require', terminal, command, '--board', cwd], { cwd, env, timeout: 120_000 });
  } finally {
    fs.rmSync(cwd, { recursive: true, force: true });
  }
}

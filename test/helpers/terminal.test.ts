import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from './project.ts';
import { openTerminal } from './terminal.mjs';

test('all the output arrives, even if the program is gone before any is read', async () => {
  const cwd = scratchFolder();
  // More than one read of a terminal takes, and less than the kernel holds.
  const text = '日本語'.repeat(600);
  const terminal = openTerminal('sh', ['-c', 'printf %s "$0"; : > written', text], { cwd });
  const block = (milliseconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
  for (let tries = 0; tries < 100 && !fs.existsSync(path.join(cwd, 'written')); tries++) block(50);
  await terminal.exited;
  expect(terminal.output).toBe(text);
});

// Photographs the built board on the example, in a real pseudo-terminal, as an SVG whose text is text.
// Usage: node scripts/screenshot.mjs [--out FILE] [--size 120x30] [--light] [--board DIR] [--keys KEYS]
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { THEMES, terminalToSvg } from './screenshot-svg.mjs';

const root = path.dirname(import.meta.dirname);
const { values: flags } = parseArgs({
  options: {
    out: { type: 'string', default: path.join(root, 'docs/board.svg') },
    board: { type: 'string', default: path.join(root, 'examples/shop/.agboard') },
    size: { type: 'string', default: '144x34' },
    keys: { type: 'string', default: 'l' },
    light: { type: 'boolean', default: false },
  },
});

// Node 20 runs no TypeScript, and the driver must resolve its packages from inside the repository.
const driver = path.join(root, 'node_modules/.cache/terminal.mjs');
await build({ entryPoints: [path.join(root, 'test/helpers/terminal.ts')], outfile: driver, format: 'esm' });
const { openTerminal } = await import(driver);

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'agboard-screenshot-'));
fs.cpSync(flags.board, path.join(folder, '.agboard'), { recursive: true });
const [columns, rows] = flags.size.split('x').map(Number);
const theme = flags.light ? THEMES.light : THEMES.dark;
const terminal = openTerminal(process.execPath, [path.join(root, 'dist/agboard.cjs')], {
  cwd: folder,
  columns,
  rows,
  background: theme.background,
  env: { AGBOARD_HOME: path.join(folder, 'home'), FORCE_COLOR: '3' },
});
try {
  await terminal.waitFor('Board');
  terminal.type(flags.keys);
  for (let seen = -1; seen < terminal.output.length; await sleep(1000)) seen = terminal.output.length;
  fs.writeFileSync(flags.out, terminalToSvg(terminal.emulator, theme));
} finally {
  terminal.close();
  await terminal.exited;
  fs.rmSync(folder, { recursive: true, force: true });
}

// Photographs the built board on a copy of the example (or on --board itself), as an SVG whose text is text.
// Usage: node scripts/screenshot.mjs [--out FILE] [--size 120x30] [--light] [--board DIR] [--keys KEYS]
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { THEMES, terminalToSvg } from './screenshot-svg.mjs';

const root = path.dirname(import.meta.dirname);
const { values: flags } = parseArgs({
  options: {
    out: { type: 'string', default: path.join(root, 'docs/board.svg') },
    board: { type: 'string' },
    size: { type: 'string', default: '144x34' },
    keys: { type: 'string', default: 'l' },
    light: { type: 'boolean', default: false },
  },
});

/** Node 20 runs no TypeScript. The bundle stays in the repository, to find its packages and the example. */
async function load(file) {
  const outfile = path.join(root, 'node_modules/.cache', `${path.parse(file).name}.mjs`);
  const options = { bundle: true, format: 'esm', platform: 'node', packages: 'external' };
  await build({ ...options, entryPoints: [path.join(root, file)], outfile });
  return import(pathToFileURL(outfile));
}

const { openTerminal } = await load('test/helpers/terminal.ts');
const { copyExampleBoard } = await load('source/operations/example.ts');

const copy = copyExampleBoard();
const [columns, rows] = flags.size.split('x').map(Number);
const theme = flags.light ? THEMES.light : THEMES.dark;
const terminal = openTerminal(process.execPath, [path.join(root, 'dist/agboard.cjs')], {
  cwd: copy.folder,
  columns,
  rows,
  background: theme.background,
  env: {
    AGBOARD_HOME: path.join(copy.folder, 'home'),
    AGBOARD_BOARD: path.resolve(flags.board ?? copy.root),
    FORCE_COLOR: '3',
  },
});
try {
  await terminal.waitFor('Board');
  terminal.type(flags.keys);
  for (let seen = -1; seen < terminal.output.length; await sleep(1000)) seen = terminal.output.length;
  fs.writeFileSync(flags.out, terminalToSvg(terminal.emulator, theme));
} finally {
  terminal.close();
  await terminal.exited;
  copy.remove();
}

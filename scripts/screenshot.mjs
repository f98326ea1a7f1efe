// Photographs the built board on a copy of the example (or on --board itself), as an SVG whose text is text.
// Usage: node scripts/screenshot.mjs [--out FILE] [--size 120x30] [--light] [--board DIR] [--keys KEYS]
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'rolldown';
import { openTerminal } from '../test/helpers/terminal.mjs';
import { drawScreen, THEMES, toSvg } from './screenshot-svg.mjs';

const root = path.dirname(import.meta.dirname);
const { values: flags } = parseArgs({
  options: {
    out: { type: 'string', default: path.join(root, 'docs/board.svg') },
    board: { type: 'string' },
    size: { type: 'string', default: '144x34' },
    keys: { type: 'string', default: '' },
    light: { type: 'boolean', default: false },
  },
});

// Node 20 runs no TypeScript. The bundle lies two folders deep, as its source does, to find the example.
const bundle = path.join(root, 'node_modules/.cache/example.mjs');
await build({ input: path.join(root, 'source/store/example-board.ts'), platform: 'node', output: { file: bundle } });
const { copyExampleBoard } = await import(pathToFileURL(bundle));

const copy = copyExampleBoard();
const [columns, rows] = flags.size.split('x').map(Number);
const theme = flags.light ? THEMES.light : THEMES.dark;
const terminal = openTerminal(process.execPath, [path.join(root, 'dist/agboard.cjs')], {
  cwd: copy.folder,
  columns,
  rows,
  background: theme.background,
  env: {
    AGBOARD_HOME: path.join(copy.scratch, 'home'),
    AGBOARD_BOARD: path.resolve(flags.board ?? copy.root),
    FORCE_COLOR: '3',
  },
});
try {
  await terminal.waitFor('Board');
  terminal.type(flags.keys);
  for (let seen = -1; seen < terminal.output.length; await sleep(1000)) seen = terminal.output.length;
  fs.writeFileSync(flags.out, toSvg(drawScreen(terminal.emulator, theme), terminal.emulator, theme));
} finally {
  terminal.close();
  await terminal.exited;
  copy.remove();
}

// Photographs the built board on a copy of the example (or on --board itself), as an SVG whose text is text.
// Usage: node scripts/screenshot.mjs [--out FILE] [--size 120x30] [--light] [--board DIR] [--keys KEYS]
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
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

const TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ/g;
const DAY = 86_400_000;

/** Every time in the copy is moved by the same span, so that the board looks current. */
function copyExampleBoard(folder) {
  fs.cpSync(path.join(root, 'examples/shop'), folder, { recursive: true });
  const files = fs
    .readdirSync(folder, { recursive: true })
    .flatMap((file) => (file.endsWith('.md') ? path.join(folder, file) : []));
  const latest = Math.max(...files.flatMap((file) => fs.readFileSync(file, 'utf8').match(TIME) ?? []).map(Date.parse));
  const shifted = (time) => new Date(Date.parse(time) + Date.now() - DAY - latest).toISOString().replace(/\.\d+/, '');
  for (const file of files) fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(TIME, shifted));
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'agboard-screenshot-'));
const folder = path.join(scratch, 'shop');
copyExampleBoard(folder);
const [columns, rows] = flags.size.split('x').map(Number);
const theme = flags.light ? THEMES.light : THEMES.dark;
const terminal = openTerminal(process.execPath, [path.join(root, 'dist/agboard.cjs')], {
  cwd: folder,
  columns,
  rows,
  background: theme.background,
  env: {
    AGBOARD_HOME: path.join(scratch, 'home'),
    AGBOARD_BOARD: path.resolve(flags.board ?? path.join(folder, '.agboard')),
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
  fs.rmSync(scratch, { recursive: true });
}

// Plays the built demo at 80×24, and saves its main screens as the README's animated SVG.
// Usage: node scripts/record-demo.mjs [--out FILE] [--light]
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { tourDemo } from '../test/helpers/demo-tour.mjs';
import { openTerminal } from '../test/helpers/terminal.mjs';
import { drawScreen, THEMES, toAnimatedSvg } from './screenshot-svg.mjs';

const root = path.dirname(import.meta.dirname);
const { values: flags } = parseArgs({
  options: {
    out: { type: 'string', default: path.join(root, 'docs/demo.svg') },
    light: { type: 'boolean', default: false },
  },
});

const theme = flags.light ? THEMES.light : THEMES.dark;
const home = fs.mkdtempSync(path.join(os.tmpdir(), 'agboard-recording-'));
const terminal = openTerminal(process.execPath, [path.join(root, 'dist/agboard.cjs'), 'demo'], {
  background: theme.background,
  env: { AGBOARD_HOME: home, FORCE_COLOR: '3' },
});
try {
  const frames = [];
  await tourDemo(terminal, (caption) => frames.push({ caption, screen: drawScreen(terminal.emulator, theme) }));
  fs.writeFileSync(flags.out, toAnimatedSvg(frames, terminal.emulator, theme, { seconds: 4, still: 5 }));
} finally {
  terminal.kill('SIGTERM');
  await terminal.exited;
  fs.rmSync(home, { recursive: true });
}

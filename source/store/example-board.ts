// A throwaway copy of the example board that the package ships.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { BOARD_FOLDER } from '../model/board.ts';
import { formatTime } from '../model/time.ts';
import { LOCAL } from './local-state.ts';
import { packagePath } from './package-files.ts';

export type ExampleCopy = { root: string; folder: string; remove: () => void };

const TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ/g;
/** How long ago the last thing on the board seems to have happened. */
const QUIET_MS = 60_000;

export const examplePath = (name: string): string => packagePath(`examples/${name}`);

/** Every time in the copy is moved by the same span, so that the board looks current. */
export function copyExampleBoard(): ExampleCopy {
  const source = examplePath(`shop/${BOARD_FOLDER}`);
  const files = fs
    .readdirSync(source, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.md') && !file.startsWith(LOCAL))
    .map((file) => ({ file, text: fs.readFileSync(path.join(source, file), 'utf8') }));
  const latest = Math.max(...files.flatMap(({ text }) => text.match(TIME) ?? []).map(Date.parse));
  const span = Date.now() - QUIET_MS - latest;
  const shifted = (time: string): string => formatTime(new Date(Date.parse(time) + span));

  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'agboard-demo-')));
  const root = path.join(folder, BOARD_FOLDER);
  for (const { file, text } of files) {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), text.replace(TIME, shifted));
  }
  return { root, folder, remove: () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 }) };
}

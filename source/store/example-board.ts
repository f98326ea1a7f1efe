// A throwaway copy of the example project that the package ships.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { BOARD_FOLDER } from '../model/board.ts';
import { formatTime } from '../model/time.ts';
import { LOCAL } from './local/local-state.ts';
import { packagePath } from './package-files.ts';

/** The project is `folder`. It lies in `scratch`, all of which `remove` deletes. */
export type ExampleCopy = { root: string; folder: string; scratch: string; remove: () => void };

const TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ/g;
/** How long ago the last thing on the board seems to have happened: before anything that a day's digest shows. */
const QUIET_MS = 25 * 3_600_000;

export const examplePath = (name: string): string => packagePath(`examples/${name}`);

/** Every time in the copy is moved by the same span, so that the board looks current. */
export function copyExampleBoard(): ExampleCopy {
  const source = examplePath('shop');
  const files = fs
    .readdirSync(source, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.(md|js|json)$/.test(file) && !file.split(path.sep).includes(LOCAL))
    .map((file) => ({ file, text: fs.readFileSync(path.join(source, file), 'utf8').replaceAll('\r\n', '\n') }));
  const latest = Math.max(...files.flatMap(({ text }) => text.match(TIME) ?? []).map(Date.parse));
  const span = Date.now() - QUIET_MS - latest;
  const shifted = (time: string): string => formatTime(new Date(Date.parse(time) + span));

  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'agboard-demo-')));
  const folder = path.join(scratch, 'shop');
  for (const { file, text } of files) {
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    fs.writeFileSync(path.join(folder, file), text.replace(TIME, shifted));
  }
  const remove = (): void => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  return { root: path.join(folder, BOARD_FOLDER), folder, scratch, remove };
}

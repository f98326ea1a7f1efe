// A throwaway copy of the example project that the package ships.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { BOARD_FOLDER } from '../model/board.ts';
import { packagePath } from './package-files.ts';

/** The project is `folder`. It lies in `scratch`, all of which `remove` deletes. */
export type ExampleCopy = { root: string; folder: string; scratch: string; remove: () => void };

export const examplePath = (name: string): string => packagePath(`examples/${name}`);

/** Its code alone, since the demo begins with an empty board. */
export function copyExample(): ExampleCopy {
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'agboard-demo-')));
  const [source, folder] = [examplePath('shop'), path.join(scratch, 'shop')];
  // Written anew, since an installed package's files may be read-only, or have a Windows checkout's line ends.
  for (const file of fs.readdirSync(source, { recursive: true, encoding: 'utf8' })) {
    if (!/\.(js|json)$/.test(file) || file.startsWith(BOARD_FOLDER)) continue;
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    fs.writeFileSync(
      path.join(folder, file),
      fs.readFileSync(path.join(source, file), 'utf8').replaceAll('\r\n', '\n'),
    );
  }
  const remove = (): void => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  return { root: path.join(folder, BOARD_FOLDER), folder, scratch, remove };
}

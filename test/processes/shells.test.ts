import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runDirectly } from '../../source/processes/run-directly.ts';
import { runToTheEnd } from '../../source/processes/shells.ts';
import { scratchFolder } from '../helpers/project.ts';

const WORDS = ["it's", '$(touch ran) `touch ran`', 'two\nlines', '', '-n', '\\', '"; exit; "', '日本語'];
const SHOW = 'pwd; printf "%s|" "$@" "$SET" "$HOME"; cat; echo oops >&2; exit 3';

test('a kept shell runs a program just as a direct start does', async () => {
  const folder = path.join(scratchFolder(), "-a 'b' $c");
  fs.mkdirSync(folder);
  const options = { folder, env: { SET: WORDS.join(), HOME: undefined }, input: Buffer.from([0, 255, 10]) };
  const command = ['sh', '-c', SHOW, 'sh', ...WORDS];
  const direct = await runDirectly(command, options);
  expect(direct).toMatchObject({ isOk: false, stderr: 'oops\n' });
  expect(await Promise.all([1, 2].map(() => runToTheEnd(command, options)))).toEqual([direct, direct]);
  expect(fs.readdirSync(folder)).toEqual([]);
  expect(`${(await runToTheEnd(['sh', '-c', 'echo "$SET$HOME"; cat'], { folder })).stdout}`).toBe(
    `${process.env.HOME}\n`,
  );
  expect(await runToTheEnd(['no-such-program'], { folder })).toMatchObject({ isOk: false, isInstalled: false });
});

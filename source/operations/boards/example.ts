// The demo's project: a repository of its own, which shares nothing with the user's.
import path from 'node:path';
import { git } from '../../git/run.ts';
import { PREFERENCE_KEYS } from '../../model/preferences.ts';
import type { ExampleCopy } from '../../store/example-board.ts';
import { readPreferences, savePreference } from '../../store/user.ts';
import { initBoard } from './boards.ts';

export { copyExample, type ExampleCopy, examplePath } from '../../store/example-board.ts';

/** From here on, this process and its children keep all their files in the copy, and use none of the user's git settings. */
function confineTo({ scratch }: ExampleCopy): void {
  const preferences = readPreferences();
  for (const name of Object.keys(process.env)) if (/^(AGBOARD|GIT(?!_EXEC))_/.test(name)) delete process.env[name];
  Object.assign(process.env, {
    AGBOARD_HOME: path.join(scratch, 'home'),
    TMPDIR: scratch,
    GIT_CONFIG_GLOBAL: path.join(scratch, 'gitconfig'),
    GIT_CONFIG_NOSYSTEM: '1',
    PATH: [path.dirname(process.execPath), process.env.PATH].join(path.delimiter),
  });
  for (const key of PREFERENCE_KEYS) savePreference(key, preferences[key]);
}

export async function makeDemoProject(copy: ExampleCopy): Promise<void> {
  confineTo(copy);
  const steps = [
    ['init', '--quiet', '--initial-branch=main'],
    ['config', 'user.name', 'agboard demo'],
    ['config', 'user.email', 'demo@example.com'],
    ['add', '--all'],
    ['commit', '--quiet', '--message', 'Open the shop'],
  ];
  for (const step of steps) await git(copy.folder, step);
  await initBoard(copy.folder, undefined, true);
}

// The sandbox's files. What the person has opened is kept here and in no board file, since agents write those.
import fs from 'node:fs';
import path from 'node:path';
import { NO_CHOICE, type SandboxChoice } from '../../model/team/sandbox.ts';
import { ifPossible } from '../files.ts';
import { withWorkLock } from './locks.ts';
import { ensurePrivateFolder, readState, removeOldEntries, saveState, workPath } from './place.ts';

const choiceFile = (root: string): string => workPath(root, 'sandbox.json');

export function readSandboxChoice(root: string): SandboxChoice {
  return { ...NO_CHOICE, ...readState<SandboxChoice>(choiceFile(root)) };
}

export function changeSandboxChoice(root: string, change: (choice: SandboxChoice) => SandboxChoice): Promise<void> {
  return withWorkLock(root, 'sandbox', async () => saveState(choiceFile(root), change(readSandboxChoice(root))));
}

/** A folder for one command, with `files` in it. It is not in /tmp, which agents' own sandboxes can write to. */
export async function withScratch<T>(
  root: string,
  files: (folder: string) => Record<string, string>,
  use: (folder: string) => Promise<T>,
): Promise<T> {
  const parent = workPath(root, 'scratch');
  ensurePrivateFolder(parent);
  ifPossible(() => removeOldEntries(parent));
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(parent, 'run-')));
  try {
    for (const [name, text] of Object.entries(files(folder))) fs.writeFileSync(path.join(folder, name), text);
    return await use(folder);
  } finally {
    // A command may have left a folder that can't be emptied, which must not undo its result.
    await fs.promises.rm(folder, { recursive: true, force: true }).catch(() => {});
  }
}

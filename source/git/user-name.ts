import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { checkoutOf, sharedGitFolder } from './checkout.ts';

function changeTime(file: string): number | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false })?.ctimeMs;
  } catch {
    return undefined;
  }
}

/** One line that changes when the user's or the repository's git configuration does. It starts no process. */
export function configStamp(folder: string): string {
  const { GIT_CONFIG_GLOBAL, XDG_CONFIG_HOME } = process.env;
  const checkout = checkoutOf(folder);
  const files = [
    GIT_CONFIG_GLOBAL ?? path.join(os.homedir(), '.gitconfig'),
    path.join(XDG_CONFIG_HOME || path.join(os.homedir(), '.config'), 'git', 'config'),
    ...(checkout ? [path.join(sharedGitFolder(checkout), 'config')] : []),
  ];
  // Settings in the environment can hold credentials, so they are not compared: with any, the stamp never repeats.
  const isOverridden = process.env.GIT_CONFIG_COUNT || process.env.GIT_CONFIG_PARAMETERS;
  return JSON.stringify([files, files.map(changeTime), isOverridden ? Math.random() : 0]);
}

/** Git's `user.name` for that folder. Undefined if it is not set, or there is no git. */
export async function gitUserName(folder: string): Promise<string | undefined> {
  // A person's write may wait for this, and loading execa would take longer than the rest of the write.
  const { execFile } = await import('node:child_process');
  return new Promise((resolve) => {
    execFile(
      'git',
      ['config', '--get', 'user.name'],
      { cwd: folder, timeout: 5000, windowsHide: true },
      (error, name) => resolve(error ? undefined : name.trim() || undefined),
    );
  });
}

// A runner that the interactive board starts has no terminal, so what it prints goes to a file named after its process.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import type { TeamChoice } from '../../model/team/team-choice.ts';
import { ifPossible } from '../files.ts';
import { packagePath } from '../package-files.ts';
import { ensurePrivateFolder, readState, removeOldEntries, saveState, workPath } from './place.ts';

const outputFile = (root: string, name: number | string): string => workPath(root, 'launches', `${name}.log`);

/** The program and the first arguments that run this very agboard on that board. */
export function ownCommand(root: string): [string, ...string[]] {
  return [process.execPath, packagePath('dist/agboard.cjs'), '--board', root];
}

export type Launch = { pid: number; hasExited: () => boolean };

/** In a session of its own, so that it outlives the board and its terminal. */
export async function launchDetached(root: string, folder: string, args: string[]): Promise<Launch> {
  const unnamed = outputFile(root, `starting-${process.pid}`);
  ensurePrivateFolder(path.dirname(unnamed));
  removeOldEntries(path.dirname(unnamed));
  const output = fs.openSync(unnamed, 'w', 0o600);
  const [file, ...leading] = ownCommand(root);
  const child = spawn(file, [...leading, ...args], {
    cwd: folder,
    detached: true,
    windowsHide: true,
    stdio: ['ignore', output, output],
  });
  fs.closeSync(output);
  const { pid } = child;
  if (pid === undefined) throw (await once(child, 'error'))[0];
  fs.renameSync(unnamed, outputFile(root, pid));
  child.unref();
  return { pid, hasExited: () => child.exitCode !== null || child.signalCode !== null };
}

export const wasLaunched = (root: string, pid: number): boolean => fs.existsSync(outputFile(root, pid));

/** For a runner that has ended. The file goes, since another process may get the same ID. */
export function takeLaunchOutput(root: string, pid: number): string | undefined {
  let output: string | undefined;
  ifPossible(() => {
    output = fs.readFileSync(outputFile(root, pid), 'utf8');
    fs.rmSync(outputFile(root, pid));
  });
  return output;
}

// The choice holds commands, so it is kept where neither a pull nor an agent writes.
export const readTeamChoice = (root: string): Partial<TeamChoice> | undefined =>
  readState(workPath(root, 'team-choice.json'));
export const saveTeamChoice = (root: string, choice: Partial<TeamChoice>): void =>
  saveState(workPath(root, 'team-choice.json'), choice, false);

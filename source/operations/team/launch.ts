// Starting a runner from the interactive board, as a process of its own that goes on when the board is closed.
import { setTimeout as sleep } from 'node:timers/promises';
import { askGit } from '../../git/run.ts';
import type { Board } from '../../model/board.ts';
import { BoardError, type ErrorCode } from '../../model/errors.ts';
import { requirePerson } from '../../model/rules/guards.ts';
import { reviewerBeside, runArguments, type TeamChoice } from '../../model/team/team-choice.ts';
import { findProgram } from '../../processes/find-program.ts';
import { isAlive } from '../../processes/is-alive.ts';
import { suggestCommands } from '../../store/project-files.ts';
import { isSynced, projectFolderOf } from '../../store/sync/home.ts';
import {
  launchDetached,
  readTeamChoice,
  saveTeamChoice,
  takeLaunchOutput,
  wasLaunched,
} from '../../store/work/launches.ts';
import { readState, saveState, workPath } from '../../store/work/place.ts';
import type { Session } from '../session.ts';
import { listRunners, untilTrue } from './agents.ts';

export { ownCommand, wasLaunched } from '../../store/work/launches.ts';

const POLL_MS = 40;

export const installedAmong = (root: string, programs: string[]): string[] =>
  programs.filter((name) => findProgram(name, projectFolderOf(root)));

/** The last choice, or else what the project's files suggest. A command that the board has needs no suggestion. */
export function proposeTeam({ root, settings }: Board, installed: string[]): TeamChoice {
  const last = readTeamChoice(root);
  const agent = last?.agent ?? installed[0] ?? '';
  const reviewer = reviewerBeside(agent, installed);
  const { check, setup } = suggestCommands(projectFolderOf(root));
  return {
    ...{ agent, reviewer, words: '', jobs: '2', land: 'review', ahead: 'yes', budget: '' },
    check: settings.check ? '' : check,
    setup: settings.setup ? '' : setup,
    ...last,
  };
}

export type Ending = { stoppedBy?: string; error?: { code: ErrorCode; message: string; reason: string } };

/** What a runner from the board said last. Undefined for any other runner, and empty for one that was killed. */
export async function takeEnding(root: string, pid: number): Promise<Ending | undefined> {
  if (!wasLaunched(root, pid)) return undefined;
  // A runner leaves the list a moment before it prints its report.
  await untilTrue(() => !isAlive(pid));
  const output = takeLaunchOutput(root, pid);
  if (output === undefined) return undefined;
  try {
    return JSON.parse(output.trimEnd().split('\n').at(-1) ?? '');
  } catch {
    return {};
  }
}

/** Returns once the runner is at work, and throws its own error if it refuses to start. */
export async function launchRunner(root: string, args: string[]): Promise<void> {
  const { pid, hasExited } = await launchDetached(root, projectFolderOf(root), args);
  while (!listRunners(root).some((runner) => runner.pid === pid)) {
    await sleep(POLL_MS);
    if (!hasExited()) continue;
    const { error, stoppedBy } = (await takeEnding(root, pid)) ?? {};
    if (stoppedBy) break;
    throw error
      ? new BoardError(error.code, error.message, error.reason)
      : new BoardError('board_unavailable', 'The runner ended at once.', 'Try `agboard run` in a terminal to see why.');
  }
}

export async function launchTeam(session: Session, choice: TeamChoice, taskId?: number, into?: string): Promise<void> {
  requirePerson(session, 'start a team');
  await launchRunner(session.root, runArguments(choice, taskId).toSpliced(1, 0, ...(into ? [`--into=${into}`] : [])));
  saveTeamChoice(session.root, choice);
}

/** True once for each board that lies in a working tree, where git can turn it back under a team. */
export async function takeSyncTip(root: string): Promise<boolean> {
  const told = workPath(root, 'sync-tip.json');
  if (isSynced(root) || readState(told) || !(await askGit(root, ['rev-parse', '--git-dir']))) return false;
  saveState(told, true, false);
  return true;
}

// Creating boards, and the user's list of known ones.

import path from 'node:path';
import { checkoutOf } from '../../git/checkout.ts';
import { BOARD_FOLDER, type Project, projectOf } from '../../model/board.ts';
import { BoardError, type ErrorCode, toBoardError, tryOr } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import { boardNameInput, validate } from '../../model/requests/inputs.ts';
import { formatTime } from '../../model/time.ts';
import {
  createBoard,
  ensureGitAttributes,
  hasBoardFile,
  newProjectId,
  writeBinding,
} from '../../store/create-board.ts';
import { boardFor, boardIn, exactBoardIn } from '../../store/find-board.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { loadSettings } from '../../store/reading/read-items.ts';
import { isSynced, projectFolderOf } from '../../store/sync/home.ts';
import { knownBoards, rememberBoard } from '../../store/user.ts';
import { shorten } from '../../text/length.ts';
import { write } from '../change.ts';
import { hasMergeDriver, registerMergeDriver } from '../merge-driver.ts';
import type { Session } from '../session.ts';
import { joinIfPossible, refuseSparseCheckout } from './missing-board.ts';

export { rememberBoard };

type InitResult = { project: Project; root: string; isNew: boolean; hasJoined?: boolean; isDriverNew?: boolean };

/** In a linked worktree the board is the main checkout's, unless `isExact`. */
export async function initBoard(chosen: string, name?: string, isExact = false): Promise<InitResult> {
  const { root: existing, home: folder } = isExact
    ? { root: exactBoardIn(chosen), home: chosen }
    : await boardFor(chosen);
  if (!existing) await refuseSparseCheckout(folder);
  const joined = !(existing && hasBoardFile(existing)) && (await joinIfPossible(folder, { isCreating: true }));
  if (joined) return { project: projectOf(loadSettings(joined).value), root: joined, isNew: false, hasJoined: true };
  const boardName = validate(
    boardNameInput,
    name ?? shorten(path.basename(folder).trim() || 'board', LIMITS.boardName),
    'name',
  );
  const isNew =
    !(existing && hasBoardFile(existing)) &&
    (await createBoard(folder, { id: newProjectId(), createdAt: formatTime(), name: boardName }));
  const root = (isNew ? undefined : existing) ?? boardIn(folder) ?? path.join(folder, BOARD_FOLDER);
  const project = projectOf(loadSettings(root).value);
  const isInWorkingTree = checkoutOf(root) !== undefined && !isSynced(root);
  if (isInWorkingTree) await ensureGitAttributes(root);
  const isDriverNew = isInWorkingTree && !(await hasMergeDriver(root)) && (await registerMergeDriver(root));
  rememberBoard(root);
  return { project, root, isNew, isDriverNew };
}

type KnownProject = {
  id: string | null;
  name: string;
  createdAt: string | null;
  folder: string;
  /** How many questions wait for an answer. */
  pending: number;
  /** Why the board can't be opened. */
  error?: ErrorCode;
};

export async function listProjects(): Promise<KnownProject[]> {
  const projects: KnownProject[] = [];
  for (const folder of knownBoards()) {
    try {
      const { settings, open } = await readBoard(folder);
      const pending = [...open.values()].filter((task) => task.agentStatus === 'pending').length;
      projects.push({ ...projectOf(settings), folder, pending });
    } catch (error) {
      const { code } = toBoardError(error);
      const name = path.basename(projectFolderOf(folder));
      if (code !== 'project_not_found')
        projects.push({ id: null, name, createdAt: null, folder, pending: 0, error: code });
    }
  }
  return projects;
}

function namesOf(root: string): string[] {
  const settings = tryOr(() => loadSettings(root).value, undefined);
  return settings ? [settings.name, settings.id] : [];
}

/** By name in any letter case, by ID, or by the project's path. */
export function findKnownBoard(name: string, cwd: string): string {
  // A bare word is a name, even where a folder is called the same.
  const typedPath = /[\\/]|^\.\.?$/.test(name) ? path.resolve(cwd, name) : '';
  const known = knownBoards()
    .map((root) => ({ root, names: namesOf(root) }))
    .filter(({ names }) => names.length > 0);
  const matches = known.filter(
    ({ root, names }) =>
      names.some((each) => each.toLowerCase() === name.toLowerCase()) ||
      [root, projectFolderOf(root)].includes(typedPath),
  );
  if (matches.length > 1) {
    const paths = matches.map(({ root }) => projectFolderOf(root)).join(', ');
    throw new BoardError(
      'invalid_argument',
      `Several boards are called "${name}".`,
      `Give the path instead: ${paths}.`,
    );
  }
  if (matches[0]) return matches[0].root;
  const reason =
    known.length > 0
      ? `The known ones are: ${[...new Set(known.map(({ names }) => names[0]))].join(', ')}.`
      : 'Run `agboard init` in its folder.';
  throw new BoardError('project_not_found', `No known board is called "${name}".`, reason);
}

export async function renameProject(session: Session, typed: string): Promise<Project> {
  const name = validate(boardNameInput, typed, 'name');
  return write(session, (transaction) =>
    projectOf(transaction.updateSettings((settings) => ({ ...settings, name })).after),
  );
}

export function bindFolder(folder: string, name: string): Project {
  const root = findKnownBoard(name, folder);
  const project = projectOf(loadSettings(root).value);
  writeBinding(folder, root, project.id);
  return project;
}

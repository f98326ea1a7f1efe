import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { renderSettings } from '../format/render.ts';
import { BOARD_DEFAULTS, BOARD_FILE, BOARD_FOLDER, FORMAT_VERSION, type Project } from '../model/board.ts';
import { BoardError } from '../model/errors.ts';
import { formatBinding } from './find-board.ts';
import { keptFolder } from './kept/folder.ts';
import { createFile } from './writing/atomic.ts';
import { withBoardLock } from './writing/lock.ts';

const GUIDE = `# How to edit this folder

This is an agboard board. Run \`agboard\` to see it, or \`agboard --help\` for the commands.

- A task is \`tasks/<id>/TASK.md\`, and an epic's plan is \`epics/<ID>/EPIC.md\`.
- Edit the Markdown under the frontmatter freely. Put plans, findings and results there.
- Change lanes, states and conditions with the commands: they keep the rules and the history.
- In the frontmatter, quote text that holds \`: \` or \` #\`. Comments and keys of your own are kept.
- \`priority\` orders an epic's tasks in its EPIC.md, and here those with no epic. \`epicOrder\` here orders the epics.
- After editing by hand, \`agboard doctor\` names any line that is wrong.
- Commit everything but \`.local/\`, which is this machine's and safe to delete.`;

const GIT_IGNORE = `.local/
# These belong to the board, whatever the project ignores.
!/*.md
!/epics/
!/epics/*/
!/epics/*/EPIC.md
!/tasks/
!/tasks/*/
!/tasks/*/TASK.md
!/tasks/*/assets/
!/tasks/*/assets/[!.]*
`;

// Line ends are pinned so that every checkout of one commit has the same version.
const GIT_ATTRIBUTES = `/BOARD.md -text merge=agboard
/epics/*/EPIC.md -text merge=agboard
/tasks/*/TASK.md -text merge=agboard
`;

export function newProjectId(): string {
  return randomBytes(16).toString('hex');
}

/**
 * Creates the board in `folder`, and says whether it did: one that is already there is left alone.
 * `kept` is the BOARD.md of a board that is being recovered.
 */
export async function createBoard(folder: string, project: Project, kept?: Buffer): Promise<boolean> {
  const root = path.join(folder, BOARD_FOLDER);
  const settings = renderSettings({ ...BOARD_DEFAULTS, ...project, formatVersion: FORMAT_VERSION }, undefined, GUIDE);
  fs.mkdirSync(root, { recursive: true });
  return withBoardLock(root, (writer) => {
    createFile(writer, '.gitignore', GIT_IGNORE);
    createFile(writer, '.gitattributes', GIT_ATTRIBUTES);
    return createFile({ ...writer, keptFolder: keptFolder(root, project.id) }, BOARD_FILE, kept ?? settings);
  });
}

/** For a board that lacks it, as one that was written by hand does. */
export async function ensureGitAttributes(root: string): Promise<void> {
  if (fs.existsSync(path.join(root, '.gitattributes'))) return;
  await withBoardLock(root, (writer) => createFile(writer, '.gitattributes', GIT_ATTRIBUTES));
}

export function hasBoardFile(root: string): boolean {
  return fs.lstatSync(path.join(root, BOARD_FILE), { throwIfNoEntry: false }) !== undefined;
}

export function writeBinding(folder: string, root: string, id: string): void {
  const file = path.join(folder, BOARD_FOLDER);
  if (fs.lstatSync(file, { throwIfNoEntry: false })?.isFile() === false) {
    throw new BoardError('invalid_argument', `${folder} has a board of its own.`, 'Bind a folder that has none.');
  }
  fs.writeFileSync(file, formatBinding(root, id));
}

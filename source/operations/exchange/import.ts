// Bringing in another tool's tasks: the source is read into a plan, which is then previewed or written.

import type { ImportReport } from '../../import/plan/import-plan.ts';
import { readSource, type SourceRequest } from '../../import/read-source.ts';
import type { Warning } from '../../import/warnings.ts';
import type { PreviewedTask } from '../../model/schemas/results.ts';
import { boardFor } from '../../store/find-board.ts';
import { isSynced, projectFolderOf } from '../../store/sync/home.ts';
import { initBoard, rememberBoard } from '../boards/boards.ts';
import { previewImport } from './preview-import.ts';
import { type OnProgress, writeImport } from './write-import.ts';

export { WARNING_KINDS, type Warning } from '../../import/warnings.ts';

type ImportRequest = Omit<SourceRequest, 'project'> & {
  isDryRun?: boolean;
  /** The board to import into. Without one, a board is created in `newBoard.folder`. */
  root: string | undefined;
  newBoard: { folder: string; isExact: boolean };
  /** Called when the source has been read, and before anything is written. It throws to call the import off. */
  beforeWriting?: () => Promise<void>;
  onProgress?: OnProgress;
};

export type ImportResult = ImportReport & {
  formatName: string;
  /** Undefined in a dry run where there is no board yet. */
  root: string | undefined;
  /** What a dry run would add. */
  tasks?: PreviewedTask[];
};

/** The board was found by looking upwards from `cwd`, so it may well be another project's. */
export async function isBoardAbove(cwd: string, root: string): Promise<boolean> {
  return (await boardFor(cwd)).root !== root;
}

async function createBoard({ folder, isExact }: ImportRequest['newBoard'], name?: string): Promise<string> {
  return (await initBoard(folder, name, isExact)).root;
}

const UNSENT: Warning = {
  kind: 'other',
  text: "The remote can't be reached, so the new IDs are provisional. Until a sync, import this in no other clone.",
};

async function isInStep(root: string): Promise<boolean> {
  return !isSynced(root) || (await import('../sync/agreement.ts')).agreeOnIds(root, []);
}

/** The source is read first, so that one that is refused leaves no new board behind. */
export async function importTasks(request: ImportRequest): Promise<ImportResult> {
  const project = request.root ? projectFolderOf(request.root) : request.newBoard.folder;
  const { plan, formatName } = await readSource({ ...request, project });
  if (request.isDryRun) return { ...(await previewImport(request.root, plan)), formatName, root: request.root };
  await request.beforeWriting?.();
  const root = request.root ?? (await createBoard(request.newBoard, plan.project.name));
  rememberBoard(root);
  // A teammate may have imported the same source since the last fetch.
  await isInStep(root);
  const written = await writeImport(root, plan, request.onProgress);
  if (!(await isInStep(root)) && written.imported > 0) written.warnings.push(UNSENT);
  return { ...written, formatName, root };
}

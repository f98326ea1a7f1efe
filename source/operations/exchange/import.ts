// Bringing in another tool's tasks: the source is read into a plan, which is then previewed or written.
import type { ImportReport } from '../../import/plan/import-plan.ts';
import { readSource } from '../../import/read-source.ts';
import { initBoard, rememberBoard } from '../boards/boards.ts';
import { registerMergeDriver } from '../versioning/driver-config.ts';
import { type OnProgress, previewImport, writeImport } from './write-import.ts';

export type ImportRequest = {
  path: string;
  from?: string | undefined;
  isDryRun: boolean;
  /** The board to import into. Without one, a board is created in `newBoard.folder`. */
  root: string | undefined;
  newBoard: { folder: string; isExact: boolean };
  onProgress: OnProgress;
};

export type ImportResult = { report: ImportReport; formatName: string };

async function createBoard({ folder, isExact }: ImportRequest['newBoard'], name?: string): Promise<string> {
  const { root } = await initBoard(folder, name, isExact);
  await registerMergeDriver(root);
  return root;
}

/** The source is read first, so that one that is refused leaves no new board behind. */
export async function importTasks(request: ImportRequest): Promise<ImportResult> {
  const { plan, formatName } = await readSource(request.path, request.from);
  if (request.isDryRun) return { report: await previewImport(request.root, plan), formatName };
  const root = request.root ?? (await createBoard(request.newBoard, plan.project.name));
  rememberBoard(root);
  return { report: await writeImport(root, plan, request.onProgress), formatName };
}

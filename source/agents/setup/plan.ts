// Every change is worked out before any is made, so that one unusable file leaves all of them as they were.

import { type Content, type Part, Unusable } from '../../clients/parts/part.ts';
import { BoardError } from '../../model/errors.ts';
import { type Receipt, readReceipt, saveReceipt } from '../../operations/briefing/setup-receipt.ts';
import { chooseParts, type SetupRequest } from './choose-parts.ts';
import { checkWritable, readProjectFile, writeProjectFile } from './project-files.ts';

/** `kept`: the user has changed that part, or has their own. */
export type Action = 'create' | 'update' | 'delete' | 'unchanged' | 'kept';

export type FileChange = { part: Part; target: string; before: Content; after: Content; action: Action };

function actionOf(before: Content, after: Content): Action {
  if (before === after) return 'unchanged';
  if (before === null) return 'create';
  return after === null ? 'delete' : 'update';
}

function planFile(part: Part, { folder, isRemoval }: SetupRequest, receipt: Receipt): FileChange {
  const { target, content: before } = readProjectFile(folder, part.file);
  if (before !== null && part.isUsers?.(before)) return { part, target, before, after: before, action: 'kept' };
  let after = isRemoval ? part.remove(before) : part.add(before);
  const noted = receipt[target];
  if (isRemoval && after !== before && noted?.stripped === after) after = noted.original;
  return { part, target, before, after, action: actionOf(before, after) };
}

export async function planSetup(request: SetupRequest): Promise<FileChange[]> {
  const receipt = request.root ? readReceipt(request.root) : {};
  return (await chooseParts(request)).map((part) => {
    try {
      return planFile(part, request, receipt);
    } catch (error) {
      if (!(error instanceof Unusable)) throw error;
      throw new BoardError(
        'file_invalid',
        `${part.file} ${error.message}.`,
        'Nothing was changed. Mend it, and run setup again.',
      );
    }
  });
}

export const isChange = ({ before, after }: FileChange): boolean => before !== after;

export async function applySetup({ folder, root, isRemoval }: SetupRequest, plan: FileChange[]): Promise<void> {
  const changes = plan.filter(isChange);
  for (const { target } of changes) checkWritable(target);
  const receipt = root ? readReceipt(root) : {};
  for (const { part, target, before, after } of changes) {
    await writeProjectFile(folder, target, after);
    // When updating an earlier setup, keep its receipt: that one has the file as the user first had it.
    if (!isRemoval && part.remove(before) !== before) continue;
    delete receipt[target];
    const stripped = part.remove(after);
    if (!isRemoval && before !== null && stripped !== before) receipt[target] = { stripped, original: before };
  }
  if (root && changes.length > 0) saveReceipt(root, receipt);
}

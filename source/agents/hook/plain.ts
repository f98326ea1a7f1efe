import type { ProgressOptions } from '../../model/reports/progress.ts';
import { readProgress } from '../../operations/reading/lists.ts';
import { withinDeadline } from './deadline.ts';
import { HookError } from './event.ts';

const TABLE_BYTES = 256 * 1024;

/** The whole table, every time. */
export async function plainContext(root: string, options: ProgressOptions): Promise<string> {
  const table = JSON.stringify(await withinDeadline((reading) => readProgress(root, options, reading)));
  if (Buffer.byteLength(table) > TABLE_BYTES) {
    throw new HookError(
      'context_too_large',
      'The table is larger than the limit of 256 KiB. Use `agboard hook --live`, or archive tasks.',
    );
  }
  return `AGBOARD_PROGRESS\n${table}`;
}

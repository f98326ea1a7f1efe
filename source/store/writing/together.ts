// Many files in one go. Each is as safe as one written alone, but the disk gets to sync them side by side.
import fs from 'node:fs';
import { promisify } from 'node:util';
import { systemCode } from '../../model/errors.ts';
import { discard, guarded, type Staged, type Writer } from './atomic.ts';

const SYNCS_AT_ONCE = 16;
const fsync = promisify(fs.fsync);

async function syncFile({ file, content }: Staged): Promise<void> {
  // Windows syncs only what is open for writing.
  const descriptor = guarded(file, () => fs.openSync(content, process.platform === 'win32' ? 'r+' : 'r'));
  await fsync(descriptor).finally(() => fs.closeSync(descriptor));
}

/** Windows and some shared file systems can't sync a folder. */
async function syncFolder(folder: string): Promise<void> {
  try {
    const descriptor = fs.openSync(folder, 'r');
    await fsync(descriptor).finally(() => fs.closeSync(descriptor));
  } catch (error) {
    if (!systemCode(error)) throw error;
  }
}

async function syncAll<T>({ lock }: Writer, items: Iterable<T>, sync: (item: T) => Promise<void>): Promise<void> {
  const queue = [...items].values();
  async function work(): Promise<void> {
    for (const item of queue) await sync(item).then(lock.showProgress);
  }
  // Every worker must have ended before a failure lets the lock go.
  const results = await Promise.allSettled(Array.from({ length: SYNCS_AT_ONCE }, work));
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

/**
 * Writes nothing unless `prepare` returns and every file that it staged is on the disk. Then renames them in order.
 * `onConflict` gets the position of one whose target has changed meanwhile, and may throw to stop there.
 */
export async function writeTogether<T>(
  writer: Writer,
  prepare: (add: (staged: Staged) => void) => T,
  onConflict: (position: number) => void,
): Promise<T> {
  const all: Staged[] = [];
  const published = new Set<Staged>();
  try {
    const result = prepare((staged) => {
      all.push(staged);
      writer.lock.showProgress();
    });
    await syncAll(writer, all, syncFile);
    const newFolders = all.flatMap(({ temporary, content }) => (content === temporary ? [] : temporary));
    await syncAll(writer, newFolders, syncFolder);
    for (const [position, staged] of all.entries()) {
      if (guarded(staged.file, staged.publish)) published.add(staged);
      else onConflict(position);
      writer.lock.showProgress();
    }
    return result;
  } finally {
    for (const staged of all) if (!published.has(staged)) discard(staged.temporary);
    await syncAll(writer, new Set([...published].flatMap(({ folders }) => folders)), syncFolder);
  }
}

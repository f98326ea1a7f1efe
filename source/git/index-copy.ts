import fs from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';

/**
 * Gives `work` a copy of the index to stage files in, so that a failure leaves the real one as it was. Callers with one
 * `purpose` must take turns: they share the copy's name, so each clears what a killed one left.
 */
export async function withIndexCopy<T>(
  gitFolder: string,
  purpose: string,
  work: (indexFile: string) => Promise<T>,
): Promise<T> {
  const index = path.join(gitFolder, 'index');
  const copy = `${index}.agboard-${crc32(purpose).toString(16)}`;
  const clear = (): void => {
    for (const file of [copy, `${copy}.lock`]) fs.rmSync(file, { force: true });
  };
  try {
    clear();
    // Git trusts a file's stat only if it is older than the index, so the copy keeps the index's time.
    if (fs.existsSync(index)) fs.cpSync(index, copy, { preserveTimestamps: true });
    return await work(copy);
  } finally {
    clear();
  }
}

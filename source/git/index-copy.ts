import fs from 'node:fs';
import path from 'node:path';
import type { Repository } from './repository.ts';

/** Gives `work` a copy of the index to stage files in, so that a failure leaves the real one as it was. */
export async function withIndexCopy<T>({ gitFolder }: Repository, work: (indexFile: string) => Promise<T>): Promise<T> {
  const index = path.join(gitFolder, 'index');
  const copy = `${index}.agboard-${Math.random().toString(36).slice(2)}`;
  try {
    // Git trusts a file's stat only if it is older than the index, so the copy keeps the index's time.
    if (fs.existsSync(index)) fs.cpSync(index, copy, { preserveTimestamps: true });
    return await work(copy);
  } finally {
    fs.rmSync(copy, { force: true });
  }
}

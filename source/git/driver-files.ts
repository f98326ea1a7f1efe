// The three temporary files that git hands to a merge driver.
import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { BoardError } from '../model/errors.ts';

export type DriverFiles = Record<'base' | 'ours' | 'theirs', string>;

/** Gives `merge` the texts of the versions of `file`, and leaves its result where git looks for it. */
export function mergeDriverFiles<T extends { text: string }>(
  paths: DriverFiles,
  file: string,
  merge: (texts: DriverFiles) => T,
): T {
  const read = (path: string): string => {
    const bytes = fs.readFileSync(path);
    if (isUtf8(bytes)) return bytes.toString();
    throw new BoardError('file_invalid', `One version of ${file} is not UTF-8.`, 'Save it again as UTF-8.');
  };
  const merged = merge({ base: read(paths.base), ours: read(paths.ours), theirs: read(paths.theirs) });
  fs.writeFileSync(paths.ours, merged.text);
  return merged;
}

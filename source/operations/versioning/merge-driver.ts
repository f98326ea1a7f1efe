import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import type { Three } from '../../merge/board/snapshots.ts';
import { type MergedFile, mergeBoardFile } from '../../merge/file/merge-file.ts';
import { BoardError } from '../../model/errors.ts';

function readVersion(path: string, file: string): string {
  const bytes = fs.readFileSync(path);
  if (isUtf8(bytes)) return bytes.toString();
  throw new BoardError('file_invalid', `One version of ${file} is not UTF-8.`, 'Save it again as UTF-8.');
}

/** `paths` are git's temporary files for the versions of `file`. The result goes into ours. */
export function driveMerge(paths: Three<string>, file: string): MergedFile {
  const [base, ours = '', theirs = ''] = [paths.base, paths.ours, paths.theirs].map((path) => readVersion(path, file));
  const merged = mergeBoardFile({ file, base, ours, theirs });
  fs.writeFileSync(paths.ours, merged.text);
  return merged;
}

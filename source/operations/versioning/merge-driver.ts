import { type DriverFiles, mergeDriverFiles } from '../../git/driver-files.ts';
import { type MergedFile, mergeBoardFile } from '../../merge/file/merge-file.ts';

/** What git runs when both sides of a merge have changed the board's `file`. */
export function driveMerge(paths: DriverFiles, file: string): MergedFile {
  return mergeDriverFiles(paths, file, (texts) => mergeBoardFile({ file, ...texts }));
}

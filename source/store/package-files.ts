import path from 'node:path';

/** A file that the package ships. This code runs from dist/, or in tests from source/store/. */
export function packagePath(name: string): string {
  return path.join(import.meta.dirname, path.basename(import.meta.dirname) === 'dist' ? '..' : '../..', name);
}

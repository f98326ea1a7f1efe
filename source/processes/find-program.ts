import path from 'node:path';
import which from 'which';

/** The absolute path of a program that is named as in a shell whose working folder is `folder`. */
export function findProgram(name: string, folder: string): string | undefined {
  const found = which.sync(path.basename(name) === name ? name : path.resolve(folder, name), { nothrow: true });
  return found ? path.resolve(found) : undefined;
}

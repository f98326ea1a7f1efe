import fs from 'node:fs';
import path from 'node:path';
import { runGit } from '../git/run.ts';
import { LIMITS } from '../model/limits.ts';

/** For quoting in a board file, which is shared: a file outside the project, or one that git ignores, is not read. */
export async function readProjectFile(root: string, name: string): Promise<string | undefined> {
  try {
    const project = fs.realpathSync(path.dirname(root));
    const file = fs.realpathSync(path.resolve(project, name));
    const stats = fs.statSync(file);
    if (!file.startsWith(project + path.sep) || !stats.isFile() || stats.size > LIMITS.fileBytes) return undefined;
    return (await runGit(project, ['check-ignore', '--quiet', '--', file])).isOk
      ? undefined
      : fs.readFileSync(file, 'utf8');
  } catch {
    return undefined;
  }
}

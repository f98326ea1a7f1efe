import { taskFile } from '../model/board.ts';
import { readRegularFile } from './files.ts';
import { bodyOf, splitFile } from './frontmatter/split.ts';

/** The two halves of a task that the index lists, unparsed. Undefined if it has broken or gone since. */
export function readTaskText(root: string, id: number): { yaml: string; body: string } | undefined {
  try {
    const parts = splitFile(readRegularFile(`${root}/${taskFile(id)}`)?.toString() ?? '');
    return { yaml: parts.yaml, body: bodyOf(parts) };
  } catch {
    return undefined;
  }
}

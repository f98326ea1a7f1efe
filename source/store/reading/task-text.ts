// A task's file as plain text, for looking through thousands of them without parsing.

import fs from 'node:fs';
import { bodyOf, splitFile } from '../../format/frontmatter/split.ts';
import { taskFile } from '../../model/board.ts';
import { tryOr } from '../../model/errors.ts';
import { READ_FLAGS, readRegularFile } from '../files.ts';

// Node takes numeric flags here too, and reads UTF-8 in one native call.
const OPTIONS = { encoding: 'utf8', flag: READ_FLAGS as unknown as string } as const;

/** Only for a task that the index has just found readable. Empty if it has gone since. */
export function readTaskText(root: string, id: number): string {
  return tryOr(() => fs.readFileSync(`${root}/${taskFile(id)}`, OPTIONS), '');
}

/** Empty if not even its text can be had, as for a pipe or a file past the limit. */
export function readBrokenTaskText(root: string, id: number): string {
  return tryOr(() => readRegularFile(`${root}/${taskFile(id)}`)?.toString() ?? '', '');
}

/** Both are empty if the file has broken since it was indexed. */
export function halvesOf(text: string): { yaml: string; body: string } {
  const parts = tryOr(() => splitFile(text), undefined);
  return parts ? { yaml: parts.yaml, body: bodyOf(parts) } : { yaml: '', body: '' };
}

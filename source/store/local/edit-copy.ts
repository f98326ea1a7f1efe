// The copy of a board file that a person has open in an editor, and its way back into the board.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { type Fault, faultOf, lineAt } from '../../format/frontmatter/fault.ts';
import { mergeBoardFile } from '../../merge/file/merge-file.ts';
import { BoardError } from '../../model/errors.ts';
import { inMebibytes, LIMITS } from '../../model/limits.ts';
import { readBoardFile } from '../files.ts';
import { digestFile } from '../index/digest.ts';
import { createFile, replaceFile, type Writer } from '../writing/atomic.ts';
import { ensureLocalFolder } from './local-state.ts';

export type EditCopy = {
  /** The original, relative to the board. */
  file: string;
  path: string;
  /** The original's text when the copy was made or last merged with it. Undefined if there was no such file. */
  base: Buffer | undefined;
};

/** Why a copy can't go into the board, and at which of its lines. */
export type Obstacle = Pick<Fault, 'line' | 'reason'>;

function readOriginal(root: string, file: string): Buffer | undefined {
  try {
    return readBoardFile(root, file);
  } catch (error) {
    throw new BoardError('file_invalid', `${file}: ${faultOf(error).reason}`, `Mend ${path.join(root, file)} itself.`);
  }
}

export function makeCopy(root: string, file: string): EditCopy {
  const base = readOriginal(root, file);
  const name = `${file.replace(/(\/\w+)?\.md$/, '').replace('/', '-')}-${randomBytes(2).toString('hex')}.md`;
  const copy = { file, base, path: path.join(ensureLocalFolder(root, 'edits'), name) };
  fs.writeFileSync(copy.path, base ?? '', { flag: 'wx' });
  return copy;
}

/** Undefined if it was deleted. */
export function readCopy(copy: EditCopy): Buffer | undefined {
  return fs.existsSync(copy.path) ? fs.readFileSync(copy.path) : undefined;
}

export function removeCopy(copy: EditCopy): void {
  fs.rmSync(copy.path, { force: true });
}

/** Conditions that were unreadable already don't stop an edit of the rest. */
function faultIn(file: string, bytes: Buffer, original: Buffer | undefined): Obstacle | undefined {
  if (bytes.length > LIMITS.fileBytes)
    return { line: null, reason: `It is larger than the limit of ${inMebibytes(LIMITS.fileBytes)}.` };
  const { task, faults } = digestFile(file, bytes);
  const isOldFault = task?.acceptanceError && original && digestFile(file, original).task?.acceptanceError;
  return isOldFault ? undefined : faults?.find(({ severity }) => severity === 'error');
}

/** Writes `edited` over the original, with what others wrote there meanwhile. A clash is marked in the copy instead. */
export function applyCopy(writer: Writer, copy: EditCopy, edited: Buffer): Obstacle | undefined {
  const { file, base } = copy;
  const fault = faultIn(file, edited, base);
  if (fault) return fault;
  const current = readOriginal(writer.root, file);
  if (!current) {
    if (base) return { line: null, reason: 'The file was removed meanwhile.' };
    return createFile(writer, file, edited) ? undefined : applyCopy(writer, copy, edited);
  }
  let result = edited;
  if (!base?.equals(current)) {
    const { text, isClean } = mergeBoardFile({
      file,
      base: base?.toString(),
      ours: String(edited),
      theirs: String(current),
    });
    result = Buffer.from(text);
    const obstacle = isClean
      ? faultIn(file, result, current)
      : {
          line: lineAt(text, text.search(/^<{7}/m)),
          reason: 'The same lines changed meanwhile. Both versions are marked.',
        };
    if (obstacle) {
      fs.writeFileSync(copy.path, result);
      copy.base = current;
      return obstacle;
    }
  }
  return replaceFile(writer, file, result, current) ? undefined : applyCopy(writer, copy, edited);
}

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { BoardError, messageOf } from '../model/errors.ts';
import { inMebibytes, LIMITS } from '../model/limits.ts';

const realPathOf = (file: string): string => (fs.existsSync(file) ? fs.realpathSync(file) : path.resolve(file));

/** The absolute path. An agent of a team may use the board unasked, which must not let it read the user's other files. */
export function fileArgument(typed: string): string {
  const { AGBOARD_WORKTREE: worktree, AGBOARD_BOARD: board } = process.env;
  if (!worktree) return path.resolve(typed);
  const file = realPathOf(typed);
  const folders = [worktree, board ?? worktree, os.tmpdir()].map(realPathOf);
  if (folders.some((folder) => file === folder || file.startsWith(folder + path.sep))) return file;
  throw new BoardError(
    'human_only',
    `${typed} is outside this agent's worktree, the board and the temporary folder.`,
    'Give a file in one of those, or the text on stdin.',
  );
}

type Limit = { bytes: number; remedy: string };

const FOR_ONE_FILE: Limit = { bytes: LIMITS.fileBytes, remedy: 'Attach it instead.' };

let isStdinRead = false;

async function readLimited(file: string, flag: string, { bytes, remedy }: Limit): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of file === '-' ? process.stdin : fs.createReadStream(fileArgument(file))) {
    size += chunk.length;
    if (size > bytes) {
      throw new BoardError(
        'invalid_value',
        `The text for --${flag} is larger than the limit of ${inMebibytes(bytes)}.`,
        remedy,
      );
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Reads a file, or stdin for `-`. A BOM, CRLF and the last line end belong to the file, not to the text. */
export async function readLongText(file: string, flag: string, limit = FOR_ONE_FILE): Promise<string> {
  if (file === '-' && isStdinRead) {
    throw new BoardError('invalid_argument', 'Only one flag can read stdin.', `Use --${flag}-file for the other.`);
  }
  isStdinRead ||= file === '-';
  const bytes = await readLimited(file, flag, limit).catch((error: unknown) => {
    if (error instanceof BoardError) throw error;
    throw new BoardError(
      'file_error',
      `The file for --${flag} can't be read (${messageOf(error)}).`,
      'Check its path.',
    );
  });
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replaceAll('\r\n', '\n').replace(/\n$/, '');
  } catch {
    throw new BoardError('invalid_value', `The text for --${flag} is not UTF-8.`, 'Save it as UTF-8.');
  }
}

import fs from 'node:fs';
import path from 'node:path';
import { AGENTS_MD } from '../../clients/files.ts';
import { messageOf, systemCode } from '../../model/errors.ts';

const LIMIT_BYTES = 65_536;
const TRUNCATED = '\n\n[truncated: AGENTS.md exceeded 64KB limit]';

/** Reads one byte more than the limit, so that the caller can tell a file that is too long. */
function readStart(file: string): Buffer {
  // Without O_NONBLOCK, opening a named pipe would hang.
  const descriptor = fs.openSync(file, fs.constants.O_RDONLY | (fs.constants.O_NONBLOCK ?? 0));
  try {
    if (!fs.fstatSync(descriptor).isFile()) throw new Error('it is not a regular file');
    const bytes = Buffer.alloc(LIMIT_BYTES + 1);
    return bytes.subarray(0, fs.readSync(descriptor, bytes));
  } finally {
    fs.closeSync(descriptor);
  }
}

/** The text of the AGENTS.md directly in `folder`. Never throws: whatever is wrong with the file is a warning. */
export function readAgentsMd(folder: string, warn: (message: string) => void): string | undefined {
  try {
    const bytes = readStart(path.join(folder, AGENTS_MD));
    const isCut = bytes.length > LIMIT_BYTES;
    // A streaming decoder holds back a character that the cut has split.
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes.subarray(0, LIMIT_BYTES), { stream: isCut });
    if (isCut) warn('AGENTS.md is over the 64KB limit, so a prompt gets only its first 64KB.');
    return text.replaceAll('\r\n', '\n') + (isCut ? TRUNCATED : '');
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return undefined;
    const cause = error instanceof TypeError ? 'is not UTF-8' : `can't be read (${messageOf(error)})`;
    warn(`AGENTS.md ${cause}, so it is left out of the prompt.`);
    return undefined;
  }
}

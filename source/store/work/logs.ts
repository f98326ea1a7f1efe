// What a task's agents and checks printed: two files of JSON lines, of which the older is dropped when the newer is full.
import fs from 'node:fs';
import path from 'node:path';
import type { LogEntry } from '../../model/team/work.ts';
import { formatTime } from '../../model/time.ts';
import { printedText } from '../../text/printed.ts';
import { ifPossible } from '../files.ts';
import { ensurePrivateFolder, fileNameOf, workPath } from './place.ts';

const FILE_BYTES = 2 * 2 ** 20;
const ENTRY_LENGTH = 64 * 1024;

const logFile = (root: string, uid: string): string => workPath(root, 'logs', `${fileNameOf(uid)}.jsonl`);
const older = (file: string): string => `${file}.1`;

/** A log that can't be written, as from a sandbox, must not stop the work. */
export function appendLog(root: string, uid: string, entry: Omit<LogEntry, 'at'>): void {
  const file = logFile(root, uid);
  const text = printedText(entry.text.length > ENTRY_LENGTH ? `[…] ${entry.text.slice(-ENTRY_LENGTH)}` : entry.text);
  ifPossible(() => {
    const size = fs.statSync(file, { throwIfNoEntry: false })?.size;
    if (size === undefined) ensurePrivateFolder(path.dirname(file));
    else if (size > FILE_BYTES) fs.renameSync(file, older(file));
    fs.appendFileSync(file, `${JSON.stringify({ at: formatTime(), ...entry, text })}\n`, { mode: 0o600 });
  });
}

type Position = { inode: number; offset: number };

function parseLine(line: string): LogEntry[] {
  try {
    return line.startsWith('{') ? [JSON.parse(line)] : [];
  } catch {
    // A writer that was killed may have left half a line, and a reader of the end may start in one.
    return [];
  }
}

function readFrom(
  file: string,
  from: Position | undefined,
  mostBytes: number,
): { entries: LogEntry[]; next: Position } | undefined {
  let result: ReturnType<typeof readFrom>;
  ifPossible(() => {
    const descriptor = fs.openSync(file, 'r');
    try {
      const { ino: inode, size } = fs.fstatSync(descriptor);
      const offset = Math.max(from?.inode === inode ? Math.min(from.offset, size) : 0, size - mostBytes);
      const bytes = Buffer.alloc(size - offset);
      fs.readSync(descriptor, bytes, 0, bytes.length, offset);
      const whole = bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
      const entries = `${whole}`.split('\n').slice(0, -1).flatMap(parseLine);
      result = { entries, next: { inode, offset: offset + whole.length } };
    } finally {
      fs.closeSync(descriptor);
    }
  });
  return result;
}

/** Each call of the result gives the entries that are new since the last one, or about `mostBytes` of their end. */
export function logReader(root: string, uid: string, mostBytes = Infinity): () => LogEntry[] {
  const file = logFile(root, uid);
  let position: Position | undefined;
  return () => {
    const newer = readFrom(file, position, mostBytes);
    if (!newer) return [];
    const left = mostBytes - newer.next.offset;
    const before =
      newer.next.inode === position?.inode || left <= 0 ? undefined : readFrom(older(file), position, left);
    position = newer.next;
    return [...(before?.entries ?? []), ...newer.entries];
  };
}

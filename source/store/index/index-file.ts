// The index on disk: a checksum, a header line and the stamps; then the rows, with a checksum of their own.
import { crc32 } from 'node:zlib';
import { readLocal, saveLocal } from '../local/local-state.ts';
import { bytesOf, type Inventory, STAMP_LENGTH } from './inventory.ts';
import { asciiJson, type Index, once } from './rows.ts';

// The bundler puts in a hash of the code that reads files, so that no release trusts another's rows.
const READER = `${process.env.AGBOARD_READER_HASH ?? 'source'} `;

/** The head's checksum and its length. */
const PREFIX_BYTES = 8;

type Header = Omit<Inventory, 'stamps'> & { version: string; rowsChecksum: number };

export function readIndex(root: string): Index | undefined {
  const bytes = readLocal(root, 'index');
  if (!bytes || bytes.length < PREFIX_BYTES) return undefined;
  const head = bytes.subarray(PREFIX_BYTES, PREFIX_BYTES + bytes.readUInt32LE(4));
  if (head.toString('latin1', 0, READER.length) !== READER || crc32(head) !== bytes.readUInt32LE()) return undefined;

  const stampsStart = head.indexOf('\n') + 1;
  const { epicIds, taskFolders, version, rowsChecksum }: Header = JSON.parse(
    head.toString('latin1', READER.length, stampsStart),
  );
  const stamps = new Float64Array((1 + epicIds.length + taskFolders.ids.length) * STAMP_LENGTH);
  head.copy(bytesOf(stamps), 0, stampsStart);
  const body = bytes.subarray(PREFIX_BYTES + head.length);
  // The line after the last row holds the problems.
  const rows = once(() => (crc32(body) === rowsChecksum ? body.toString('latin1').split('\n') : undefined));
  const referenceProblems = once(() => JSON.parse(rows()?.at(-1) ?? '[]'));
  return { epicIds, taskFolders, stamps, version: () => version, rows, digests: [], referenceProblems };
}

export function saveIndex(
  root: string,
  { epicIds, taskFolders, stamps, version, rows, referenceProblems }: Index,
): void {
  const body = Buffer.from(`${rows()?.join('\n')}\n${asciiJson(referenceProblems())}`, 'latin1');
  const header: Header = { epicIds, taskFolders, version: version(), rowsChecksum: crc32(body) };
  const head = Buffer.concat([Buffer.from(`${READER}${asciiJson(header)}\n`), bytesOf(stamps)]);
  const prefix = Buffer.alloc(PREFIX_BYTES);
  prefix.writeUInt32LE(crc32(head));
  prefix.writeUInt32LE(head.length, 4);
  saveLocal(root, 'index', [prefix, head, body]);
}

// The index on disk: a checksum, a header line, the stamps, and the digests as JSON.
import { crc32 } from 'node:zlib';
import type { BoardSettings } from '../../model/board.ts';
import type { EpicSummary } from '../../model/epic.ts';
import type { TaskSummary } from '../../model/summary.ts';
import type { Fault } from '../frontmatter/fault.ts';
import { readLocal, saveLocal } from '../local-state.ts';
import { STAMP_LENGTH } from './listing.ts';

/** All that a list needs of one file. With none of `task`, `epic` and `settings`, the file is unreadable. */
export type Digest = {
  hash: string;
  task?: TaskSummary;
  epic?: EpicSummary;
  settings?: BoardSettings;
  faults?: Fault[];
  /** Where `epicId` and `dependsOn` stand, for problems that only the whole board shows. */
  lines?: [number, number];
};

export type Index = {
  /** The files' names, a line each. */
  names: string;
  stamps: Float64Array;
  version: string;
  /** Parsed on demand: a hook that finds nothing changed never needs them. */
  digests: () => Digest[];
};

// The bundler puts in a hash of the code that reads files, so that no release trusts another's digests.
const READER = process.env.AGBOARD_READER_HASH ?? 'source';

type Header = { reader: string; version: string; count: number; namesBytes: number; taskKeys: string[] };
type Packed = [hash: string, task: unknown[] | null, rest?: Omit<Digest, 'hash' | 'task'>];

/** Tasks are stored as rows, since their key names would be most of the file. */
function pack({ hash, task, ...rest }: Digest): Packed {
  return [hash, task ? Object.values(task) : null, rest];
}

function unpack(json: string, taskKeys: string[]): Digest[] {
  // Copying a template gives every task one shape, which keeps the code that reads them fast.
  const template = Object.fromEntries(taskKeys.map((key): [string, unknown] => [key, null]));
  return (JSON.parse(json) as Packed[]).map(([hash, row, rest]) => {
    if (!row) return { hash, ...rest };
    const task = { ...template };
    for (let column = 0; column < row.length; column++) {
      if (row[column] !== null) task[taskKeys[column] as string] = row[column];
    }
    return { hash, task: task as TaskSummary, faults: rest?.faults, lines: rest?.lines };
  });
}

export function readIndex(root: string): Index | undefined {
  const bytes = readLocal(root, 'index');
  if (!bytes || bytes.length < 5 || bytes.readUInt32LE() !== crc32(bytes.subarray(4))) return undefined;
  const namesStart = bytes.indexOf('\n', 4) + 1;
  if (!bytes.toString('latin1', 4, namesStart).startsWith(`{"reader":"${READER}"`)) return undefined;
  const header: Header = JSON.parse(bytes.toString('utf8', 4, namesStart));
  const stampsStart = namesStart + header.namesBytes;
  const stamps = new Float64Array(header.count * STAMP_LENGTH);
  const digestsStart = stampsStart + bytes.copy(new Uint8Array(stamps.buffer), 0, stampsStart);
  let digests: Digest[] | undefined;
  return {
    names: bytes.toString('latin1', namesStart, stampsStart),
    stamps,
    version: header.version,
    digests: () => (digests ??= unpack(bytes.toString('utf8', digestsStart), header.taskKeys)),
  };
}

export function saveIndex(root: string, { names, stamps, version, digests }: Index): void {
  const taskKeys = Object.keys(digests().find((digest) => digest.task)?.task ?? {});
  const header: Header = { reader: READER, version, count: digests().length, namesBytes: names.length, taskKeys };
  const bytes = Buffer.concat([
    Buffer.from(`....${JSON.stringify(header)}\n${names}`),
    bytesOf(stamps),
    Buffer.from(JSON.stringify(digests().map(pack))),
  ]);
  bytes.writeUInt32LE(crc32(bytes.subarray(4)));
  saveLocal(root, 'index', bytes);
}

export function bytesOf(stamps: Float64Array): Buffer {
  return Buffer.from(stamps.buffer, stamps.byteOffset, stamps.byteLength);
}

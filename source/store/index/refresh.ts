import { crc32 } from 'node:zlib';
import { countedId } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import { readLocal, rememberId, saveLocal } from '../local/local-state.ts';
import { bytesOf, type Inventory, isSameInventory, rearranged, STAMP_LENGTH } from './inventory.ts';
import { type Listing, listFiles } from './listing.ts';
import { asciiJson, type Base, digestAt, type Index, once } from './rows.ts';

// The index on disk. `index` holds the stamps and the few rows that differ from those in `index-base`, so that one
// change doesn't rewrite thousands. Each file is a checksum, a header line and the stamps; then rows, with their own.

// The bundler puts in a hash of the code that reads files, so that no release trusts another's rows.
const READER = `${process.env.AGBOARD_READER_HASH ?? 'source'} `;

/** The head's checksum and its length. */
const PREFIX_BYTES = 8;

/** With more rows than this in `index`, the base is written anew. */
const MOST_APART = 200;

/** Where the file's rows go among those of the base with that checksum. A base itself has every row. */
type Overlay = { positions?: number[]; baseChecksum?: number | undefined };

type Header = Omit<Inventory, 'stamps'> & Pick<Index, 'trail'> & Overlay & { version: string; rowsChecksum: number };

type Saved = { header: Header; inventory: Inventory; checksum: number; lines: () => string[] | undefined };

function readFile(root: string, name: string): Saved | undefined {
  const bytes = readLocal(root, name);
  if (!bytes || bytes.length < PREFIX_BYTES) return undefined;
  const checksum = bytes.readUInt32LE();
  const head = bytes.subarray(PREFIX_BYTES, PREFIX_BYTES + bytes.readUInt32LE(4));
  if (head.toString('latin1', 0, READER.length) !== READER || crc32(head) !== checksum) return undefined;

  const stampsStart = head.indexOf('\n') + 1;
  const header: Header = JSON.parse(head.toString('latin1', READER.length, stampsStart));
  const { epicIds, taskFolders, rowsChecksum } = header;
  const stamps = new Float64Array((1 + epicIds.length + taskFolders.ids.length) * STAMP_LENGTH);
  head.copy(bytesOf(stamps), 0, stampsStart);
  const body = bytes.subarray(PREFIX_BYTES + head.length);
  // The line after the last row holds the problems.
  const lines = once(() => (crc32(body) === rowsChecksum ? body.toString('latin1').split('\n') : undefined));
  return { header, inventory: { epicIds, taskFolders, stamps }, checksum, lines };
}

function baseOf(saved: Saved | undefined): Base | undefined {
  const rows = saved?.lines()?.slice(0, -1);
  return saved && rows && { inventory: saved.inventory, checksum: saved.checksum, rows };
}

const rowsFrom = (base: Base | undefined, inventory: Inventory): string[] =>
  rearranged(base?.rows ?? [], base?.inventory, inventory, '');

function indexOf({ header, inventory, lines }: Saved, base: Index['base']): Index {
  const { version, trail, positions, baseChecksum } = header;
  const rows = once(() => {
    const own = lines();
    if (!own || !positions) return own && base()?.rows;
    if (base()?.checksum !== baseChecksum) return undefined;
    const all = rowsFrom(base(), inventory);
    for (const [at, position] of positions.entries()) all[position] = own[at] ?? '';
    return all;
  });
  const referenceProblems = once(() => JSON.parse(lines()?.at(-1) ?? '[]'));
  const { epicIds, taskFolders, stamps } = inventory;
  return { epicIds, taskFolders, stamps, version: () => version, trail, rows, base, digests: [], referenceProblems };
}

/** The base is read only when rows are needed. */
function readIndex(root: string): Index | undefined {
  const saved = readFile(root, 'index');
  const hasBase = saved?.header.baseChecksum !== undefined;
  const base = once(() => (hasBase ? baseOf(readFile(root, 'index-base')) : undefined));
  return saved && indexOf(saved, base);
}

/** The base is a whole index too, for when `index` is damaged, or another process has replaced the base under it. */
function readBaseIndex(root: string): Index | undefined {
  const saved = readFile(root, 'index-base');
  const base = baseOf(saved);
  return saved && base && indexOf(saved, () => base);
}

/** Gives the file's checksum. */
function saveFile(root: string, name: string, index: Index, rows: string[], overlay?: Overlay): number {
  const { epicIds, taskFolders, stamps, version, trail, referenceProblems } = index;
  const body = Buffer.from([...rows, asciiJson(referenceProblems())].join('\n'), 'latin1');
  const header: Header = { epicIds, taskFolders, version: version(), trail, rowsChecksum: crc32(body), ...overlay };
  const head = Buffer.concat([Buffer.from(`${READER}${asciiJson(header)}\n`), bytesOf(stamps)]);
  const prefix = Buffer.alloc(PREFIX_BYTES);
  prefix.writeUInt32LE(crc32(head));
  prefix.writeUInt32LE(head.length, 4);
  saveLocal(root, name, [prefix, head, body]);
  return prefix.readUInt32LE();
}

function saveIndex(root: string, index: Index): void {
  const rows = index.rows() ?? [];
  const baseRows = rowsFrom(index.base(), index);
  let positions: number[] = [];
  for (let position = 0; position < rows.length; position++)
    if (rows[position] !== baseRows[position]) positions.push(position);
  if (positions.length > MOST_APART) {
    const { epicIds, taskFolders, stamps } = index;
    const checksum = saveFile(root, 'index-base', index, rows);
    index.base = () => ({ inventory: { epicIds, taskFolders, stamps }, rows, checksum });
    positions = [];
  }
  const apart = positions.map((position) => rows[position] ?? '');
  saveFile(root, 'index', index, apart, { positions, baseChecksum: index.base()?.checksum });
}

export type ReadOptions = {
  /** The only folders that may have changed since this process last read the board, such as `tasks/12`. */
  changedFolders?: ReadonlySet<string> | undefined;
  /** Asked before each file is read. After a no, what is indexed so far is saved and the read fails. */
  keepGoing?: (() => boolean) | undefined;
  /** For a writer, whose index is outdated a moment later, and a watcher, which has it in memory. */
  savesRarely?: boolean | undefined;
  /** For a dry run. */
  savesNothing?: boolean | undefined;
};

export type Refreshed = { index: Index; listing: Listing };

const WORTH_SAVING = 12;

/** Only the latest board, so that a process that visits many doesn't keep them all. */
let latest: { root: string; listing: Listing; index: Index | undefined } | undefined;

async function update(root: string, listing: Listing, known: Index | undefined, options: ReadOptions): Promise<Index> {
  const old = known ?? readBaseIndex(root);
  const { rebuildIndex } = await import('./rebuild.ts');
  const { index, filesRead, isComplete } = await rebuildIndex(root, listing, old, options.keepGoing ?? (() => true));
  // Without a readable BOARD.md this may be no board at all, or one being deleted.
  if (!options.savesNothing && digestAt(index, 0)?.settings?.id) {
    const isDue = !options.savesRarely || filesRead >= WORTH_SAVING;
    if (isDue && !(known && isSameInventory(known, index) && known.version() === index.version())) {
      if (index.trail.at(-1) !== index.version()) index.trail.push(index.version());
      saveIndex(root, index);
    }
    rememberId(root, listing.taskFolders.ids.findLast(countedId) ?? 0);
  }
  if (isComplete) return index;
  throw new BoardError(
    'board_unavailable',
    'Reading the board took too long.',
    'Try again: it goes on where it stopped.',
  );
}

/** With `needsRows` false, only the result's version may be used. */
export async function refreshIndex(root: string, options: ReadOptions = {}, needsRows = true): Promise<Refreshed> {
  const known = latest?.root === root ? latest : undefined;
  const folders = options.changedFolders;
  let index = known?.index ?? readIndex(root);
  const listing = listFiles(root, index?.taskFolders, known && folders && { since: known.listing, folders });
  // Kept before any wait, since reads can overlap and `changedFolders` counts from the last listing.
  const memory = { root, listing, index: known?.index };
  latest = memory;
  if (!index || !isSameInventory(index, listing) || (needsRows && !index.rows())) {
    index = await update(root, listing, index?.rows() && index, options);
  }
  memory.index = index;
  return { index, listing };
}

/** Much cheaper than the board. It says nothing of whether BOARD.md is valid. */
export async function readVersion(root: string, options?: ReadOptions): Promise<string> {
  return (await refreshIndex(root, options, false)).index.version();
}

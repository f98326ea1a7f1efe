// Brings an index up to date with a listing, reading only the files whose stamps differ.
import { hash as digestOf } from 'node:crypto';
import { FileFault, faultOf } from '../../format/frontmatter/fault.ts';
import { readRegularFile } from '../files.ts';
import {
  bytesOf,
  CHANGE_TIME,
  countOf,
  fileAt,
  type Inventory,
  isTooFresh,
  positionIn,
  rearranged,
  rearrangedStamps,
  SIZE,
  STAMP_LENGTH,
  sharedCount,
  taskIdAt,
} from './inventory.ts';
import type { Listing } from './listing.ts';
import { findReferenceProblems, keepsReferenceProblems } from './references.ts';
import { formatRow, HASH_LENGTH, hashOfRow, type Index, once } from './rows.ts';

export function hashOf(content: Buffer | string): string {
  return digestOf('sha256', content).slice(0, HASH_LENGTH);
}

/** Past this, checking each change against the old problems could cost more than finding them anew. */
const FEW_CHANGES = 50;
const UNREADABLE = '?'.repeat(HASH_LENGTH);

const TRAIL_LENGTH = 200;

/** So many stamps are compared natively at once, since nearly all are equal. */
const BLOCK = 64 * STAMP_LENGTH;

const noBase = (): undefined => undefined;

function differingPositions(left: Float64Array, right: Float64Array): number[] {
  const positions: number[] = [];
  for (let start = 0; start < left.length; start += BLOCK) {
    const [one, other] = [left.subarray(start, start + BLOCK), right.subarray(start, start + BLOCK)];
    if (bytesOf(one).equals(bytesOf(other))) continue;
    for (let at = 0; at < one.length; at++) {
      const position = Math.floor((start + at) / STAMP_LENGTH);
      if (one[at] !== other[at] && positions.at(-1) !== position) positions.push(position);
    }
  }
  return positions;
}

function versionOf(listing: Listing, rows: string[]): string {
  return hashOf(rows.map((row, position) => row && `${fileAt(listing, position)} ${hashOfRow(row)}\n`).join(''));
}

function hasLostFiles(old: Inventory, listing: Inventory): boolean {
  for (let position = sharedCount(old, listing); position < countOf(old); position++)
    if (positionIn(listing, old, position) < 0) return true;
  return false;
}

type Rebuilt = { index: Index; filesRead: number; isComplete: boolean };

/** `keepGoing` is asked before each file that must be read. After a no, the result holds the work so far. */
export async function rebuildIndex(
  root: string,
  listing: Listing,
  old: Index | undefined,
  keepGoing: () => boolean,
): Promise<Rebuilt> {
  const rows = rearranged(old?.rows() ?? [], old, listing, '');
  const digests = rearranged(old?.digests ?? [], old, listing, undefined);
  const stamps = listing.stamps.slice();
  let parser: typeof import('./digest.ts') | undefined;
  let filesRead = 0;
  let isComplete = true;
  const changed: number[] = [];

  for (const position of differingPositions(listing.stamps, rearrangedStamps(old, listing))) {
    const at = position * STAMP_LENGTH;
    const oldRow = rows[position] ?? '';
    let row = '';
    let isTrusted = true;
    if (stamps[at + SIZE] !== -1) {
      isComplete &&= keepGoing();
      isTrusted = isComplete && !isTooFresh(stamps[at + CHANGE_TIME] ?? 0, listing.listedAt);
      const file = fileAt(listing, position);
      try {
        const bytes = isComplete ? readRegularFile(`${root}/${file}`) : undefined;
        // A file that is away just now may come back with the stamp that it was listed with.
        isTrusted &&= bytes !== undefined;
        const hash = bytes ? hashOf(bytes) : '';
        if (bytes && hash !== hashOfRow(oldRow)) {
          parser ??= await import('./digest.ts');
          row = formatRow(hash, parser.digestFile(file, bytes));
        } else if (bytes) row = oldRow;
        filesRead += Number(isComplete);
      } catch (error) {
        row = formatRow(UNREADABLE, { faults: [faultOf(error)] });
        // A failed system call may well succeed next time, or for another user.
        isTrusted &&= error instanceof FileFault;
      }
    }
    if (!isTrusted) stamps.fill(0, at, at + STAMP_LENGTH);
    if (row === oldRow) continue;
    changed.push(position);
    rows[position] = row;
    digests[position] = undefined;
  }

  const { epicIds, taskFolders } = listing;
  const index: Index = {
    epicIds,
    taskFolders,
    stamps,
    rows: () => rows,
    base: old?.base ?? noBase,
    digests,
    trail: [],
    version: once(() => versionOf(listing, rows)),
    referenceProblems: once(() => findReferenceProblems(index)),
  };
  if (old && changed.length <= FEW_CHANGES && !hasLostFiles(old, listing)) {
    const ids = changed.flatMap((position) => taskIdAt(listing, position) ?? []);
    if (ids.length === changed.length) index.trail = [...old.trail, ...ids].slice(-TRAIL_LENGTH);
    if (keepsReferenceProblems(index, old, changed)) index.referenceProblems = old.referenceProblems;
    if (changed.length === 0 && countOf(old) === countOf(listing)) index.version = old.version;
  }
  return { index, filesRead, isComplete };
}

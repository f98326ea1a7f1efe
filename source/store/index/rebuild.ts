// Brings an index up to date with a listing, reading only the files whose stamps differ.
import { hash as digestOf } from 'node:crypto';
import { FileFault, faultOf } from '../../format/frontmatter/fault.ts';
import { readRegularFile } from '../files.ts';
import { CHANGE_TIME, countOf, fileAt, isTooFresh, positionIn, SIZE, STAMP_LENGTH } from './inventory.ts';
import type { Listing } from './listing.ts';
import { findReferenceProblems, keepsReferenceProblems } from './references.ts';
import { formatRow, HASH_LENGTH, hashOfRow, type Index, once } from './rows.ts';

export function hashOf(content: Buffer | string): string {
  return digestOf('sha256', content).slice(0, HASH_LENGTH);
}

/** Past this, checking each change against the old problems could cost more than finding them anew. */
const FEW_CHANGES = 50;
const UNREADABLE = '?'.repeat(HASH_LENGTH);

function isSameStamp(left: Float64Array, leftAt: number, right: Float64Array, rightAt: number): boolean {
  for (let field = 0; field < STAMP_LENGTH; field++) if (left[leftAt + field] !== right[rightAt + field]) return false;
  return true;
}

function versionOf(listing: Listing, rows: string[]): string {
  return hashOf(rows.map((row, position) => row && `${fileAt(listing, position)} ${hashOfRow(row)}\n`).join(''));
}

type Rebuilt = { index: Index; filesRead: number; isComplete: boolean };

/** `keepGoing` is asked before each file that must be read. After a no, the result holds the work so far. */
export async function rebuildIndex(
  root: string,
  listing: Listing,
  old: Index | undefined,
  keepGoing: () => boolean,
): Promise<Rebuilt> {
  const oldRows = old?.rows() ?? [];
  const count = countOf(listing);
  const rows = new Array<string>(count).fill('');
  const digests: Index['digests'] = new Array(count);
  const stamps = listing.stamps.slice();
  let parser: typeof import('./digest.ts') | undefined;
  let filesRead = 0;
  let isComplete = true;
  const changed: number[] = [];
  let oldFilesSeen = 0;
  let isSameContent = old !== undefined && countOf(old) === count;

  for (let position = 0; position < count; position++) {
    const at = position * STAMP_LENGTH;
    const place = old ? positionIn(old, listing, position) : -1;
    const oldRow = place < 0 ? '' : (oldRows[place] ?? '');
    let row = '';
    let isTrusted = true;
    if (old && oldRow && isSameStamp(stamps, at, old.stamps, place * STAMP_LENGTH)) row = oldRow;
    else if (stamps[at + SIZE] !== -1) {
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
    if (row && row === oldRow) digests[position] = old?.digests[place];
    isSameContent &&= row === oldRow && place === position;
    if (row !== oldRow) changed.push(position);
    if (place >= 0) oldFilesSeen++;
    rows[position] = row;
  }

  const known = isSameContent ? old : undefined;
  const { epicIds, taskFolders } = listing;
  const index: Index = {
    epicIds,
    taskFolders,
    stamps,
    rows: () => rows,
    digests,
    version: once(() => versionOf(listing, rows)),
    referenceProblems: once(() => findReferenceProblems(index)),
  };
  const hasFewChanges = old && !known && oldFilesSeen === countOf(old) && changed.length <= FEW_CHANGES;
  if (hasFewChanges && keepsReferenceProblems(index, old, changed)) {
    index.referenceProblems = old.referenceProblems;
  }
  return {
    index: known ? { ...index, version: known.version, referenceProblems: known.referenceProblems } : index,
    filesRead,
    isComplete,
  };
}

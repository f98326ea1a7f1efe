// Brings an index up to date with a listing, reading only the files whose stamps differ.
import { createHash } from 'node:crypto';
import { readRegularFile } from '../files.ts';
import { FileFault, faultOf } from '../frontmatter/fault.ts';
import type { Digest, Index } from './index-file.ts';
import { CHANGE_TIME, type Listing, placesOf, STAMP_LENGTH } from './listing.ts';

export function hashOf(content: Buffer | string): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 32);
}

/** A file may change again within its clock tick and keep its stamp, so a fresh stamp proves nothing yet. */
function isTooFresh(changeTime: number, listedAt: number): boolean {
  const hasCoarseClock = changeTime % 1000 === 0;
  return changeTime > listedAt - (hasCoarseClock ? 2100 : 50);
}

function isSameStamp(left: Float64Array, leftAt: number, right: Float64Array, rightAt: number): boolean {
  for (let field = 0; field < STAMP_LENGTH; field++) if (left[leftAt + field] !== right[rightAt + field]) return false;
  return true;
}

export type Rebuilt = { index: Index; filesRead: number; isComplete: boolean };

/** `keepGoing` is asked before each file that must be read. After a no, the result holds the work so far. */
export async function rebuildIndex(
  root: string,
  listing: Listing,
  listedAt: number,
  old: Index | undefined,
  keepGoing: () => boolean,
): Promise<Rebuilt> {
  const places = placesOf(old?.names.split('\n') ?? []);
  const oldDigests = old?.digests() ?? [];
  const files: string[] = [];
  const digests: Digest[] = [];
  const stamps = new Float64Array(listing.stamps.length);
  let parser: typeof import('./digest.ts') | undefined;
  let filesRead = 0;
  let isComplete = true;

  for (let position = 0; position < listing.files.length; position++) {
    const file = listing.files[position] ?? '';
    const at = position * STAMP_LENGTH;
    const place = places.get(file) ?? -1;
    let digest = oldDigests[place];
    let isTrusted = true;
    if (!old || !digest || !isSameStamp(listing.stamps, at, old.stamps, place * STAMP_LENGTH)) {
      isComplete &&= keepGoing();
      if (!isComplete) continue;
      filesRead++;
      isTrusted = !isTooFresh(listing.stamps[at + CHANGE_TIME] ?? 0, listedAt);
      try {
        const bytes = readRegularFile(`${root}/${file}`);
        if (!bytes) continue;
        const hash = hashOf(bytes);
        if (digest?.hash !== hash) {
          parser ??= await import('./digest.ts');
          digest = parser.digestFile(file, bytes, hash);
        }
      } catch (error) {
        digest = { hash: 'unreadable', faults: [faultOf(error)] };
        // A failed system call may well succeed next time, or for another user.
        isTrusted &&= error instanceof FileFault;
      }
    }
    const to = files.length * STAMP_LENGTH;
    for (let field = 0; isTrusted && field < STAMP_LENGTH; field++)
      stamps[to + field] = listing.stamps[at + field] ?? 0;
    files.push(file);
    digests.push(digest);
  }

  const names = files.join('\n');
  const version = hashOf(`${names}\n${digests.map((digest) => digest.hash).join('\n')}`);
  const index = { names, stamps: stamps.subarray(0, files.length * STAMP_LENGTH), version, digests: () => digests };
  return { index, filesRead, isComplete };
}

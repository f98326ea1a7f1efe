// The files of a board's folder, each with the hash that git would give it. Only what has changed is read again.

import fs from 'node:fs';
import { oidOf, type Tree } from '../../git/objects.ts';
import { isSyncable, refusalOf } from '../../merge/board/snapshots.ts';
import { tryOr } from '../../model/errors.ts';
import { isMissing, readRegularFile } from '../files.ts';
import { isTooFresh } from '../index/inventory.ts';
import { readLocal, saveLocal } from '../local/local-state.ts';

/** `skipped` has the files that can't be synced, with the reason. */
type Scan = { files: Tree; skipped: Map<string, string> };

/** `content` is a file's hash, or a folder's names with `/` between them. */
type Seen = [path: string, changeTime: number, size: number, content: string];

const CACHE = 'sync-scan';
const MAY_BE_MISSING = { throwIfNoEntry: false } as const;

/** Saving the cache takes as long as looking at this many files again. */
const WORTH_SAVING = 40;

let latest: { root: string; seen: Map<string, Seen> } | undefined;

function readCache(root: string): Map<string, Seen> {
  const read = (): Seen[] => JSON.parse(readLocal(root, CACHE)?.toString() ?? '[]');
  return tryOr(() => new Map(read().map((row) => [row[0], row])), new Map());
}

/** With `isCached` false, as for a copy of the board, nothing is written to the folder. */
export function scanFolder(root: string, hashLength: number, isCached = true): Scan {
  const seen = !isCached ? new Map<string, Seen>() : latest?.root === root ? latest.seen : readCache(root);
  const scan: Scan = { files: new Map(), skipped: new Map() };
  const rows: Seen[] = [];
  const startedAt = Date.now();
  let looks = 0;

  function contentOf(name: string, stats: fs.Stats, look: () => string): string {
    let row = seen.get(name);
    // On Windows a folder's time need not change with its entries.
    if (row?.[1] !== stats.ctimeMs || row[2] !== stats.size || (process.platform === 'win32' && stats.isDirectory())) {
      looks++;
      row = [name, isTooFresh(stats.ctimeMs, startedAt) ? 0 : stats.ctimeMs, stats.size, look()];
      seen.set(name, row);
    }
    rows.push(row);
    return row[3];
  }

  function visit(name: string): void {
    const file = `${root}/${name}`;
    const stats = fs.lstatSync(file, MAY_BE_MISSING);
    if (!stats) return;
    if (stats.isDirectory()) {
      const prefix = name && `${name}/`;
      const list = (): string =>
        fs
          .readdirSync(file)
          .filter((entry) => isSyncable(prefix + entry))
          .join('/');
      for (const entry of contentOf(name, stats, list).split('/')) if (entry) visitIfThere(prefix + entry);
      return;
    }
    const refusal = refusalOf(name, stats.isFile(), stats.size);
    if (refusal) scan.skipped.set(name, refusal);
    else {
      const oid = contentOf(name, stats, () => {
        const bytes = readRegularFile(file, Infinity);
        return bytes ? oidOf(bytes, hashLength) : '';
      });
      if (oid) scan.files.set(name, { mode: '100644', oid });
    }
  }

  function visitIfThere(name: string): void {
    try {
      visit(name);
    } catch (error) {
      if (!isMissing(error)) scan.skipped.set(name, "it can't be read");
    }
  }

  visit('');
  if (!isCached) return scan;
  latest = { root, seen };
  if (looks >= WORTH_SAVING) saveLocal(root, CACHE, JSON.stringify(rows));
  return scan;
}

import { createHash } from 'node:crypto';
import type { Blob } from './objects.ts';
import type { Repository } from './repository.ts';
import { runGit } from './run.ts';

/** `at` is the commit's time, in milliseconds. */
export type CommittedBlob = Blob & { at: number };

export function blobIdOf({ hashLength }: Repository, content: Buffer): string {
  return createHash(hashLength === 40 ? 'sha1' : 'sha256')
    .update(`blob ${content.length}\0`)
    .update(content)
    .digest('hex');
}

/**
 * By path from `prefix`, the versions of files under `prefix` that were committed since that time, on any branch or in a
 * commit that HEAD has left. A stash doesn't count as a commit.
 */
export async function blobsCommittedSince(
  { top, prefix }: Repository,
  since: number,
): Promise<Map<string, CommittedBlob[]>> {
  const options = [
    '-z',
    '--raw',
    '--no-abbrev',
    '--no-renames',
    '--no-relative',
    '--no-show-signature',
    '--root',
    '--full-history',
    '-m',
    '--format=%ct',
  ];
  const range = [`--since=${new Date(since).toISOString()}`, '--', `:(literal)${prefix}`];
  const logs = await Promise.all(
    [
      ['--branches', '--remotes', '--tags'],
      ['--walk-reflogs', 'HEAD'],
    ].map((commits) => runGit(top, ['log', ...options, ...commits, ...range])),
  );
  const blobs = new Map<string, CommittedBlob[]>();
  let at = 0;
  const records = /(\d+)\0|:\d+ (\d+) \w+ (\w+) \w+\0([^\0]+)\0/g;
  for (const [, seconds, mode = '', oid = '', file = ''] of logs
    .map(({ stdout }) => stdout)
    .join('')
    .matchAll(records)) {
    const name = file.slice(prefix.length);
    if (seconds) at = Number(seconds) * 1000;
    else blobs.set(name, [...(blobs.get(name) ?? []), { mode, oid, at }]);
  }
  return blobs;
}

// Files in commits and in the index. Paths are relative to the folder that git runs in.
import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import type { Repository } from './repository.ts';
import { git, gitRecords } from './run.ts';

export type Blob = { mode: string; oid: string };

/** Files by their path. */
export type Tree = Map<string, Blob>;

/** A file in conflict has up to three entries: 1 is the base, 2 ours and 3 theirs. */
export type IndexEntry = Blob & { file: string; stage: number };

function fieldsOf(record: string): [file: string, fields: string[]] {
  const tab = record.indexOf('\t');
  return [record.slice(tab + 1), record.slice(0, tab).split(' ')];
}

/** Without a commit, as before a repository's first, the tree is empty. */
export async function readTree({ root }: Repository, commit: string | undefined): Promise<Tree> {
  const records = commit ? await gitRecords(root, ['ls-tree', '-r', '-z', commit]) : [];
  return new Map(records.map(fieldsOf).map(([file, [mode = '', , oid = '']]) => [file, { mode, oid }]));
}

export async function readIndex({ root }: Repository, indexFile?: string): Promise<IndexEntry[]> {
  const records = await gitRecords(root, ['ls-files', '--stage', '-z'], { indexFile });
  return records
    .map(fieldsOf)
    .map(([file, [mode = '', oid = '', stage]]) => ({ file, mode, oid, stage: Number(stage) }));
}

export function settledTree(index: IndexEntry[]): Tree {
  return new Map(index.filter(({ stage }) => stage === 0).map(({ file, mode, oid }) => [file, { mode, oid }]));
}

/** The files in conflict anywhere in the repository. Those outside `root` begin with `../`. */
export async function unmergedFiles({ root }: Repository): Promise<string[]> {
  const records = await gitRecords(root, ['ls-files', '--unmerged', '-z', '--', ':/']);
  return [...new Set(records.map((record) => fieldsOf(record)[0]))];
}

/** Gives a lookup of the blobs' texts. A link, or a file that is not UTF-8, has none. */
export async function readTexts(
  { root }: Repository,
  blobs: Array<Blob | undefined>,
): Promise<(blob: Blob | undefined) => string | undefined> {
  const oids = new Set(blobs.flatMap((blob) => (blob?.mode.startsWith('100') ? blob.oid : [])));
  const output = await git(root, ['cat-file', '--batch'], { input: [...oids].map((oid) => `${oid}\n`).join('') });
  const texts = new Map<string | undefined, string>();
  let at = 0;
  for (const oid of oids) {
    const start = output.indexOf('\n', at) + 1;
    const size = /(\d+)\n$/.exec(output.toString('latin1', at, start))?.[1];
    at = size ? start + Number(size) + 1 : start;
    if (size && isUtf8(output.subarray(start, at - 1))) texts.set(oid, output.toString('utf8', start, at - 1));
  }
  return (blob) => texts.get(blob?.oid);
}

/** Whether that is exactly the blob's content, which takes no process to tell. */
export function isContentOf(blob: Blob | undefined, content: Buffer | string | undefined): boolean {
  if (!blob || content === undefined) return !blob && content === undefined;
  const hash = createHash(blob.oid.length === 40 ? 'sha1' : 'sha256');
  return (
    hash
      .update(`blob ${Buffer.byteLength(content)}\0`)
      .update(content)
      .digest('hex') === blob.oid
  );
}

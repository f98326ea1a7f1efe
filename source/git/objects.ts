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
export async function readTree({ root }: Pick<Repository, 'root'>, commit: string | undefined): Promise<Tree> {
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

type Lookup<T> = (blob: Blob | undefined) => T | undefined;

/** Gives a lookup of the blobs' contents. A link has none. */
export async function readBlobs(
  { root }: Pick<Repository, 'root'>,
  blobs: Array<Blob | undefined>,
): Promise<Lookup<Buffer>> {
  const oids = new Set(blobs.flatMap((blob) => (blob?.mode.startsWith('100') ? blob.oid : [])));
  if (oids.size === 0) return () => undefined;
  const output = await git(root, ['cat-file', '--batch'], { input: [...oids].map((oid) => `${oid}\n`).join('') });
  const contents = new Map<string | undefined, Buffer>();
  let at = 0;
  for (const oid of oids) {
    const start = output.indexOf('\n', at) + 1;
    const size = /(\d+)\n$/.exec(output.toString('latin1', at, start))?.[1];
    at = size ? start + Number(size) + 1 : start;
    if (size) contents.set(oid, output.subarray(start, at - 1));
  }
  return (blob) => contents.get(blob?.oid);
}

/** The same as texts. A file that is not UTF-8 has none. */
export async function readTexts(
  repository: Pick<Repository, 'root'>,
  blobs: Array<Blob | undefined>,
): Promise<Lookup<string>> {
  const contentOf = await readBlobs(repository, blobs);
  return (blob) => {
    const content = contentOf(blob);
    return content && isUtf8(content) ? content.toString() : undefined;
  };
}

/** The hash that git gives this content, which takes no process to tell. */
export function oidOf(content: Buffer | string, hashLength: number): string {
  const hash = createHash(hashLength === 40 ? 'sha1' : 'sha256');
  return hash
    .update(`blob ${Buffer.byteLength(content)}\0`)
    .update(content)
    .digest('hex');
}

export function isContentOf(blob: Blob | undefined, content: Buffer | string | undefined): boolean {
  if (!blob || content === undefined) return !blob && content === undefined;
  return oidOf(content, blob.oid.length) === blob.oid;
}

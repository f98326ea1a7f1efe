// A change as the rules for concerns see it: each file's whole text, before and after.
import { git } from '../../git/work/ask.ts';
import type { Concern, ConcernKind } from '../../model/work/concerns.ts';

/** `text` is empty for what is binary, too large or not worth reading. A link's text is its target. */
export type Version = { path: string; mode: string; oid: string; size: number; text: string };
/** `path` is the later of its paths. */
export type FileChange = { path: string; before: Version | undefined; after: Version | undefined };

export const LARGE_FILE_BYTES = 5 * 2 ** 20;
export const READ_BYTES = 128 * 2 ** 20;
export const REPOSITORY_MODE = '160000';

export function concern(kind: ConcernKind, path: string | null, text: string, line: number | null = null): Concern {
  return { kind, path, line, text };
}

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

/** The line of the later text that stands where `line` of the earlier one stood. */
export function lineSince({ before, after }: FileChange, line: number): number | null {
  if (!before || !after?.text) return null;
  const later = after.text.trimEnd().split('\n');
  const earlier = before.text.split('\n').slice(0, line - 1);
  const anchor = earlier.findLastIndex(
    (text) => later.includes(text) && later.indexOf(text) === later.lastIndexOf(text),
  );
  let at = anchor < 0 ? 0 : later.indexOf(earlier[anchor] ?? '');
  for (const text of earlier.slice(Math.max(anchor, 0))) if (text === later[at]) at += 1;
  return Math.min(at + 1, later.length);
}

/** One file in `diff-tree --raw -z`: both modes, both hashes, the old path if it was renamed, and the path. */
const RAW_CHANGE = /:(\d+) (\d+) (\w+) (\w+) (?:R\d+\0([^\0]*)|\w)\0([^\0]*)\0/g;

export async function listChanges(folder: string, base: string, tree: string): Promise<FileChange[]> {
  const raw = await git(folder, ['diff-tree', '-r', '-M', '-z', '--raw', '--ignore-submodules=none', base, tree]);
  const version = (path: string, mode = '', oid = ''): Version | undefined =>
    Number(mode) ? { path, mode, oid, size: 0, text: '' } : undefined;
  return [...`${raw}`.matchAll(RAW_CHANGE)].map(([, oldMode, mode, oldOid, oid, from, path = '']) => ({
    path,
    before: version(from ?? path, oldMode, oldOid),
    after: version(path, mode, oid),
  }));
}

function textOf(bytes: Buffer): string {
  const text = bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8');
  return text.includes('\0') ? '' : text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}

/** Fills in sizes and texts. False if there was more text than `READ_BYTES`, in which case the largest files lack theirs. */
export async function readVersions(folder: string, changes: FileChange[]): Promise<boolean> {
  const versions = changes
    .flatMap(({ before, after }) => [before ?? [], after ?? []].flat())
    .filter(({ mode }) => mode !== REPOSITORY_MODE);
  const ask = (flag: string, wanted: Version[]): Promise<Buffer> =>
    git(folder, ['cat-file', `${flag}=%(objectsize)`], { input: wanted.map(({ oid }) => `${oid}\n`).join('') });
  const sizes = `${await ask('--batch-check', versions)}`.split('\n');
  for (const [at, version] of versions.entries()) version.size = Number(sizes[at]);
  const small = versions.filter(({ size }) => size <= LARGE_FILE_BYTES).sort((a, b) => a.size - b.size);
  let total = 0;
  const wanted = small.filter(({ size }) => {
    total += size;
    return total <= READ_BYTES;
  });
  const output = await ask('--batch', wanted);
  let at = 0;
  for (const version of wanted) {
    const start = output.indexOf('\n', at) + 1;
    version.text = textOf(output.subarray(start, start + version.size));
    at = start + version.size + 1;
  }
  return wanted.length === small.length;
}

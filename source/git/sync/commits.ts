// Commits made without an index or a checkout. `root` is any folder at the repository's top.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { allCheckouts, branchIn } from '../checkout.ts';
import { withoutHooks } from '../hooks.ts';
import type { Blob } from '../objects.ts';
import { askGit, git, gitRecords } from '../run.ts';

/** By path: a file that git has, new content, or undefined for a removal. */
export type Edits = Map<string, Blob | Buffer | undefined>;
export type Changes = Map<string, Blob | undefined>;

type NewCommit = {
  /** The refs that move to it. */
  refs: string[];
  /** `edits` apply to the first one's files. */
  parents: string[];
  edits: Edits;
  message: string;
  committer: string;
};

const ABANDONED_LOCK_MS = 2000;

/** The committer line, with the current time. A sync must also work where git has no name for the user. */
export async function committerIn(root: string): Promise<string> {
  return (
    (await askGit(root, ['var', 'GIT_COMMITTER_IDENT'])) ??
    `agboard <agboard@localhost> ${Math.floor(Date.now() / 1000)} +0000`
  );
}

const data = (bytes: Buffer): Array<Buffer | string> => [`data ${bytes.length}\n`, bytes, '\n'];

/** Uses `git fast-import`, which takes one process and applies no filter or attribute to the files. */
export async function writeCommit(
  root: string,
  { refs: [ref, ...otherRefs], parents, edits, message, committer }: NewCommit,
): Promise<string> {
  const files = [...edits].flatMap(([file, edit]) => {
    const quoted = `"${file.replace(/["\\]/g, '\\$&')}"`;
    if (!edit) return `D ${quoted}\n`;
    return Buffer.isBuffer(edit)
      ? [`M 100644 inline ${quoted}\n`, ...data(edit)]
      : `M ${edit.mode} ${edit.oid} ${quoted}\n`;
  });
  const stream = [
    `commit ${ref}\nmark :1\ncommitter ${committer}\n`,
    ...data(Buffer.from(message)),
    ...parents.map((parent, position) => `${position === 0 ? 'from' : 'merge'} ${parent}\n`),
    ...files,
    ...otherRefs.map((other) => `\nreset ${other}\nfrom :1\n`),
    '\nget-mark :1\ndone\n',
  ];
  const input = Buffer.concat(stream.map((part) => (typeof part === 'string' ? Buffer.from(part) : part)));
  return `${await git(root, ['fast-import', '--quiet', '--done', '--force'], { input, config: await withoutHooks(root) })}`.trim();
}

/** The commit of each ref, or undefined. */
export async function readRefs(root: string, refs: string[]): Promise<Array<string | undefined>> {
  const lines = `${await git(root, ['for-each-ref', '--format=%(objectname) %(refname)', ...refs])}`.split('\n');
  return refs.map((ref) => lines.find((line) => line.endsWith(` ${ref}`))?.split(' ')[0]);
}

/** A branch counts as checked out in any worktree, also during a rebase, which only git's files show. */
export async function readBranch(
  root: string,
  gitFolder: string,
  branch: string,
): Promise<{ commit: string | undefined; isCheckedOut: boolean }> {
  const line = await git(root, ['for-each-ref', '--format=%(objectname) %(worktreepath)', `refs/heads/${branch}`]);
  const [commit, worktree] = `${line}`.trim().split(' ');
  const isCheckedOut =
    Boolean(worktree) || allCheckouts({ top: root, gitFolder }).some((each) => branchIn(each.gitFolder) === branch);
  return { commit: commit || undefined, isCheckedOut };
}

/** Moves the refs together, or deletes them if `commit` is undefined. */
export async function moveRefs(root: string, refs: string[], commit: string | undefined): Promise<void> {
  const input = refs.map((ref) => (commit ? `update ${ref} ${commit}\n` : `delete ${ref}\n`)).join('');
  await git(root, ['update-ref', '--stdin'], { input, config: await withoutHooks(root) });
}

/** Git holds a ref's lock for a moment only, so one that stays was left by a process that was killed. */
export async function clearAbandonedLocks(gitFolder: string, refs: string[]): Promise<void> {
  for (const lock of refs.map((ref) => path.join(gitFolder, `${ref}.lock`))) {
    for (let waited = 0; fs.existsSync(lock); waited += 50) {
      if (waited >= ABANDONED_LOCK_MS) fs.rmSync(lock, { force: true });
      else await sleep(50);
    }
  }
}

/** What turns the files of `from` into those of `to`. */
export async function changesBetween(root: string, from: string, to: string): Promise<Changes> {
  const records = from === to ? [] : await gitRecords(root, ['diff-tree', '-r', '-z', '--no-renames', from, to]);
  const changes: Changes = new Map();
  for (let at = 0; at < records.length; at += 2) {
    const [, mode = '', , oid = '', status] = records[at]?.split(' ') ?? [];
    changes.set(records[at + 1] ?? '', status === 'D' ? undefined : { mode, oid });
  }
  return changes;
}

/** Undefined if the commits share no history. Several `others` count as if they were merged into one. */
export function mergeBase(root: string, commit: string, ...others: string[]): Promise<string | undefined> {
  return askGit(root, ['merge-base', commit, ...others]);
}

export async function sizesOf(root: string, blobs: Blob[]): Promise<Map<string, number>> {
  if (blobs.length === 0) return new Map();
  const input = blobs.map(({ oid }) => `${oid}\n`).join('');
  const lines = `${await git(root, ['cat-file', '--batch-check=%(objectsize)'], { input })}`.split('\n');
  return new Map(blobs.map(({ oid }, position) => [oid, Number(lines[position])]));
}

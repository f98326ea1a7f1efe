// Comparing and combining trees with no checkout, and finding a change among commits.
import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { gitError } from '../run.ts';
import { git, gitLine, gitRecords, isInside, makeCommit, runGit } from './ask.ts';

/** The change from the commit `base` to `tree`. */
export type Change = { base: string; tree: string };

/** `before` and `after` are entries of the form `MODE HASH`. The mode of a missing file is all zeros. */
export type FileChange = { file: string; status: string; hash: string; before: string; after: string };

/** Reads the `--raw -z` output of a diff without renames. */
function parseChanges(records: string[]): FileChange[] {
  return records.flatMap((record, index) => {
    if (index % 2 === 1) return [];
    const [oldMode, mode, oldHash, hash = '', status = ''] = record.slice(1).split(' ');
    return { file: records[index + 1] ?? '', status, hash, before: `${oldMode} ${oldHash}`, after: `${mode} ${hash}` };
  });
}

export async function changesBetween(folder: string, from: string, to: string): Promise<FileChange[]> {
  const diff = ['diff-tree', '-r', '-z', '--raw', '--no-renames', '--ignore-submodules=none', from, to];
  return from === to ? [] : parseChanges(await gitRecords(folder, diff));
}

/** Pairs of a file and its entry. */
export type Entries = Array<[string, string]>;

export async function withEntries(folder: string, tree: string, entries: Entries): Promise<string> {
  if (entries.length === 0) return tree;
  const indexFile = path.join(os.tmpdir(), `agboard-index-${randomUUID()}`);
  try {
    await git(folder, ['read-tree', tree], { indexFile });
    const input = entries.map(([file, entry]) => `${entry}\t${file}\0`).join('');
    await git(folder, ['update-index', '-z', '--index-info'], { indexFile, input });
    return await gitLine(folder, ['write-tree'], { indexFile });
  } finally {
    fs.rmSync(indexFile, { force: true });
  }
}

/** `tree`, with those files as they are in `source`. */
export async function withFilesOf(folder: string, tree: string, source: string, files: string[]): Promise<string> {
  const changes = files.length > 0 ? await changesBetween(folder, tree, source) : [];
  const taken = changes.filter(({ file }) => files.includes(file));
  return withEntries(
    folder,
    tree,
    taken.map(({ file, after }) => [file, after]),
  );
}

/** The files in `conflicts` have markers in `tree`, with the change's side first. */
type Replayed = { tree: string; conflicts: string[] };

/** Makes the change on the commit or tree `onto`, as a three-way merge from its own base, whatever the histories are. */
export async function replay(folder: string, { base, tree }: Change, onto: string): Promise<Replayed> {
  if (base === onto) return { tree, conflicts: [] };
  // Before 2.40, `merge-tree` takes no base, so both sides are made its children.
  const sides = await Promise.all([tree, `${onto}^{tree}`].map((each) => makeCommit(folder, each, [base], 'Side')));
  const merge = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ...sides];
  const { isOk, stdout, complaint } = await runGit(folder, merge);
  const [merged = '', ...conflicts] = `${stdout}`.split('\0').filter(Boolean);
  if (/^[0-9a-f]{40,64}$/.test(merged) && (isOk || conflicts.length > 0)) return { tree: merged, conflicts };
  if (/^[0-9a-f]{40,64}$/.test(merged)) return { tree: merged, conflicts: ['a renamed folder'] };
  throw gitError(`git could not merge: ${complaint}`, 'Work on a branch needs git 2.38 or later.');
}

/** Git leaves no markers in a file that one side has deleted, so it would pass for resolved. This puts them in. */
export async function markDeletions(
  folder: string,
  { tree, conflicts }: Replayed,
  sides: [own: string, other: string],
): Promise<string> {
  const entries: Entries = [];
  for (const [index, side] of conflicts.length > 0 ? sides.entries() : []) {
    for (const { file, status, hash, after } of await changesBetween(folder, side, tree)) {
      const bytes =
        status === 'A' &&
        after.startsWith('100') &&
        conflicts.includes(file) &&
        (await git(folder, ['cat-file', 'blob', hash]));
      if (!bytes || bytes.includes(0)) continue;
      const [above, below] =
        index === 0
          ? ['<<<<<<< you deleted this file\n=======\n', '>>>>>>> the other side changed it\n']
          : ['<<<<<<< you changed this file\n', '=======\n>>>>>>> the other side deleted it\n'];
      const input = Buffer.concat([Buffer.from(above), bytes, Buffer.from(bytes.at(-1) === 10 ? below : `\n${below}`)]);
      entries.push([file, after.replace(hash, await gitLine(folder, ['hash-object', '-w', '--stdin'], { input }))]);
    }
  }
  return withEntries(folder, tree, entries);
}

/** Whether `tree` has all of the change. Undefined if it may: it has other edits in the same lines. */
export async function hasChange(folder: string, tree: string, change: Change): Promise<boolean | undefined> {
  const merged = await replay(folder, change, tree);
  const differing = await changesBetween(folder, tree, merged.tree);
  if (differing.some(({ file }) => !merged.conflicts.includes(file))) return false;
  return merged.conflicts.length === 0 || undefined;
}

const codeIds = new Map<string, string>();

/** The same for any two commits or trees, given by hash, that differ only in the board's folder. */
export async function codeIdOf(folder: string, hash: string, boardPath: string): Promise<string> {
  const known = codeIds.get(`${hash} ${boardPath}`);
  if (known) return known;
  const above = boardPath.split('/').map((_, depth, names) => `${['.', ...names.slice(0, depth)].join('/')}/`);
  const rows = await gitRecords(folder, ['--literal-pathspecs', 'ls-tree', '-z', '--full-tree', hash, '--', ...above]);
  const code = rows.filter((row) => !isInside(boardPath, row.slice(row.indexOf('\t') + 1)));
  const id = createHash('sha256').update(code.join('\0')).digest('hex').slice(0, 32);
  codeIds.set(`${hash} ${boardPath}`, id);
  return id;
}

const COMMITS_SEARCHED = 50;
const FILES_FOLLOWED = 100;

/** The newest commit in `range` that has a line matching the regular expression. */
export async function commitWithLine(folder: string, range: string[], line: string): Promise<string | undefined> {
  return (await gitLine(folder, ['rev-list', '-1', '-E', `--grep=^${line}$`, ...range, '--'])) || undefined;
}

/** The first commit up to `tip` that holds all of the change: a merge, a rebase or a squash. */
export async function commitHolding(folder: string, change: Change, tip: string): Promise<string | undefined> {
  const files =
    tip === change.base ? [] : (await changesBetween(folder, change.base, change.tree)).map(({ file }) => file);
  const walk = ['--literal-pathspecs', 'rev-list', '--first-parent', '--reverse', tip];
  const [first] = files.length > 0 ? (await gitLine(folder, [...walk, `^${change.base}`, '--'])).split('\n', 1) : [];
  if (!first) return undefined;
  // Given paths and `^base`, git would pass over a merge that has brought in the base itself.
  const paths = files.length > FILES_FOLLOWED ? [] : files;
  const touching = await gitLine(folder, [...walk, `-${COMMITS_SEARCHED}`, '--not', `${first}^@`, '--', ...paths]);
  for (const commit of touching.split('\n').filter(Boolean)) {
    if (await hasChange(folder, commit, change)) return commit;
  }
  return undefined;
}

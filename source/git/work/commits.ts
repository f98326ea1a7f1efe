// What git's logs say that an agent did, and the commits that agboard makes itself.

import { runCommand } from '../../processes/run-command.ts';
import { gitError, INHERITED, runGit as runOnTerminal } from '../run.ts';
import {
  askGit,
  gitLine,
  gitRecords,
  isAncestor,
  makeCommit,
  parentFlags,
  runGit,
  step,
  treeOf,
  type Workplace,
} from './ask.ts';
import type { Change } from './trees.ts';

/** `action` is git's own words, such as `commit: Fix it`. `at` is in milliseconds. */
export type LogEntry = { commit: string; at: number; action: string };

const MOST_ENTRIES = 500;

/** Newest first. */
export async function refLog(folder: string, ref: string): Promise<LogEntry[]> {
  const log = ['log', '--walk-reflogs', `-${MOST_ENTRIES}`, '--date=unix', '--format=%H %gd %gs', ref, '--'];
  const rows = ((await askGit(folder, log)) ?? '').matchAll(/^(\w+) \S+@\{(\d+)\} ?(.*)$/gm);
  return [...rows].map(([, commit = '', seconds, action = '']) => ({ commit, at: Number(seconds) * 1000, action }));
}

export type Place = { worktree: string; checkout: string; branch: string };

/** What was done in the worktree or, if that is gone, on its branch. */
export async function headLog({ worktree, checkout, branch }: Place): Promise<LogEntry[]> {
  const log = await refLog(worktree, 'HEAD');
  return log.length > 0 ? log : refLog(checkout, `refs/heads/${branch}`);
}

export const isOwnCommit = ({ action }: LogEntry): boolean =>
  /^(commit(?! \(merge)|cherry-pick|revert|am|(rebase|pull).*\((pick|reword|squash|fixup|continue)\))/.test(action);

/** The subjects of the commits that were made in the worktree and still lead to `head`, newest first. */
export async function ownSubjects(place: Place, head: string, base: string): Promise<string[]> {
  if (head === base) return [];
  const own = new Set((await headLog(place)).filter(isOwnCommit).map(({ commit }) => commit));
  const rows = await gitRecords(place.checkout, ['log', '-z', '--no-merges', '--format=%H %s', head, `^${base}`, '--']);
  return rows.filter((row) => own.has(row.split(' ', 1)[0] ?? '')).map((row) => row.slice(row.indexOf(' ') + 1));
}

/** The entries that were put in the stash from `branch` since that time, each as the change that it holds. */
export async function stashedChanges(folder: string, branch: string, since: number): Promise<Change[]> {
  const entries = (await refLog(folder, 'refs/stash')).filter(
    ({ at, action }) =>
      at >= since - 1000 && [`WIP on ${branch}:`, `On ${branch}:`].some((start) => action.startsWith(start)),
  );
  const changes: Change[] = [];
  for (const { commit } of entries) {
    changes.push({ base: `${commit}^1`, tree: `${commit}^{tree}` });
    // With `--include-untracked`, a third parent holds the new files, and nothing else.
    if (!(await askGit(folder, ['rev-parse', '--verify', '--quiet', `${commit}^3`]))) continue;
    const empty = await makeCommit(folder, await gitLine(folder, ['mktree']), [], 'Nothing');
    changes.push({ base: empty, tree: `${commit}^3^{tree}` });
  }
  return changes;
}

const MARKER = '^(<{7}|>{7})( |$)';

async function markerCounts(folder: string, tree: string, files: string[]): Promise<Map<string, number>> {
  const grep = ['--literal-pathspecs', 'grep', '--no-color', '-I', '-c', '-z', '-E', MARKER, tree, '--', ...files];
  const rows = [...((await askGit(folder, grep)) ?? '').matchAll(/[0-9a-f]+:([^\0]+)\0(\d+)/g)];
  return new Map(rows.map(([, file = '', count]) => [file, Number(count)]));
}

/** The files to which the work adds conflict markers. Those that the target has already don't count. */
export async function filesWithMarkers(folder: string, { base, tree }: Change): Promise<string[]> {
  const files = await gitRecords(folder, ['diff-tree', '-r', '-z', '-M', '--name-only', `-G${MARKER}`, base, tree]);
  if (files.length === 0) return [];
  const [before, after] = await Promise.all([markerCounts(folder, base, files), markerCounts(folder, tree, files)]);
  return files.filter((file) => (after.get(file) ?? 0) > (before.get(file) ?? 0));
}

export async function messageOf(folder: string, commit: string): Promise<string> {
  return `${await gitLine(folder, ['log', '-1', '--format=%B', commit, '--'])}\n`;
}

export async function signsCommits(folder: string): Promise<boolean> {
  return (await askGit(folder, ['config', '--type=bool', '--get', 'commit.gpgSign'])) === 'true';
}

const SIGNING_SECONDS = 60;

/** With the user's signature, if they sign. Only with `mayPrompt` can a passphrase be asked for. */
export async function commitAsUser(
  folder: string,
  { tree, parents, message }: { tree: string; parents: string[]; message: string },
  mayPrompt = false,
): Promise<string> {
  if (!(await signsCommits(folder))) return makeCommit(folder, tree, parents, message);
  const args = ['commit-tree', '--gpg-sign', ...parentFlags(parents), tree];
  const output = mayPrompt
    ? await runOnTerminal(folder, args, { input: message }).then(({ stdout, complaint }) => complaint || `${stdout}`)
    : (await runCommand('git', args, { folder, env: INHERITED, input: message, timeoutSeconds: SIGNING_SECONDS })).tail;
  const commit = /^[0-9a-f]{40,64}$/m.exec(output)?.[0];
  if (commit) return commit;
  throw gitError(
    `Git could not sign the commit: ${output.trim()}`,
    'Unlock your key, or run `agboard land` in a terminal.',
  );
}

/**
 * A descendant of `pushed` that has the files of `commit`, and its `parent` among its ancestors.
 * Where it can, the merge is a commit of its own, since GitHub's rebase leaves merges out.
 */
export async function continueFrom(
  folder: string,
  pushed: string,
  { commit, parent, message }: { commit: string; parent: string; message: string },
  into: string,
  mayPrompt?: boolean,
): Promise<string> {
  const tree = await treeOf(folder, commit);
  let tip = pushed;
  if (!(await isAncestor(folder, parent, pushed))) {
    const merged = await askGit(folder, ['merge-tree', '--write-tree', pushed, parent]);
    tip = await commitAsUser(
      folder,
      { tree: merged ?? tree, parents: [pushed, parent], message: merged ? `Bring in ${into}\n` : message },
      mayPrompt,
    );
  }
  return (await treeOf(folder, tip)) === tree
    ? tip
    : commitAsUser(folder, { tree, parents: [tip], message }, mayPrompt);
}

/** Keeps a tree and the commits that led to it under `ref`, together with what that ref kept before. */
export async function keepUnder(
  place: Workplace,
  ref: string,
  tree: string,
  parents: string[],
  why: string,
): Promise<void> {
  const earlier = await askGit(place.folder, ['rev-parse', '--verify', '--quiet', ref]);
  const commit = await makeCommit(place.folder, tree, earlier ? [...parents, earlier] : parents, why);
  await step(place, ['update-ref', ref, commit, earlier ?? '']);
}

/** Said before any work starts, since both would stop every landing. */
export async function requireCommitting(folder: string): Promise<void> {
  const [identity, version] = await Promise.all([
    runGit(folder, ['var', 'GIT_COMMITTER_IDENT']),
    gitLine(folder, ['version']),
  ]);
  if (/version (1|2\.([12]?\d|3[0-7]))\./.test(version))
    throw gitError(`Work on a branch needs git 2.38 or later, and this is ${version}.`, 'Install a newer git.');
  if (!identity.isOk)
    throw gitError("Git doesn't know who commits here.", 'Set user.name and user.email with `git config`.');
}

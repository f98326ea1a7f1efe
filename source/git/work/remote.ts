// A task's branch and its target on a remote. Nothing here forces, or waits for a password.
import { type CommandOptions, runCommand } from '../../processes/run-command.ts';
import { askGit, gitError } from '../run.ts';
import { trackingRef } from '../tracking-ref.ts';
import { gitLine, isAncestor, makeCommit, treeOf } from './ask.ts';
import { withHooksOf } from './commits.ts';
import { GIT_ENV, NO_HOUSEKEEPING, step, type Workplace } from './steps.ts';

export type RemoteBranch = { remote: string; branch: string };

/** As it was last fetched. */
export function trackedTip(folder: string, { remote, branch }: RemoteBranch): Promise<string | undefined> {
  return askGit(folder, ['rev-parse', '--verify', '--quiet', `${trackingRef(remote, branch)}^{commit}`]);
}

async function contactRemote(what: string, args: string[], options: CommandOptions): Promise<void> {
  const env = { ...options.env, ...GIT_ENV };
  const { isCleanExit, ending, tail } = await runCommand('git', [...NO_HOUSEKEEPING, ...args], { ...options, env });
  if (isCleanExit) return;
  // An address may hold a password.
  const said = tail.replace(/(?<=:\/\/)[^/@\s]+@/g, '') || `It ${ending}.`;
  throw gitError(
    `git could not ${what}: ${said}`,
    'Mend what git names, then try again. It must need no password prompt.',
  );
}

/** Gives its tip, or undefined if the remote has no such branch. */
export async function fetchBranch(target: RemoteBranch, options: CommandOptions): Promise<string | undefined> {
  const { remote, branch } = target;
  // A pattern may match nothing, where a plain name would be an error.
  const refspec = `+refs/heads/${branch}*:${trackingRef(remote, branch)}*`;
  const only = [
    '--prune',
    '--no-prune-tags',
    '--no-tags',
    '--no-write-fetch-head',
    '--no-recurse-submodules',
    '--refmap=',
  ];
  await contactRemote(`fetch ${branch} from ${remote}`, ['fetch', '--quiet', ...only, '--', remote, refspec], options);
  return trackedTip(options.folder, target);
}

/** The user's pre-push hook runs in `options.folder`. A relative address counts from `checkout`, so that is asked first. */
export async function pushCommit(
  checkout: string,
  { remote, branch }: RemoteBranch,
  commit: string,
  options: CommandOptions,
): Promise<void> {
  const url = await gitLine(checkout, ['remote', 'get-url', '--push', '--', remote]);
  const address = url.startsWith('.') ? `${checkout}/${url}` : remote;
  const push = ['push', '--quiet', '--no-follow-tags', '--', address, `${commit}:refs/heads/${branch}`];
  await contactRemote(`push ${branch} to ${remote}`, [...(await withHooksOf(checkout)), ...push], options);
}

async function signedCommit(folder: string, tree: string, parents: string[], message: string): Promise<string> {
  const isSigned = (await askGit(folder, ['config', '--type=bool', '--get', 'commit.gpgSign'])) === 'true';
  const flags = [...(isSigned ? ['--gpg-sign'] : []), ...parents.flatMap((parent) => ['-p', parent])];
  return gitLine(folder, ['commit-tree', ...flags, tree], { input: message });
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
): Promise<string> {
  const tree = await treeOf(folder, commit);
  let tip = pushed;
  if (!(await isAncestor(folder, parent, pushed))) {
    const merged = await askGit(folder, ['merge-tree', '--write-tree', pushed, parent]);
    tip = await signedCommit(folder, merged ?? tree, [pushed, parent], merged ? `Bring in ${into}\n` : message);
  }
  return (await treeOf(folder, tip)) === tree ? tip : signedCommit(folder, tree, [tip], message);
}

/** Makes `pushed` an ancestor of the branch, with no change to its files, so that commits on top of it can be merged. */
export async function adoptPushed(place: Workplace, branch: string, pushed: string): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const head = await gitLine(place.folder, ['rev-parse', ref]);
  if (await isAncestor(place.folder, pushed, head)) return;
  const joined = await makeCommit(place.folder, `${head}^{tree}`, [head, pushed], 'Note what was pushed (agboard)');
  await step(place, ['update-ref', ref, joined, head]);
}

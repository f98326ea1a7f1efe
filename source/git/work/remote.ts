// A task's branch and its target on a remote. Nothing here forces, or waits for a password.
import { type CommandOptions, runCommand } from '../../processes/run-command.ts';
import { hooksOf, withoutHooks } from '../hooks.ts';
import { configured, gitError, INHERITED } from '../run.ts';
import { trackingRef } from '../tracking-ref.ts';
import { askGit, gitLine, isAncestor, NO_HOUSEKEEPING, treeOf } from './ask.ts';
import { commitAsUser } from './commits.ts';

export type RemoteBranch = { remote: string; branch: string };

/** As it was last fetched. */
export function trackedTip(folder: string, { remote, branch }: RemoteBranch): Promise<string | undefined> {
  return askGit(folder, ['rev-parse', '--verify', '--quiet', `${trackingRef(remote, branch)}^{commit}`]);
}

/** An address may hold one. */
const PASSWORD = /(?<=:\/\/)[^/@\s]+@/g;

async function contactRemote(what: string, args: string[], options: CommandOptions): Promise<void> {
  const env = { ...options.env, ...INHERITED, GIT_INDEX_FILE: undefined, GIT_TERMINAL_PROMPT: '0' };
  const { isCleanExit, ending, tail } = await runCommand('git', [...configured(NO_HOUSEKEEPING), ...args], {
    ...options,
    env,
  });
  if (isCleanExit) return;
  const said = tail.replace(PASSWORD, '') || `It ${ending}.`;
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

/** Runs the pre-push hook in git's place, with the arguments and the input that git would give it. */
export type PrePush = (args: string[], input: string) => Promise<void>;

/** The user's pre-push hook runs in `options.folder`. A relative address counts from `checkout`, so that is asked first. */
export async function pushCommit(
  checkout: string,
  { remote, branch }: RemoteBranch,
  commit: string,
  options: CommandOptions,
  prePush: PrePush | undefined,
): Promise<void> {
  const url = await gitLine(checkout, ['remote', 'get-url', '--push', '--', remote]);
  const address = url.startsWith('.') ? `${checkout}/${url}` : remote;
  const push = ['push', '--quiet', '--no-follow-tags', '--', address, `${commit}:refs/heads/${branch}`];
  if (prePush) {
    const old = (await trackedTip(checkout, { remote, branch })) ?? '0'.repeat(commit.length);
    const shown = (address === remote ? url : address).replace(PASSWORD, '');
    await prePush([address, shown], `${commit} ${commit} refs/heads/${branch} ${old}\n`);
  }
  const hooks = prePush ? await withoutHooks(checkout) : [(await hooksOf(checkout)).setting];
  await contactRemote(`push ${branch} to ${remote}`, [...configured(hooks), ...push], options);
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

import { branchIn } from './checkout.ts';
import { lookUp, type Repository } from './repository.ts';
import { askGit } from './run.ts';

async function defaultBranch(repository: Repository): Promise<string | undefined> {
  const { root } = repository;
  const [remoteHead, configured] = await Promise.all([
    askGit(root, ['symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD']),
    askGit(root, ['config', '--get', 'init.defaultBranch']),
  ]);
  if (remoteHead) return remoteHead.replace('refs/remotes/origin/', '');
  // Only a clone is told its remote's default branch, so the repository that was pushed first goes by the usual names.
  const names = [...(configured ? [configured] : []), 'main', 'master', 'trunk'];
  const found = await lookUp(
    repository,
    names.flatMap((name) => [`refs/heads/${name}`, `refs/remotes/origin/${name}`]),
  );
  return names.find((_, position) => found[2 * position] ?? found[2 * position + 1]);
}

/** The commits that others build on, the most widely shared first: the default branch's, then this branch's upstream. */
export async function sharedCommits(repository: Repository): Promise<string[]> {
  const main = await defaultBranch(repository);
  const ofMain = main ? [`${main}@{upstream}`, `refs/remotes/origin/${main}`, `refs/heads/${main}`] : [];
  const names = [...ofMain, `${branchIn(repository.gitFolder) ?? ''}@{upstream}`];
  const commits = await Promise.all(
    names.map((name) => askGit(repository.root, ['rev-parse', '--verify', '--quiet', name])),
  );
  return [...new Set(commits.flatMap((commit) => commit ?? []))];
}

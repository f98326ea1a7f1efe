import type { Repository } from '../../git/repository.ts';
import { gitError, gitRecords } from '../../git/run.ts';
import { commitsToCome, rebaseTarget, type StoppedMerge } from '../../git/stopped-merge.ts';

/** A later commit may change a renumbered task under its old ID. Git would apply that to the task that kept the ID. */
export async function refuseIfBoardCommitsRemain(
  repository: Repository,
  stopped: StoppedMerge,
  id: number,
): Promise<void> {
  const commits = await commitsToCome(repository, stopped);
  if (commits.length === 0) return;
  const args = ['log', '--no-walk', '--stdin', '-z', '--format=%h', '--', '.'];
  const [later] = await gitRecords(repository.root, args, { input: `${commits.join('\n')}\n` });
  if (!later) return;
  const other = (stopped.operation === 'rebase' ? rebaseTarget(repository) : (commits.at(-1) ?? '')).slice(0, 12);
  throw gitError(
    `Two tasks have the ID ${id}, and commits that are still to come, such as ${later}, may use it. Nothing was changed.`,
    `Merge instead:\n  git ${stopped.operation} --abort\n  git merge ${other}\n  agboard resolve`,
  );
}

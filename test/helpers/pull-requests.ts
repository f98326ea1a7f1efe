// A team's project whose remote is a bare repository, which stands for the one on GitHub.
import path from 'node:path';
import { startGitHub } from './github.ts';
import { scratchFolder, writeFile } from './project.ts';
import { checkoutAt } from './repositories.ts';
import { teamProject } from './team.ts';

export async function projectOnGitHub(tasks) {
  const [github, team] = [await startGitHub(), await teamProject(tasks)];
  const bare = path.join(scratchFolder(), 'acme/shop.git');
  team.git('clone', '--quiet', '--bare', '.', bare);
  team.git('remote', 'add', 'origin', bare);
  const there = checkoutAt(scratchFolder());
  there.git('clone', '--quiet', bare, '.');
  const pull = (number) => github.call('GET', `/pulls/${number}`);

  return {
    ...team,
    github,
    pull,
    pulls: () => github.call('GET', '/pulls?state=all'),
    onRemote: (...args) => team.git('--git-dir', bare, ...args),
    /** Somebody else commits to a branch of the remote. */
    pushThere(branch, files, message = 'By a colleague') {
      there.git('fetch', '--quiet');
      there.git('checkout', '--quiet', '--detach', `origin/${branch}`);
      for (const [file, content] of Object.entries(files)) writeFile(path.join(there.top, file), content);
      there.save(message);
      there.git('push', '--quiet', 'origin', `HEAD:${branch}`);
    },
    /** The emulator has no git, so the merge is made in the remote too. Gives the new tip. */
    async merge(number, method = 'squash') {
      // The emulator makes a commit up, so until that is replaced, whoever asks gets the open pull request.
      let shown = await pull(number);
      const earlier = github.mock;
      github.mock = (request) =>
        request.url.pathname.endsWith(`/pulls/${number}`) ? { body: shown } : earlier?.(request);
      const { head, base } = await pull(number);
      there.git('fetch', '--quiet');
      there.git('checkout', '--quiet', '--detach', method === 'rebase' ? `origin/${head.ref}` : `origin/${base.ref}`);
      if (method === 'rebase') there.git('rebase', '--quiet', '--force-rebase', `origin/${base.ref}`);
      else there.git('merge', '--quiet', method === 'squash' ? '--squash' : '--no-ff', `origin/${head.ref}`);
      if (method === 'squash') there.git('commit', '-qm', `Squashed (#${number})`);
      there.git('push', '--quiet', 'origin', `HEAD:${base.ref}`, `:${head.ref}`);
      await github.call('PUT', `/pulls/${number}/merge`, { merge_method: method });
      const tip = there.git('rev-parse', 'HEAD');
      shown = { ...(await pull(number)), merge_commit_sha: tip };
      return tip;
    },
  };
}

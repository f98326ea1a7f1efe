// Which server and repository are meant. This loads no library and touches no network.
import { askGit } from '../git/run.ts';
import { BoardError } from '../model/errors.ts';

export type Repository = { owner: string; repo: string };

const DEFAULT_API = 'https://api.github.com';
/** `https://host/…`, `ssh://git@host:22/…` or `git@host:…` */
const HOST = /^(?:[a-z+]+:\/\/)?(?:[^@/]+@)?([^:/]+)[:/]/i;
/** Also an alias from ~/.ssh/config, such as `github-work` or `github.com-work`. */
const GITHUB_COM = /^(?:(?:ssh\.|www\.)?github\.com(?:-[\w-]+)?|[\w-]*github[\w-]*)$/i;

export const fullName = ({ owner, repo }: Repository): string => `${owner}/${repo}`;

export function apiUrl(): URL {
  const typed = process.env.GITHUB_API_URL?.trim() || DEFAULT_API;
  if (URL.canParse(typed) && /^https?:/i.test(typed)) return new URL(typed);
  throw new BoardError(
    'invalid_value',
    'GITHUB_API_URL is no address.',
    'Give one such as https://github.example.com/api/v3.',
  );
}

/** From `OWNER/REPO`, or from an address that ends so. */
function endOf(text: string): Repository | undefined {
  const [, owner, repo] =
    /(?:^|[:/\\])(\w[\w-]*)[/\\](?!\.\.?$)([\w.-]+)$/.exec(text.replace(/(\.git)?\/*$/, '')) ?? [];
  return owner && repo ? { owner, repo } : undefined;
}

/** Another host's `acme/shop` is not the one of that name on github.com. */
function repositoryAt(url: string): Repository | undefined {
  const isOnServer = apiUrl().origin !== DEFAULT_API || GITHUB_COM.test(HOST.exec(url)?.[1] ?? '');
  return isOnServer ? endOf(url) : undefined;
}

export function parseRepository(typed: string): Repository {
  const text = typed.replace(/(?<=:\/\/[^/]+\/[^/]+\/[^/]+)\/.*/, '');
  const found = /^[\w-]+\/[^/]+$/.test(text) ? endOf(text) : text.includes(':') && repositoryAt(text);
  if (found) return found;
  throw new BoardError('invalid_argument', 'That names no GitHub repository.', 'Give OWNER/REPO, such as acme/shop.');
}

/** The one that the branch tracks, or else `origin`, or else the only one. */
export async function remoteFor(folder: string, branch?: string): Promise<string | undefined> {
  const remotes = (await askGit(folder, ['remote']))?.split('\n').filter(Boolean) ?? [];
  const tracked = branch && (await askGit(folder, ['config', '--get', `branch.${branch}.remote`]));
  return [tracked, 'origin', remotes.length === 1 ? remotes[0] : undefined].find(
    (name) => name && remotes.includes(name),
  );
}

/** `GH_REPO` comes first, as it does for `gh`. */
export async function repositoryOf(folder: string, remote: string | undefined): Promise<Repository> {
  if (process.env.GH_REPO) return parseRepository(process.env.GH_REPO);
  // With `insteadOf` in git's config, either the address as typed or the one that git uses may be GitHub's.
  const questions = remote
    ? [
        ['config', '--get', `remote.${remote}.url`],
        ['remote', 'get-url', '--', remote],
      ]
    : [];
  for (const question of questions) {
    const found = repositoryAt((await askGit(folder, question)) ?? '');
    if (found) return found;
  }
  throw new BoardError(
    'invalid_argument',
    remote ? `The remote ${remote} is not on GitHub.` : 'There is no remote to tell the GitHub repository by.',
    'Name it as OWNER/REPO, in GH_REPO or after `import --from github`. GITHUB_API_URL names another server.',
  );
}

// Which repository is meant, on which host, and with which token. This touches no network.

import { askGit } from '../git/run.ts';
import { BoardError } from '../model/errors.ts';

// Where a host's API is, and which token it may be sent. Both follow `gh`.

const GITHUB_COM = 'github.com';

const CLOUD_TOKENS = ['GH_TOKEN', 'GITHUB_TOKEN'];
const ENTERPRISE_TOKENS = ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'];
const GH_MS = 30_000;

/** Run by GitHub, unlike an Enterprise server. */
const isCloud = (host: string): boolean => host === GITHUB_COM || host.endsWith('.ghe.com');

export function hostOf(api: URL): string {
  const site = api.host.replace(/^api\./, '');
  return isCloud(site) ? site : api.host;
}

function configuredApi(): URL | undefined {
  const typed = process.env.GITHUB_API_URL?.trim();
  if (!typed) return undefined;
  if (URL.canParse(typed) && /^https?:/i.test(typed)) return new URL(typed);
  throw new BoardError(
    'invalid_value',
    'GITHUB_API_URL is no address.',
    'Give one such as https://github.example.com/api/v3.',
  );
}

/** Without a host, it is the server of `GITHUB_API_URL`, or else github.com. */
export function apiUrl(host?: string): URL {
  const configured = configuredApi();
  if (configured && (host === undefined || host === hostOf(configured))) return configured;
  const site = host ?? GITHUB_COM;
  return new URL(isCloud(site) ? `https://api.${site}` : `https://${site}/api/v3`);
}

export const tokenVariables = (host: string): string[] => (isCloud(host) ? CLOUD_TOKENS : ENTERPRISE_TOKENS);

/** The token of `gh auth login`. The variables are hidden from `gh`, which would give one for any host. */
async function loginToken(host: string): Promise<string | undefined> {
  const { execa } = await import('execa');
  const env = Object.fromEntries([...CLOUD_TOKENS, ...ENTERPRISE_TOKENS].map((name) => [name, undefined]));
  const options = { env, reject: false, stdin: 'ignore', timeout: GH_MS } as const;
  const { failed, stdout } = await execa('gh', ['auth', 'token', '--hostname', host], options);
  return (!failed && stdout.trim()) || undefined;
}

export async function findToken(host: string): Promise<string | undefined> {
  const given = tokenVariables(host).map((name) => process.env[name]?.trim());
  return given.find(Boolean) ?? loginToken(host);
}

/** Without `host`, it is on the server of `GITHUB_API_URL`, or else on github.com. */
export type Repository = { owner: string; repo: string; host?: string };

/** `https://host/…`, `ssh://git@host:22/…` or `git@host:…` */
const HOST_OF_ADDRESS = /^(?:[a-z+]+:\/\/)?(?:[^@/]+@)?(\w[\w.-]*)(?::|(?<=:\/\/.*)\/)/i;
/** Also an alias from ~/.ssh/config, such as `github-work` or `github.com-work`. */
const GITHUB_COM_ALIAS = /^(?:(?:ssh\.|www\.)?github\.com(?:-[\w-]+)?|[\w-]*github[\w-]*)$/;
const NAME = /^(?:(\w[\w.-]*(?::\d+)?)\/)?([\w-]+\/[^/]+)$/;

export const fullName = ({ owner, repo }: Repository): string => `${owner}/${repo}`;

function checkedHost(typed: string): string {
  const host = typed.toLowerCase();
  if (/^\w[\w.-]*(:\d+)?$/.test(host) && URL.canParse(`https://${host}`))
    return host.replace(/^www\.(?=github\.com$)/, '');
  throw new BoardError('invalid_value', `${typed} is no host's name.`, 'Give one such as github.example.com.');
}

function defaultHost(): string {
  const api = configuredApi();
  return api ? hostOf(api) : checkedHost(process.env.GH_HOST?.trim() || GITHUB_COM);
}

/** From `OWNER/REPO`, or from an address that ends so. */
function endOf(text: string, host: string | undefined): Repository | undefined {
  const [, owner, repo] =
    /(?:^|[:/\\])(\w[\w-]*)[/\\](?!\.\.?$)([\w.-]+)$/.exec(text.replace(/(\.git)?\/*$/, '')) ?? [];
  return owner && repo && host ? { owner, repo, host } : undefined;
}

/** Only a host that is known to be GitHub's, so that no token goes to another kind of server. */
async function hostAt(address: string): Promise<string | undefined> {
  const [usual, host] = [defaultHost(), HOST_OF_ADDRESS.exec(address)?.[1]?.toLowerCase()];
  if (host === usual.split(':')[0] || (configuredApi() && usual !== GITHUB_COM)) return usual;
  if (!host || isCloud(host)) return host;
  if (GITHUB_COM_ALIAS.test(host)) return GITHUB_COM;
  return (await loginToken(host)) && host;
}

const repositoryAt = async (address: string): Promise<Repository | undefined> => endOf(address, await hostAt(address));

/** From `[HOST/]OWNER/REPO`, or an address. */
export async function parseRepository(typed: string): Promise<Repository> {
  const text = typed.trim().replace(/(?<=:\/\/[^/]+\/[^/]+\/[^/]+)\/.*/, '');
  const [, host, name] = NAME.exec(text) ?? [];
  const found = name
    ? endOf(name, host ? checkedHost(host) : defaultHost())
    : text.includes(':') && (await repositoryAt(text));
  if (found) return found;
  const reason = 'Give OWNER/REPO, such as acme/shop, or HOST/OWNER/REPO.';
  throw new BoardError('invalid_argument', 'That names no GitHub repository.', reason);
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
    const found = await repositoryAt((await askGit(folder, question)) ?? '');
    if (found) return found;
  }
  throw new BoardError(
    'invalid_argument',
    remote ? `The remote ${remote} is not on GitHub.` : 'There is no remote to tell the GitHub repository by.',
    'Name it as [HOST/]OWNER/REPO, in GH_REPO or after `import --from github`.',
  );
}

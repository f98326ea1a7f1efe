// The one way to GitHub's REST API. Only a dynamic import may lead here, so that no other command loads the library.
import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import { type Dispatcher, EnvHttpProxyAgent, fetch, type RequestInit, type Response } from 'undici';
import { BoardError, messageOf } from '../model/errors.ts';
import { shorten } from '../text/length.ts';
import { apiUrl, findToken, fullName, hostOf, type Repository, tokenVariables } from './repository.ts';

const Client = Octokit.plugin(paginateRest, retry, throttling);

type Api = InstanceType<typeof Client>;

export type Contact = {
  signal?: AbortSignal | undefined;
  /** How long to wait for each answer. */
  patienceMs?: number;
  needsToken?: boolean;
  /** Told before a rate limit is waited out. Without it, the request fails instead, and is not tried again. */
  onRateLimit?: ((seconds: number) => void) | undefined;
};

const ANSWER_MS = 30_000;
const RETRIES = 2;
const RATE_LIMIT_WAITS = 5;

function connect(
  server: URL,
  token: string | undefined,
  dispatcher: Dispatcher,
  { signal, onRateLimit, patienceMs = ANSWER_MS }: Contact,
): Api {
  const waitOut = (seconds: number, _options: unknown, _client: unknown, waits: number): boolean => {
    if (!onRateLimit || waits >= RATE_LIMIT_WAITS) return false;
    onRateLimit(seconds);
    return true;
  };
  // The link to a next page comes from the server, and must not lead the token anywhere else.
  const fetchHere = (url: string, options: RequestInit): Promise<Response> => {
    const { pathname, search } = new URL(url);
    const signals = [AbortSignal.timeout(patienceMs), ...(signal ? [signal] : [])];
    return fetch(server.origin + pathname + search, { ...options, dispatcher, signal: AbortSignal.any(signals) });
  };
  return new Client({
    auth: token,
    baseUrl: server.href.replace(/\/+$/, ''),
    userAgent: 'agboard',
    request: { fetch: fetchHere },
    retry: { retries: onRateLimit ? RETRIES : 0 },
    throttle: { onRateLimit: waitOut, onSecondaryRateLimit: waitOut },
  });
}

export function statusOf(error: unknown): number | undefined {
  return error instanceof Error && 'response' in error && error.response && 'status' in error
    ? Number(error.status)
    : undefined;
}

function howToGiveToken(server: URL): string {
  const host = hostOf(server);
  return `Set ${tokenVariables(host).join(' or ')}, or run \`gh auth login --hostname ${host}\`.`;
}

function explain(error: unknown, repository: Repository, server: URL, token: string | undefined): BoardError {
  const [status, name, giveToken] = [statusOf(error), fullName(repository), howToGiveToken(server)];
  const said = shorten(
    (token ? messageOf(error).replaceAll(token, '…') : messageOf(error)).replace(/ - https:\S+$/, ''),
    300,
  );
  const failure = (message: string, reason: string): BoardError => new BoardError('github_failed', message, reason);
  if (status === undefined)
    return failure(
      `${server.host} can't be reached: ${said}`,
      'Check the network, the host and HTTPS_PROXY, then try again.',
    );
  if (status === 401) return failure(token ? `GitHub refused the token: ${said}` : 'GitHub wants a token.', giveToken);
  if (status === 429 || /rate limit/i.test(said))
    return failure(
      `GitHub's rate limit is used up.`,
      token ? 'Try again later.' : `A token gets a higher one. ${giveToken}`,
    );
  if (status === 403 || status === 404) {
    const reason = token
      ? 'Check the name, and that the token may use its issues and pull requests.'
      : `A private repository needs a token. ${giveToken}`;
    return failure(`GitHub doesn't give access to ${name}: ${said}`, reason);
  }
  return failure(
    `GitHub answered ${status} for ${name}: ${said}`,
    status >= 500 ? 'Try again later.' : 'Mend what it names, then try again.',
  );
}

/** People often leave out the scheme, as in `proxy:3128`, and undici wants one. */
const proxyIn = (name: string): string =>
  (process.env[name] ?? process.env[name.toUpperCase()] ?? '').replace(/^(?=.)(?!\w+:\/\/)/, 'http://');

/** Every failure becomes a `github_failed` that names its cause, and never the token. */
export async function withGitHub<T>(
  repository: Repository,
  contact: Contact,
  use: (api: Api, name: { owner: string; repo: string }) => Promise<T>,
): Promise<T> {
  const { host, owner, repo } = repository;
  const server = apiUrl(host);
  const token = await findToken(hostOf(server));
  if (!token && contact.needsToken)
    throw new BoardError('github_failed', 'A pull request needs a token.', howToGiveToken(server));
  let dispatcher: Dispatcher | undefined;
  try {
    dispatcher = new EnvHttpProxyAgent({ httpProxy: proxyIn('http_proxy'), httpsProxy: proxyIn('https_proxy') });
    return await use(connect(server, token, dispatcher, contact), { owner, repo });
  } catch (error) {
    contact.signal?.throwIfAborted();
    throw explain(error, repository, server, token);
  } finally {
    await dispatcher?.destroy();
  }
}

// Where a host's API is, and which token it may be sent. Both follow `gh`.
import { BoardError } from '../model/errors.ts';

export const GITHUB_COM = 'github.com';

const CLOUD_TOKENS = ['GH_TOKEN', 'GITHUB_TOKEN'];
const ENTERPRISE_TOKENS = ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'];
const GH_MS = 30_000;

/** Run by GitHub, unlike an Enterprise server. */
export const isCloud = (host: string): boolean => host === GITHUB_COM || host.endsWith('.ghe.com');

export function hostOf(api: URL): string {
  const site = api.host.replace(/^api\./, '');
  return isCloud(site) ? site : api.host;
}

export function configuredApi(): URL | undefined {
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
export async function loginToken(host: string): Promise<string | undefined> {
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

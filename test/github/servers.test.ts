import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import { execaSync } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { offerPullRequest, readPullRequest } from '../../source/github/pull-requests.ts';
import { apiUrl, findToken, hostOf, parseRepository, repositoryOf } from '../../source/github/repository.ts';
import { REPO, startGitHub, TOKEN } from '../helpers/github.ts';
import { emptyProject, scratchFolder } from '../helpers/project.ts';
import { sourceFolder } from '../helpers/sources.ts';

const SHOP = { owner: 'acme', repo: 'shop' };
const PULL = { number: 7, state: 'open', html_url: 'address', body: 'Old', base: { ref: 'release' } };

/** `gh` here is logged in to the hosts that start with "known", and gives any token that it finds in a variable. */
function withSettings(env) {
  const folder = sourceFolder({
    gh: '#!/bin/sh\ncase $4 in known*) echo "login-for-$4";; *) echo "$GH_TOKEN$GH_ENTERPRISE_TOKEN";; esac\n',
  });
  fs.chmodSync(path.join(folder, 'gh'), 0o755);
  const names = 'GITHUB_API_URL GH_HOST GH_REPO GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN';
  for (const name of names.split(' ')) vi.stubEnv(name, env[name] ?? '');
  vi.stubEnv('PATH', `${folder}${path.delimiter}${process.env.PATH}`);
  onTestFinished(() => vi.unstubAllEnvs());
}

test.each([
  ['acme/shop', {}, 'https://api.github.com/'],
  ['https://github.com/acme/shop/issues', { GH_HOST: 'git.example' }, 'https://api.github.com/'],
  ['ssh://git@github.com:22/acme/shop.git', {}, 'https://api.github.com/'],
  ['git@github-work:acme/shop', {}, 'https://api.github.com/'],
  ['GitHub.com/acme/shop', { GITHUB_API_URL: 'https://git.example/api/v3' }, 'https://api.github.com/'],
  ['git.example/acme/shop', {}, 'https://git.example/api/v3'],
  ['acme/shop', { GH_HOST: 'git.example' }, 'https://git.example/api/v3'],
  ['git@git.example:acme/shop.git', { GH_HOST: 'git.example:8443' }, 'https://git.example:8443/api/v3'],
  ['git@known.example:acme/shop.git', {}, 'https://known.example/api/v3'],
  ['https://acme.ghe.com/acme/shop', {}, 'https://api.acme.ghe.com/'],
  ['git@alias:acme/shop', { GITHUB_API_URL: 'http://git.example/v3' }, 'http://git.example/v3'],
])('%s with %o is asked for at %s', async (typed, env, api) => {
  withSettings(env);
  const repository = await parseRepository(typed);
  expect(repository).toMatchObject(SHOP);
  expect(apiUrl(repository.host).href).toBe(api);
});

test('what names no repository on a known host is refused', async () => {
  withSettings({ GH_ENTERPRISE_TOKEN: 'enterprise', GITHUB_API_URL: 'https://api.github.com' });
  for (const typed of ['shop', 'acme/..', 'a/b/c/d', '../acme/shop', 'https://other.example/acme/shop'])
    await expect(parseRepository(typed)).rejects.toThrow('no GitHub repository');
  await expect(parseRepository('git.example:99999/acme/shop')).rejects.toThrow("no host's name");
  const cwd = scratchFolder();
  execaSync('git', ['init', '--quiet'], { cwd });
  execaSync('git', ['remote', 'add', 'origin', 'https://other.example/acme/shop.git'], { cwd });
  await expect(repositoryOf(cwd, 'origin')).rejects.toThrow('origin is not on GitHub');
});

test('each host gets only its own kind of token', async () => {
  const tokens = () =>
    Promise.all(
      ['github.com', 'acme.ghe.com', 'git.example', 'api.github.com.example', 'known.example'].map((host) =>
        findToken(hostOf(apiUrl(host))),
      ),
    );
  withSettings({ GH_TOKEN: 'cloud' });
  expect(await tokens()).toEqual(['cloud', 'cloud', undefined, undefined, 'login-for-known.example']);
  withSettings({ GH_ENTERPRISE_TOKEN: 'own' });
  expect(await tokens()).toEqual([undefined, undefined, 'own', 'own', 'own']);
});

test("an Enterprise server named in GH_REPO never sees github.com's token", async () => {
  const github = await startGitHub();
  github.mock = () => ({ body: [] });
  for (const own of ['', TOKEN]) {
    const GH_REPO = `${new URL(github.url).host}/acme/shop`;
    withSettings({ ...github.env, GH_REPO, GH_TOKEN: 'cloud', GITHUB_TOKEN: 'cloud', GH_ENTERPRISE_TOKEN: own });
    await emptyProject().json('import', '--from', 'github', '--dry-run');
  }
  expect(github.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, `token ${TOKEN}`]);
  expect(github.requests[0].url.pathname).toBe(`${REPO}/issues`);
  expect(github.requests[0].url.searchParams.has('host')).toBe(false);
});

test('requests go through the proxy, unless NO_PROXY names the host', async () => {
  const [github, tunnels] = [await startGitHub(), []];
  const { host, port } = new URL(github.url);
  const proxy = http.createServer().on('connect', (request, client) => {
    tunnels.push(request.url);
    const server = net.connect(port, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const end of [client, server]) end.on('error', () => {});
    client.pipe(server).pipe(client);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close());
  vi.stubEnv('http_proxy', `http://127.0.0.1:${proxy.address().port}`);
  await emptyProject().json('import', '--from', 'github', 'acme/shop');
  expect(tunnels).toEqual([]);
  vi.stubEnv('no_proxy', 'other.example');
  await emptyProject().json('import', '--from', 'github', 'acme/shop');
  vi.stubEnv('http_proxy', `127.0.0.1:${proxy.address().port}`);
  await emptyProject().json('import', '--from', 'github', 'acme/shop');
  expect(tunnels).toEqual([host, host]);
  vi.stubEnv('http_proxy', 'no address');
  await expect(readPullRequest(SHOP, 7, {})).rejects.toMatchObject({ reason: expect.stringContaining('PROXY') });
});

test('a pull request is read again with a conditional request', async () => {
  const github = await startGitHub();
  let body = PULL;
  github.mock = ({ headers }) =>
    headers['if-none-match'] === body.state ? { status: 304 } : { headers: { etag: body.state }, body };
  const read = () => readPullRequest(SHOP, 7, {});
  expect([await read(), await read()]).toMatchObject(Array(2).fill({ state: 'open', base: 'release' }));
  body = { ...PULL, state: 'closed' };
  expect(await read()).toMatchObject({ state: 'closed' });
  expect(github.requests.map(({ headers }) => headers['if-none-match'])).toEqual([undefined, 'open', 'open']);
});

test('a pull request is updated by its number after the repository has moved', async () => {
  const github = await startGitHub();
  github.mock = ({ url, method, body }) => {
    const location = url.href.replace(REPO, '/repositories/1');
    if (location !== url.href) return { status: method === 'GET' ? 301 : 307, headers: { location } };
    if (url.pathname.endsWith('/7')) return { body: { ...PULL, ...body } };
    return method === 'GET' ? { body: [] } : { status: 422 };
  };
  const offer = { head: 'work', base: 'main', number: 7, title: 'One', body: '' };
  const updated = await offerPullRequest(SHOP, offer, ({ body }) => ({ body: `${body}, new` }), {});
  expect(updated).toMatchObject({ number: 7, body: 'Old, new' });
  expect(github.requests.at(-1)).toMatchObject({ method: 'PATCH', headers: { authorization: `token ${TOKEN}` } });
});

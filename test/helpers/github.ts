// GitHub on loopback: the emulator, behind a server of our own that answers for what the emulator lacks.
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { createEmulator } from 'emulate';
import { onTestFinished, vi } from 'vitest';

export const TOKEN = 'test-token-for-maintainer';
export const REPO = '/repos/acme/shop';

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

/** The emulator can't tell which port it got, so a free one is found first. Another process may take it meanwhile. */
async function startEmulator(triesLeft = 5) {
  const probe = http.createServer();
  const port = await listen(probe);
  await once(probe.close(), 'close');
  const seed = {
    tokens: { [TOKEN]: { login: 'acme' } },
    github: { users: [{ login: 'acme' }], repos: [{ owner: 'acme', name: 'shop', auto_init: true }] },
  };
  return createEmulator({ service: 'github', port, seed, baseUrl: `http://127.0.0.1:${port}` }).catch((error) => {
    if (triesLeft === 0) throw error;
    return startEmulator(triesLeft - 1);
  });
}

/** Set `mock` to answer a request yourself, with `{status, headers, body}`. Returning nothing passes it on. */
export async function startGitHub() {
  const emulator = await startEmulator();
  const front = http.createServer(async (request, response) => {
    const { method, url, headers } = request;
    const sent = await text(request);
    const seen = { method, url: new URL(url, github.url), headers, body: sent && JSON.parse(sent) };
    github.requests.push(seen);
    const mocked = await github.mock?.(seen);
    const real = mocked
      ? undefined
      : await fetch(emulator.url + url, {
          method,
          headers: { ...(headers.authorization && { authorization: headers.authorization }) },
          body: sent || undefined,
        });
    const link = real?.headers.get('link');
    response.writeHead(real?.status ?? mocked.status ?? 200, {
      'content-type': 'application/json',
      ...(link && { link }),
      ...mocked?.headers,
    });
    response.end(real ? await real.text() : JSON.stringify(mocked.body ?? {}));
  });
  const url = `http://127.0.0.1:${await listen(front)}`;
  const github = {
    url,
    env: {
      GITHUB_API_URL: url,
      GH_ENTERPRISE_TOKEN: TOKEN,
      GITHUB_ENTERPRISE_TOKEN: '',
      GH_REPO: '',
      no_proxy: '127.0.0.1',
    },
    requests: [],
    mock: undefined,
    /** As someone on GitHub would. */
    async call(method, path, body) {
      const options = { method, headers: { authorization: `Bearer ${TOKEN}` }, body: body && JSON.stringify(body) };
      const response = await fetch(emulator.url + REPO + path, options);
      if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
      return response.json();
    },
  };
  for (const [name, value] of Object.entries(github.env)) vi.stubEnv(name, value);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    front.closeAllConnections();
    front.close();
    await emulator.close();
  });
  return github;
}

// No test may see the real home folder, git configuration or agent session.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, vi } from 'vitest';

const inherited = { ...process.env };
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'agboard-test-')));
const SETTINGS =
  /^(AGBOARD_|CLAUDE|CODEX|GEMINI|OPENCODE|COPILOT|GIT_|GH_|GITHUB_|XDG_|NO_COLOR|FORCE_COLOR|VISUAL|EDITOR|NODE_EXTRA_CA_CERTS)/;
for (const name of Object.keys(process.env)) if (SETTINGS.test(name)) delete process.env[name];
Object.assign(process.env, {
  TEST_SCRATCH: scratch,
  TZ: 'UTC',
  HOME: path.join(scratch, 'home'),
  AGBOARD_HOME: path.join(scratch, 'home', 'agboard'),
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_TEMPLATE_DIR: path.join(scratch, 'git-template'),
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.invalid',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.invalid',
});
fs.mkdirSync(process.env.HOME);
// Git's own template would copy a dozen sample hooks into every repository.
for (const folder of ['hooks', 'info'])
  fs.mkdirSync(path.join(process.env.GIT_TEMPLATE_DIR, folder), { recursive: true });
fs.writeFileSync(path.join(process.env.GIT_TEMPLATE_DIR, 'info/exclude'), '');

// The next test file runs in this same process.
afterAll(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, inherited);
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});

// Makes a checkout runnable: installs the dependencies if any is missing, then builds.
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const root = path.dirname(import.meta.dirname);
const { devDependencies } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));

if (Object.keys(devDependencies).some((name) => !fs.existsSync(path.join(root, 'node_modules', name)))) {
  // `npm install -g git+…` runs this without dev dependencies, and with its own flags in the environment.
  // It is npm also under pnpm and bun, since the lock file is npm's.
  execSync('npm ci --global=false --ignore-scripts --include=dev --dry-run=false', {
    cwd: root,
    stdio: ['ignore', 2, 2],
  });
}

await import('./build.mjs');

// npm 11 leaves a global git install as a link to its temporary clone. An empty folder makes it unpack there instead.
const isTemporaryClone = root.split(path.sep).some((part) => part.startsWith('git-clone'));
if (isTemporaryClone && process.env.npm_config_global === 'true' && !process.env._PACOTE_NO_PREPARE_) {
  const modules = process.platform === 'win32' ? 'node_modules' : 'lib/node_modules';
  const installed = path.join(process.env.npm_config_global_prefix, modules, 'agboard');
  if (fs.existsSync(installed) && fs.realpathSync(installed) === fs.realpathSync(root)) {
    fs.unlinkSync(installed);
    fs.mkdirSync(installed);
  }
}

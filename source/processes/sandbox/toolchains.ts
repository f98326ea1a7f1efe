// The parts of the person's home that builds need: toolchains, package caches and registry settings.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isWithin, type Policy, realPath } from './policy.ts';

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Each is named as narrowly as it takes to leave out its tool's credentials. */
const TOOLCHAINS = words(`
  .nvm .config/nvm .volta .fnm .nodenv .bun/bin .deno/bin .yarn/bin .config/yarn/global .local/share/fnm .local/share/pnpm
  .rustup .cargo/bin .cargo/env .pyenv .rye .local/pipx .local/share/pipx .local/share/uv/python .local/share/uv/tools
  .local/share/pypoetry .local/bin .local/lib .rbenv .rvm .rubies .gem/ruby .local/share/gem/ruby .goenv .gvm sdk
  .sdkman .jenv .jdks .ghcup .opam .juliaup .swiftly .asdf .tool-versions .local/share/mise .config/mise/config.toml
  .nix-profile .cache/ms-playwright .cache/puppeteer Library/Caches/ms-playwright Library/Java Library/Python Library/pnpm
`);

const TOOLCHAIN_VARIABLES = words(`
  NVM_DIR FNM_DIR VOLTA_HOME PNPM_HOME RUSTUP_HOME PYENV_ROOT VIRTUAL_ENV CONDA_PREFIX RBENV_ROOT GOROOT JAVA_HOME
  MAVEN_HOME SDKMAN_DIR ANDROID_HOME DOTNET_ROOT ASDF_DATA_DIR MISE_DATA_DIR PLAYWRIGHT_BROWSERS_PATH
  NODE_EXTRA_CA_CERTS SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE GIT_SSL_CAINFO PIP_CERT
`);

/** These lie in, or link into, folders that are hidden. */
const SYSTEM_PATHS = ['/etc/resolv.conf', '/run/current-system', '/run/opengl-driver'];

const REGISTRY_SETTINGS = words(`
  .npmrc .yarnrc .yarnrc.yml .bunfig.toml .config/pnpm/rc .config/pip/pip.conf .pip/pip.conf .config/uv/uv.toml .condarc
  .cargo/config.toml .cargo/config .m2/settings.xml .gradle/init.gradle .config/go/env .gemrc .bundle/config
  .nuget/NuGet/NuGet.Config
`);

const CREDENTIAL = /token|password|auth|secret|key|:\/\/[^/\s]*@|:\s*"?[^\s/:"]+:[^\s/]/i;

/**
 * A cache that its tool reads at every build. The tool's variable names `root`, below which it keeps `parts`.
 * A cache that only spares downloads, as npm's does, needs no row: it fills in the command's own home.
 */
type Cache = { variable: string; root: string; parts: string[] };

const MAVEN_REPOSITORY = 'maven.repo.local';
const CACHES: Cache[] = [
  { variable: 'CARGO_HOME', root: '.cargo', parts: ['registry', 'git'] },
  { variable: 'GOPATH', root: 'go', parts: ['pkg/mod'] },
  { variable: 'NUGET_PACKAGES', root: '.nuget/packages', parts: ['.'] },
  { variable: 'COREPACK_HOME', root: '.cache/node/corepack', parts: ['.'] },
  { variable: MAVEN_REPOSITORY, root: '.m2/repository', parts: ['.'] },
];

const inHome = (name: string): string => path.join(os.homedir(), name);
const personsCache = ({ variable, root }: Cache): string => process.env[variable] || inHome(root);

/** The person's cache is read-only. So a command that can download fills the project's own, which then takes over. */
function cacheFor(cache: Cache, { home, hasNetwork }: Policy): string {
  const isFilled = (root: string): boolean => cache.parts.some((part) => fs.existsSync(path.join(root, part)));
  const own = path.join(home, cache.root);
  return hasNetwork || isFilled(own) || !isFilled(personsCache(cache)) ? own : personsCache(cache);
}

/** A `bin` with a `lib` beside it is an installation. Other parents, such as ~/.fly, may hold a login. */
function installationOf(folder: string): string {
  const parent = path.dirname(folder);
  const isShared = [os.homedir(), inHome('.local')].some((each) => realPath(each) === realPath(parent));
  return path.basename(folder) === 'bin' && !isShared && fs.existsSync(path.join(parent, 'lib')) ? parent : folder;
}

function textsOf(files: string[]): Array<{ file: string; text: string }> {
  const isFile = (file: string): boolean => fs.existsSync(file) && fs.statSync(file).isFile();
  return files.filter(isFile).map((file) => ({ file, text: fs.readFileSync(file, 'utf8') }));
}

export type Tools = {
  /** To be read only. */
  paths: string[];
  /** Those of them that tools look for below `$HOME`. */
  homePaths: string[];
  variables: Record<string, string>;
  /** The text of the person's registry settings, which may name variables. */
  registrySettings: string;
};

export function toolsFor(policy: Policy): Tools {
  const { home, hasNetwork, readable, writable } = policy;
  const gradleCache = inHome('.gradle/caches');
  // A cache is laid out by the mirror that filled it, so settings with no credential in them are shown offline too.
  const settings = textsOf(REGISTRY_SETTINGS.map(inHome)).filter(({ text }) => hasNetwork || !CREDENTIAL.test(text));
  // Agents may have written the project's settings, so of the variables that those name only npm's usual ones count.
  const projectTokens = textsOf(
    readable.flatMap((each) => ['.npmrc', '.yarnrc.yml'].map((name) => path.join(each, name))),
  ).flatMap(({ text }) => text.match(/\$\{(NPM|NPM_AUTH|NODE_AUTH)_TOKEN\b/g) ?? []);
  const homePaths = [...TOOLCHAINS.map(inHome), ...settings.map(({ file }) => file)];
  const named = [
    ...(process.env.PATH ?? '').split(path.delimiter).filter(path.isAbsolute).map(installationOf),
    ...TOOLCHAIN_VARIABLES.flatMap((name) => process.env[name] || []),
    // A command could turn a path in its own folders into a link to anywhere.
  ].filter((each) => ![home, ...writable].some((folder) => isWithin(each, folder)));
  const cached = CACHES.flatMap((cache) => cache.parts.map((part) => path.join(personsCache(cache), part)));

  const { [MAVEN_REPOSITORY]: mavenRepository, ...caches } = Object.fromEntries(
    CACHES.map((cache) => [cache.variable, cacheFor(cache, policy)]),
  );
  // Java takes its home from the system's list of users, and not from $HOME.
  const maven = [
    `-D${MAVEN_REPOSITORY}=${mavenRepository}`,
    `-D${MAVEN_REPOSITORY}.tail=${inHome('.m2/repository')}`,
    // Maven refuses a file from a mirror that its settings don't name, unless it can't find its note of the origin.
    ...(hasNetwork ? [] : ['-Daether.enhancedLocalRepository.trackingFilename=untracked']),
  ];
  const variables = {
    ...caches,
    MAVEN_OPTS: [process.env.MAVEN_OPTS ?? [], maven.filter((option) => !/\s/.test(option))].flat().join(' '),
    GRADLE_USER_HOME: path.join(home, '.gradle'),
    ...(fs.existsSync(gradleCache) && { GRADLE_RO_DEP_CACHE: gradleCache }),
    ...(!hasNetwork && { CARGO_NET_OFFLINE: 'true' }),
    npm_config_update_notifier: 'false',
  };
  return {
    paths: [...homePaths, ...named, ...cached, gradleCache, ...SYSTEM_PATHS],
    homePaths,
    variables,
    registrySettings: [...settings.map(({ text }) => text), ...projectTokens].join('\n'),
  };
}

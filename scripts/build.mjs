// Bundles source/ into dist/. Start-up time decides the layout: see docs/architecture.md.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'rolldown';
import { saveBytecode } from './save-bytecode.mjs';

const root = path.dirname(import.meta.dirname);
const dist = path.join(root, 'dist');
const read = (...parts) => fs.readFileSync(path.resolve(root, ...parts), 'utf8');

/** Changes whenever a file could be read differently, which outdates every saved index. */
function readerHash() {
  const hash = createHash('sha256').update(read('node_modules/js-yaml/package.json'));
  for (const folder of ['source/text', 'source/model', 'source/format', 'source/store']) {
    const files = fs.readdirSync(path.join(root, folder), { recursive: true }).filter((file) => file.endsWith('.ts'));
    for (const file of files.sort()) hash.update(read(folder, file));
  }
  return hash.digest('hex').slice(0, 16);
}

/** The lock's own loader takes longer than the rest of a write, so its addon is loaded directly. */
const lockAddon = {
  name: 'lock-addon',
  load: (id) =>
    /fs-native-extensions[\\/]binding\.js$/.test(id)
      ? "module.exports = require('./fs-native-extensions-' + process.platform + '-' + process.arch + '.node');"
      : undefined,
};

/**
 * On Node 20, an object that opens with a spread and then adds keys gets a hidden class of its own each time. js-yaml
 * makes its state so, which halves its speed. Opening with one of the keys that the spread sets anyway avoids that.
 */
const steadyYamlState = {
  name: 'steady-yaml-state',
  transform(code, id) {
    if (!/js-yaml\.mjs$/.test(id)) return undefined;
    const opening = /const state = \{(?=\s*\.\.\.DEFAULT_(PARSER|CONSTRUCTOR)_OPTIONS)/g;
    if (code.match(opening)?.length !== 2) this.error('js-yaml has changed. See whether it still needs this plugin.');
    return code.replace(opening, '$& filename: "",');
  },
};

/**
 * The first segmenter, and the pattern of all emoji, each take half as long to make as Node takes to start. Libraries
 * make them on loading, though plain text needs neither.
 */
const lazyUnicode = {
  name: 'lazy-unicode',
  transform(code) {
    const onFirstCall = (method) => `((made) => ({ ${method}: (text) => (made ??= $&).${method}(text) }))()`;
    const lazy = code
      .replace(/new Intl\.Segmenter\([^()]*\)/g, onFirstCall('segment'))
      .replace('/^\\p{RGI_Emoji}$/v', onFirstCall('test'));
    return lazy === code ? undefined : lazy;
  },
};

/** With these in dist/ the package needs no dependencies, which npm 11 can lose in a global install from git. */
function copyBinaries() {
  const prebuilds = path.join(root, 'node_modules/fs-native-extensions/prebuilds');
  for (const system of fs.readdirSync(prebuilds).filter((name) => /^(darwin|linux|win32)-/.test(name))) {
    fs.copyFileSync(
      path.join(prebuilds, system, 'fs-native-extensions.node'),
      path.join(dist, `fs-native-extensions-${system}.node`),
    );
  }
  const wasm = 'minijinja_js_bg.wasm';
  fs.copyFileSync(path.join(root, 'node_modules/minijinja-js/dist/node', wasm), path.join(dist, wasm));
}

const shared = {
  cwd: root,
  platform: 'node',
  // A library that isn't installed would be left out of the bundle with only a warning.
  onLog: (level, log, report) => report(log.code === 'UNRESOLVED_IMPORT' ? 'error' : level, log),
  // yaml's browser build is the same library as ES modules, which lets the bundler drop what is unused.
  resolve: { alias: { yaml: path.join(root, 'node_modules/yaml/browser/index.js') } },
  transform: {
    target: 'node20',
    // React leaks memory in development mode.
    define: { 'process.env.NODE_ENV': '"production"', 'process.env.AGBOARD_READER_HASH': `"${readerHash()}"` },
  },
};

/** CommonJS starts sooner than an ES module, and the launcher can load it with saved bytecode. */
const COMMONJS = { dir: dist, format: 'cjs', strict: true, minify: true, dynamicImportInCjs: false };

/**
 * CommonJS has no top-level await. Ink uses it for React's dev tools, which are left out, and Yoga for its WebAssembly,
 * which the board's entry awaits instead. Ink first touches Yoga when it renders.
 */
const withoutTopLevelAwait = {
  name: 'without-top-level-await',
  resolveId: (id) => (id === 'board-entry' ? id : undefined),
  load(id) {
    if (id === 'board-entry')
      return `import { ready } from 'yoga-layout';
        import { openBoard as open } from ${JSON.stringify(path.join(root, 'source/tui/open-board.tsx'))};
        export const openBoard = async (options) => { await ready; return open(options); };`;
    if (!/yoga-layout[\\/]dist[\\/]src[\\/]index\.js$/.test(id)) return undefined;
    return `import { loadYoga } from './load.js';
      let Yoga;
      export const ready = loadYoga().then((loaded) => { Yoga = loaded; });
      export { Yoga as default };`;
  },
  transform: (code, id) =>
    /[\\/]ink[\\/]build[\\/]reconciler\.js$/.test(id)
      ? code
          .replaceAll('isDev()', 'false')
          .replace(/await (import\('\.\/devtools\.js'\)|loadPackageJson\(\))/g, 'undefined')
      : undefined,
};

/**
 * A bundle of its own, so that what the board shares with the commands doesn't split their chunks further. Both go into
 * one folder, so its chunks have a prefix that no source file's name can give one of theirs.
 */
function buildBoard() {
  return build({
    ...shared,
    input: { board: 'board-entry' },
    // Operations import lazily for the commands' sake. Here many of those modules are loaded anyway.
    checks: { ineffectiveDynamicImport: false },
    plugins: [withoutTopLevelAwait, lockAddon, steadyYamlState, lazyUnicode],
    // Yoga would fetch its own inlined WebAssembly, and loading Node's HTTP client for that costs a tenth of the start.
    transform: { ...shared.transform, define: { ...shared.transform.define, fetch: 'undefined' } },
    output: { ...COMMONJS, entryFileNames: 'open-board.cjs', chunkFileNames: 'tui.[name].cjs' },
  });
}

const boardBridge = {
  name: 'board-bridge',
  resolveId: (id) => (id.endsWith('tui/open-board.tsx') ? { id: './open-board.cjs', external: 'absolute' } : undefined),
};

/** Each file costs start-up time, so what is loaded together is kept together: these modules with all that they import. */
const CHUNKS = {
  core: ['cli/dispatch', 'commands/catalog', 'commands/protocol/hook'],
  lists: ['operations/reading/lists', 'model/views'],
  text: ['commands/display/task-lists', 'store/reading/task-text'],
  reindex: ['store/index/rebuild'],
  read: ['store/index/digest', 'operations/reading/show'],
  page: ['commands/display/task-page'],
  write: ['operations/tasks/content', 'operations/tasks/lanes', 'operations/tasks/conditions'],
};

/** Apart, since the hook takes a lock without writing a task, and reading must work where the addon doesn't load. */
const LOCK_CHUNK = { name: 'lock', test: /node_modules[\\/]fs-native-extensions[\\/]/ };

function buildCommands() {
  const groups = Object.entries(CHUNKS).map(([name, modules]) => ({
    name,
    test: (id) => modules.some((module) => id === path.join(root, 'source', `${module}.ts`)),
  }));
  return build({
    ...shared,
    input: { cli: 'source/cli.ts' },
    plugins: [boardBridge, lockAddon, steadyYamlState, lazyUnicode],
    output: {
      ...COMMONJS,
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name].cjs',
      codeSplitting: { groups: [LOCK_CHUNK, ...groups] },
    },
  });
}

/** Bundling copies other people's code, and their licences ask to travel with it. */
function writeLicences(bundles) {
  const modules = bundles.flatMap(({ output }) => output.flatMap((chunk) => chunk.moduleIds ?? []));
  const folders = new Set(modules.flatMap((id) => id.match(/^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/)?.[0] ?? []));
  const sections = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(read(folder, 'package.json'));
    const file = fs.readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    // meow has bundled its own dependencies.
    const texts = [file, name === 'meow' && 'build/licenses.md'].filter(Boolean).map((each) => read(folder, each));
    return `${name} ${version} (${license})\n\n${texts.join('\n')}`;
  });
  fs.writeFileSync(path.join(dist, 'LICENSES.txt'), sections.join('\n----\n\n'));
}

fs.rmSync(dist, { recursive: true, force: true });
fs.mkdirSync(dist);
copyBinaries();
writeLicences(await Promise.all([buildCommands(), buildBoard()]));
const command = path.join(dist, 'agboard.cjs');
fs.writeFileSync(command, read('scripts/launcher.cjs'), { mode: 0o755 });
saveBytecode(command);

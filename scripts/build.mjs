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

/**
 * A plugin that makes each of `edits`, which are `[file, text, replacement]`, in a library. If one of them finds
 * nothing, the build fails. docs/performance.md has what each rewrite gains.
 */
function rewrite(name, edits) {
  const missed = new Set(edits);
  return {
    name,
    transform(original, id) {
      let code = original;
      for (const edit of edits.filter(([file]) => id.replaceAll('\\', '/').endsWith(`/node_modules/${file}`))) {
        const before = code;
        code = code.replaceAll(edit[1], edit[2]);
        if (code !== before) missed.delete(edit);
      }
      return code === original ? undefined : code;
    },
    buildEnd(error) {
      for (const [file, text] of error ? [] : missed)
        this.error(`${file} no longer has ${text}. Mend the rewrite "${name}", or drop it if it gains under 5%.`);
    },
  };
}

/** The package has the lock's addons beside its chunks, where the library's own loader would not look. */
const lockAddon = () =>
  rewrite('lock addon', [
    [
      'fs-native-extensions/binding.js',
      /^.*require\.addon\(.*$/gs,
      "module.exports = require('./fs-native-extensions-' + process.platform + '-' + process.arch + '.node');",
    ],
  ]);

/**
 * On Node 20, an object that opens with a spread and then adds keys gets a hidden class of its own each time. js-yaml
 * makes its state so, which halves its speed. Opening with one of the keys that the spread sets anyway avoids that.
 */
const steadyYamlState = () =>
  rewrite(
    'steady YAML state',
    ['PARSER', 'CONSTRUCTOR'].map((part) => [
      'js-yaml/dist/js-yaml.mjs',
      new RegExp(`const state = \\{(?=\\s*\\.\\.\\.DEFAULT_${part}_OPTIONS)`, 'g'),
      '$& filename: "",',
    ]),
  );

const onFirstCall = (method) => `((made) => ({ ${method}: (text) => (made ??= $&).${method}(text) }))()`;

/** Libraries make a segmenter on loading, though plain text needs none, and the first is slow to make. */
const lazySegmenters = () =>
  rewrite(
    'lazy segmenters',
    ['string-width/index.js', 'slice-ansi/tokenize-ansi.js', '@alcalzone/ansi-tokenize/build/tokenize.js'].map(
      (file) => [file, /new Intl\.Segmenter\([^()]*\)/g, onFirstCall('segment')],
    ),
  );

/** The same goes for the pattern of all emoji. */
const lazyEmoji = () => rewrite('lazy emoji', [['string-width/index.js', '/^\\p{RGI_Emoji}$/v', onFirstCall('test')]]);

/** On loading, meow sorts tables of licences for checking a package.json. Nothing here asks it for that check. */
const leanMeow = () => rewrite('lean meow', [['meow/build/dependencies.js', '= requireNormalize();', '= () => {};']]);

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

/** One character outside ASCII would make Node decode a whole chunk, and keep it at two bytes a character. */
const MINIFY = { codegen: { removeWhitespace: true, asciiOnly: true } };

/** CommonJS starts sooner than an ES module, and the launcher can load it with saved bytecode. */
const COMMONJS = { dir: dist, format: 'cjs', strict: true, minify: MINIFY, dynamicImportInCjs: false };

const YOGA = 'yoga-layout/dist/src/index.js';

/**
 * CommonJS has no top-level await. Ink uses it for React's dev tools, which are left out, and Yoga for its WebAssembly,
 * which the board's entry awaits instead. Ink first touches Yoga when it renders.
 */
const withoutTopLevelAwait = () =>
  rewrite('no top-level await', [
    [YOGA, 'const Yoga = wrapAssembly(await loadYoga());', 'let Yoga;'],
    [
      YOGA,
      'export default Yoga;',
      'export const ready = loadYoga().then((made) => { Yoga = wrapAssembly(made); }); export { Yoga as default };',
    ],
    ['ink/build/reconciler.js', 'isDev()', 'false'],
    ['ink/build/reconciler.js', "await import('./devtools.js')", 'undefined'],
    ['ink/build/reconciler.js', 'await loadPackageJson()', 'undefined'],
  ]);

/** Yoga would fetch its own inlined WebAssembly, and load Node's HTTP client for that. */
const yogaWithoutFetch = () =>
  rewrite('Yoga without fetch', [
    ['yoga-layout/dist/binaries/yoga-wasm-base64-esm.js', /"function"([!=]=)typeof fetch/g, '"function"$1"none"'],
  ]);

/** Both bundles need these now and then. They are large, so the package holds them once. */
const COMMON_LIBRARIES = ['undici'];

const libraryFile = (name) => `library.${name.replace(/\W+/g, '-')}`;

const libraryBridge = {
  name: 'library-bridge',
  resolveId: (id) =>
    COMMON_LIBRARIES.includes(id) ? { id: `./${libraryFile(id)}.cjs`, external: 'absolute' } : undefined,
};

const buildLibrary = (name) =>
  build({
    ...shared,
    input: name,
    output: { ...COMMONJS, exports: 'auto', entryFileNames: `${libraryFile(name)}.cjs`, codeSplitting: false },
  });

const BOARD = path.join(root, 'source/tui/open-board.tsx');

const boardEntry = {
  name: 'board-entry',
  resolveId: (id) => (id === 'board-entry' ? id : undefined),
  load: (id) =>
    id === 'board-entry'
      ? `import { ready } from 'yoga-layout';
        import { openBoard as open } from ${JSON.stringify(BOARD)};
        export const openBoard = async (options) => { await ready; return open(options); };`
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
    plugins: [
      boardEntry,
      libraryBridge,
      withoutTopLevelAwait(),
      yogaWithoutFetch(),
      lockAddon(),
      steadyYamlState(),
      lazySegmenters(),
      lazyEmoji(),
    ],
    output: {
      ...COMMONJS,
      entryFileNames: 'open-board.cjs',
      chunkFileNames: 'tui.[name].cjs',
      // All that the first frame needs is one file.
      codeSplitting: { groups: [{ name: 'first-frame', test: (id) => id === BOARD }] },
    },
  });
}

const boardBridge = {
  name: 'board-bridge',
  resolveId: (id) => (id.endsWith('tui/open-board.tsx') ? { id: './open-board.cjs', external: 'absolute' } : undefined),
};

/** Each file costs start-up time, so what is loaded together is kept together: these modules with all that they import. */
const CHUNKS = {
  core: ['cli/dispatch', 'commands/catalog', 'commands/protocol/hook'],
  lists: ['operations/reading/lists', 'model/views', 'store/reading/task-text'],
  text: ['commands/display/task-lists'],
  reindex: ['store/index/rebuild'],
  news: ['agents/hook/live/news'],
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
    plugins: [boardBridge, libraryBridge, lockAddon(), steadyYamlState(), leanMeow()],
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
writeLicences(await Promise.all([buildCommands(), buildBoard(), ...COMMON_LIBRARIES.map(buildLibrary)]));
const command = path.join(dist, 'agboard.cjs');
fs.writeFileSync(command, read('scripts/launcher.cjs'), { mode: 0o755 });
saveBytecode(command);

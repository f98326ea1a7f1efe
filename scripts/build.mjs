// Bundles source/ into dist/. Start-up time decides the layout: see docs/architecture.md.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { build, transform } from 'esbuild';

const root = path.dirname(import.meta.dirname);
const dist = path.join(root, 'dist');
const { dependencies } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));

/** Changes whenever a file could be read differently, which outdates every saved index. */
function readerHash() {
  const hash = createHash('sha256').update(fs.readFileSync(path.join(root, 'node_modules/js-yaml/package.json')));
  for (const folder of ['source/model', 'source/store']) {
    const files = fs.readdirSync(path.join(root, folder), { recursive: true }).filter((file) => file.endsWith('.ts'));
    for (const file of files.sort()) hash.update(fs.readFileSync(path.join(root, folder, file)));
  }
  return hash.digest('hex').slice(0, 16);
}

const shared = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  minify: true,
  metafile: true,
  // React leaks memory in development mode.
  define: { 'process.env.NODE_ENV': '"production"', 'process.env.AGBOARD_READER_HASH': `"${readerHash()}"` },
  // A native addon and a WebAssembly module load their own files, so they are installed, not bundled.
  external: [...Object.keys(dependencies), 'react-devtools-core'],
  // yaml's browser build is the same library as ES modules, which lets the bundler drop what is unused.
  alias: { yaml: path.join(root, 'node_modules/yaml/browser/index.js') },
};

/** Ink needs top-level await, so the interactive board is an ES module bundle of its own. */
async function buildBoard() {
  const { metafile } = await build({
    ...shared,
    entryPoints: { board: 'source/tui/open-board.tsx' },
    outExtension: { '.js': '.mjs' },
    chunkNames: 'board-[hash]',
    // Yoga would fetch its own inlined WebAssembly, and loading Node's HTTP client for that costs a tenth of the start.
    define: { ...shared.define, fetch: 'undefined' },
    banner: {
      js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
    },
  });
  const bridge = "exports.openBoard = async (options) => (await import('./board.mjs')).openBoard(options);\n";
  fs.writeFileSync(path.join(dist, 'board.cjs'), bridge);
  return metafile;
}

const boardBridge = {
  name: 'board-bridge',
  setup(plugin) {
    plugin.onResolve({ filter: /tui\/open-board\.tsx$/ }, () => ({ path: './board.cjs', external: true }));
  },
};

/** CommonJS starts sooner than an ES module, but esbuild splits only the latter: so split first, then convert. */
async function buildCommands() {
  const { outputFiles, metafile } = await build({
    ...shared,
    entryPoints: { agboard: 'source/cli.ts' },
    outExtension: { '.js': '.cjs' },
    chunkNames: '[name]-[hash]',
    plugins: [boardBridge],
    write: false,
  });
  for (const file of outputFiles) {
    const { code } = await transform(file.text, {
      format: 'cjs',
      platform: 'node',
      target: 'node20',
      minify: true,
      supported: { 'dynamic-import': false },
      define: { 'import.meta.url': '__url', 'import.meta.dirname': '__dirname', 'import.meta.filename': '__filename' },
      banner: file.text.includes('import.meta.url')
        ? '"use strict";const __url=require("node:url").pathToFileURL(__filename).href;'
        : '"use strict";',
    });
    fs.writeFileSync(file.path, code, { mode: code.startsWith('#!') ? 0o755 : 0o644 });
  }
  return metafile;
}

/** Bundling copies other people's code, and their licences ask to travel with it. */
function writeLicences(metafiles) {
  const inputs = metafiles.flatMap((metafile) => Object.keys(metafile.inputs));
  const packages = new Set(inputs.flatMap((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const sections = [...packages].sort().map((relative) => {
    const folder = path.join(root, relative);
    const { name, version, license } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
    const file = fs.readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? fs.readFileSync(path.join(folder, file), 'utf8') : ''}`;
  });
  fs.writeFileSync(path.join(dist, 'LICENSES.txt'), sections.join('\n----\n\n'));
}

fs.rmSync(dist, { recursive: true, force: true });
fs.mkdirSync(dist);
writeLicences(await Promise.all([buildCommands(), buildBoard()]));

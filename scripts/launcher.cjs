#!/usr/bin/env node
// Becomes dist/agboard.cjs. Loads the chunks with the bytecode that the build saved, since compiling them anew is a
// tenth of every command's time. Node 22.8 has `module.enableCompileCache` for this; Node 20 has nothing.
const fs = require('node:fs');
const { Script } = require('node:vm');
const { crc32 } = require('node:zlib');

// Another Node finds no bytecode of its own, and compiles as usual.
const SUFFIX = `.${process.version}-${process.arch}.bytecode`;
const chunks = new Map();

/** V8 trusts bytecode and crashes on a damaged byte, so a checksum follows it in the file. */
function withChecksum(bytecode) {
  const saved = Buffer.concat([bytecode], bytecode.length + 4);
  saved.writeUInt32LE(crc32(bytecode), bytecode.length);
  return saved;
}

function bytecodeOf(file) {
  try {
    const saved = fs.readFileSync(file + SUFFIX);
    const bytecode = saved.subarray(0, -4);
    return saved.readUInt32LE(bytecode.length) === crc32(bytecode) ? bytecode : undefined;
  } catch {
    return undefined;
  }
}

function load(name) {
  if (!name.endsWith('.cjs')) return require(name);
  if (!chunks.has(name)) {
    const filename = __dirname + name.slice(1);
    const code = `(function(exports,require,module,__filename,__dirname){${fs.readFileSync(filename, 'utf8')}\n})`;
    const script = new Script(code, { filename, cachedData: bytecodeOf(filename) });
    const chunk = { exports: {}, filename, script };
    chunks.set(name, chunk);
    script.runInThisContext()(chunk.exports, load, chunk, filename, __dirname);
  }
  return chunks.get(name).exports;
}

if (process.env.AGBOARD_SAVE_BYTECODE) {
  // At exit, so that it holds every function that ran.
  process.on('exit', () => {
    for (const { filename, script } of chunks.values())
      fs.writeFileSync(filename + SUFFIX, withChecksum(script.createCachedData()));
  });
}

load('./cli.cjs');

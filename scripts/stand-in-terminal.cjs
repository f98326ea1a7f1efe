// Preloaded into the board's warm-up run, since a build has no terminal. The run ends shortly after its first frame.
const AFTER_FIRST_FRAME_MS = 200;

Object.assign(process.stdin, { isTTY: true, setRawMode: () => process.stdin, resume: () => process.stdin });
Object.assign(process.stdout, { isTTY: true, columns: 120, rows: 40, getColorDepth: () => 24 });

// The board changes a V8 flag once it is up, and bytecode saved after that would not suit a fresh process.
require('node:v8').setFlagsFromString = () => setTimeout(() => process.exit(), AFTER_FIRST_FRAME_MS);

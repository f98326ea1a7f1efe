// npm run bench -- [--only commands,scaling,frame,live,memory,review,team,sandbox,agents,sync,prompts]
//   [--cases hook,search] [--sizes 100,1000] [--rounds 21] [--backlog PATH]

import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { benchAgents } from './agents.mjs';
import { benchCommands } from './commands.mjs';
import { benchFirstFrames, benchLive, benchMemory } from './live.mjs';
import { bareNode, median } from './measure.mjs';
import { benchPrompts } from './prompts.mjs';
import { benchReview } from './review.mjs';
import { benchSandbox } from './sandbox.mjs';
import { benchScaling } from './scaling.mjs';
import { benchSync } from './sync.mjs';
import { benchTeam } from './team.mjs';

const PARTS = {
  commands: benchCommands,
  scaling: benchScaling,
  frame: benchFirstFrames,
  live: benchLive,
  memory: benchMemory,
  review: benchReview,
  team: benchTeam,
  sandbox: benchSandbox,
  agents: benchAgents,
  sync: benchSync,
  prompts: benchPrompts,
};

const { values } = parseArgs({
  options: {
    only: { type: 'string', default: Object.keys(PARTS).join() },
    cases: { type: 'string', default: '' },
    sizes: { type: 'string', default: '100,1000,10000' },
    rounds: { type: 'string', default: '21' },
    updates: { type: 'string', default: '5000' },
    backlog: { type: 'string' },
  },
});
const options = {
  cases: values.cases.split(','),
  sizes: values.sizes.split(',').map(Number),
  rounds: Number(values.rounds),
  updates: Number(values.updates),
  backlog: values.backlog && path.resolve(values.backlog),
};

const bare = median(Array.from({ length: 11 }, bareNode)).toFixed(0);
console.log(
  `Node ${process.version} on ${os.type()}, ${os.cpus().length} × ${os.cpus()[0].model}. Bare Node takes ${bare} ms.`,
);
for (const part of values.only.split(',')) {
  if (!PARTS[part]) throw new Error(`--only takes ${Object.keys(PARTS).join(', ')}.`);
  await PARTS[part](options);
}

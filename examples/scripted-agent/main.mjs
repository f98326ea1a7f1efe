// A stand-in for a coding agent: a fixed script, with no model. It speaks the Agent Client Protocol, so the runner
// drives it as it would a real one. `agboard demo` starts it. In a git repository that holds examples/shop's code:
//
//   agboard plan "Get ready for the sale" --acp -- node PATH/main.mjs
//   agboard run --jobs 3 --ahead --reviewer same --acp -- node PATH/main.mjs [--unattended]
//
// With --unattended it never pauses.
import readline from 'node:readline';
import { work } from './plays.mjs';
import { plan, review } from './results.mjs';
import { tools } from './tools.mjs';

const SESSION = { sessionId: 'scripted' };

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const replies = new Map();

const client = {
  tell: (update) => send({ method: 'session/update', params: { ...SESSION, update } }),
  ask: (method, params) =>
    new Promise((resolve) => {
      const id = replies.size + 1;
      replies.set(id, resolve);
      send({ id, method, params: { ...SESSION, ...params } });
    }),
};

const agent = tools(client, process.argv.includes('--unattended'));
const isWorker = process.env.AGBOARD_ROLE === 'work';
let playing;
let cancel = () => {};

async function play(prompt) {
  if (isWorker) return agent.sayAtOnce(await work(agent));
  const result = await { plan, review }[process.env.AGBOARD_ROLE](agent, prompt);
  return agent.sayAtOnce(JSON.stringify(result));
}

/** A comment from the person cancels the turn and starts another, in which the script just goes on. */
async function takeTurn({ prompt }) {
  if (playing) agent.sayAtOnce('Noted. A real agent would act on that, but I can only follow my script.');
  playing ??= play(prompt[0].text);
  const cancelled = new Promise((resolve) => {
    cancel = () => resolve('cancelled');
  });
  return { stopReason: await Promise.race([playing.then(() => 'end_turn'), cancelled]) };
}

const METHODS = {
  // A planner remembers nothing, so it asks for the whole prompt each time.
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { loadSession: isWorker } }),
  'session/new': () => SESSION,
  'session/load': () => ({}),
  'session/prompt': takeTurn,
  'session/cancel': () => cancel(),
};

readline
  .createInterface({ input: process.stdin })
  .on('close', () => process.exit())
  .on('line', async (line) => {
    const { id, method, params, result } = JSON.parse(line);
    if (!method) return replies.get(id)(result);
    try {
      const answer = await METHODS[method](params);
      if (id !== undefined) send({ id, result: answer });
    } catch (error) {
      send({ id, error: { code: -32603, message: error.message } });
    }
  });

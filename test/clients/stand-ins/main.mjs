// Plays an agent client: `main.mjs PROTOCOL …`. The messages are cut-down copies of what the real clients sent.
// STAND_IN names a folder whose plan.json lists turns, each a list of steps. A step is one request to the model:
//   {shell}  {edit}  {question}  {limit: seconds}  {awaitMessage: true}  {fault: 'die' | 'hang' | 'broken' | 'huge'}
//   {refusal: 'login' | 'billing'}  {say}  {result}  {error}  {subagent: true}  {background: true}
// A step's `request` holds more fields for its request for permission. All that it is sent goes to heard.jsonl there.
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';

const [protocol, ...args] = process.argv.slice(2);
const at = (name) => path.join(process.env.STAND_IN, name);
const read = (name, otherwise) => (fs.existsSync(at(name)) ? JSON.parse(fs.readFileSync(at(name), 'utf8')) : otherwise);
const note = (value) => fs.appendFileSync(at('heard.jsonl'), `${JSON.stringify(value)}\n`);
const never = new Promise(() => {});
const task = process.env.AGBOARD_TASK ?? '1';

const FAULTS = {
  die: () => process.stdout.write('out of memory\n', () => process.exit(3)),
  hang: () => setInterval(() => {}, 1000),
  broken: () => process.stdout.write('{"type":"assis\n'),
  huge: () => process.stdout.write(`{"text":"${'x'.repeat(50e6)}"}\n`),
};

let wake = () => {};
const world = {
  args,
  send: (message) => process.stdout.write(`${JSON.stringify(message)}\n`),
  /** How many requests a conversation has made, over all its launches. Undefined for an unknown one. */
  requests: (id) => read(`${id}.json`),
  count(id, more = 1) {
    fs.writeFileSync(at(`${id}.json`), String(read(`${id}.json`, 0) + more));
    return read(`${id}.json`);
  },
  nextTurn() {
    const plan = read('plan.json');
    return (plan[`#${task}`] ?? plan)[world.count(`turns-${task}`) - 1] ?? [];
  },
  /** Does the steps that are the same in every protocol. */
  async stall({ fault, awaitMessage }) {
    if (fault) FAULTS[fault]();
    if (fault) await never;
    if (awaitMessage) await new Promise((resolve) => (wake = resolve));
  },
  wake: () => wake(),
  act({ shell, edit }) {
    if (edit) fs.writeFileSync(edit, 'edited\n');
    return shell ? execSync(`{ ${shell}\n} 2>&1 || true`, { encoding: 'utf8' }) : 'written';
  },
};

note({ args });
process.stdout.write('A notice that is no JSON\n');
const onMessage = (await import(`./${protocol}.mjs`)).play(world);
for await (const line of readline.createInterface({ input: process.stdin })) {
  note(JSON.parse(line));
  onMessage(JSON.parse(line));
}

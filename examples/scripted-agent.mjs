// A stand-in for a coding agent: a fixed script, with no model. It calls the commands that a real agent calls.
// `agboard demo` runs it. To run it yourself, on a copy of examples/shop:
//
//   node examples/scripted-agent.mjs FOLDER [--unattended]
//
// With --unattended it never pauses, and it plays the person too.
import { execFile } from 'node:child_process';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs, promisify } from 'node:util';

const AGBOARD = path.join(import.meta.dirname, '../dist/agboard.cjs');
const NAME = 'scripted';
const TASK = '15';
const QUESTION = {
  question: 'A shopper enters a second coupon. What should happen?',
  choices: [
    { id: 'best', label: 'Keep the one that saves more' },
    { id: 'both', label: 'Apply both' },
    { id: 'refuse', label: 'Refuse the second' },
  ],
  recommendedChoiceId: 'best',
};
const RESULTS = {
  best: 'Of two coupons, the one that saves more is kept.',
  both: 'Two coupons both apply, and the total never goes below zero.',
  refuse: 'A second coupon is refused, and the page says why.',
};

const { values, positionals } = parseArgs({ options: { unattended: { type: 'boolean' } }, allowPositionals: true });
const [folder] = positionals;
if (!folder) throw new Error('Give the folder of a copy of examples/shop.');

const stopping = new AbortController();
const { signal } = stopping;
for (const event of ['disconnect', 'SIGINT', 'SIGTERM']) process.on(event, () => stopping.abort());
process.channel?.unref();

/** Runs a command and gives its JSON. A refusal is thrown with the command's own `code` and `message`. */
async function agboard(args, actor = 'ai') {
  const who = ['--board', folder, '--actor', actor, '--as', NAME, '--json'];
  const running = promisify(execFile)(process.execPath, [AGBOARD, ...args, ...who], { signal });
  try {
    return JSON.parse((await running).stdout);
  } catch (error) {
    const refusal = error.stderr?.match(/^\{"error".*/m)?.[0];
    throw refusal ? Object.assign(new Error(), JSON.parse(refusal).error) : error;
  }
}

const shown = (arg) => (arg.startsWith('{') ? "'{…}'" : arg.includes(' ') ? '"…"' : arg);

async function step(seconds, story, args, actor = 'ai') {
  if (!values.unattended) await sleep(seconds * 1000, undefined, { signal });
  console.log(`${actor === 'ai' ? 'agent ' : 'person'}  ${story.replaceAll('\n', '\n          ')}`);
  console.log(`        $ agboard ${args.map(shown).join(' ')}\n`);
  return agboard(args, actor);
}

const note = (seconds, text) => step(seconds, `Notes: ${text}`, ['history', 'add', TASK, '--reason', text]);

function tick(seconds, { acceptance }, number) {
  const id = `AC-${number}`;
  const text = acceptance.find((condition) => condition.id === id)?.text;
  return step(seconds, `Ticks "${text}".`, ['ac', 'check', TASK, id]);
}

async function ask() {
  const { question, choices, recommendedChoiceId } = QUESTION;
  const options = choices.map(({ id, label }) => `- ${label}${id === recommendedChoiceId ? ' (recommended)' : ''}`);
  const request = ['state', TASK, 'pending', '--no-wait', '--request-json', JSON.stringify(QUESTION)];
  await step(2.5, [`Asks: ${question}`, ...options].join('\n'), request);
  const waiting = step(0, 'Waits for the answer.', ['wait', '--until', 'answer', '--task', TASK]);
  const answering =
    values.unattended && step(0, 'Chooses the recommended answer.', ['answer', TASK, recommendedChoiceId], 'human');
  const [{ answer }] = await Promise.all([waiting, answering]);
  return answer;
}

async function work() {
  const { task } = await step(2.5, `Takes task ${TASK}, "Validate coupon codes".`, ['claim', TASK]);
  await note(2, 'Looking codes up in the coupons table, tests first.');
  await tick(1.5, task, 1);
  await tick(2.5, task, 2);
  const { choiceId, choiceLabel, text } = await ask();
  await step(1, `Carries on with the answer: ${choiceLabel ?? text}.`, ['state', TASK, 'running']);
  await note(2, RESULTS[choiceId] ?? 'A real agent would act on your words. This script only knows its choices.');
  const { task: finished } = await tick(2, task, 3);
  if (finished.taskStatus === 'done')
    console.log(`All its conditions are met, so task ${TASK} moved to Done by itself.`);
  else await step(1, 'Leaves the rest to another agent.', ['release', TASK]);
}

try {
  await work();
} catch (error) {
  // The person may move, archive or change the task at any time. The script then lets go of it.
  if (error.reason && !values.unattended) {
    console.log(`agent   Stops: ${error.message}`);
    await agboard(['release', TASK, '--reason', `The script stops here: ${error.message}`]).catch(() => {});
  } else if (!signal.aborted) throw error;
}

// The scripts of the two roles that only read. Each gives the JSON that is the agent's last message.
import fs from 'node:fs';
import { DEBUGGING, QUESTION, SECOND_COUPON, tasksFor } from './shop.mjs';

/** Asks its question first. The prompt then has the answer, and any request for a revision. */
export async function plan(agent, prompt) {
  const answer = /^- They answered .*/m.exec(prompt)?.[0];
  if (!answer) {
    for (const file of ['src/checkout.js', 'src/coupons.js', 'src/cart.js']) await agent.read(file);
    return { question: QUESTION };
  }
  await agent.read('test/checkout.test.js');
  const choice = QUESTION.choices.find(({ label }) => answer.includes(label));
  const { rule } = SECOND_COUPON[choice?.id ?? QUESTION.recommendedChoiceId];
  const paragraphs = [
    `The sale brings coupons, free shipping and shared computers in the store. ${rule}.`,
    'Coupons and shipping both change `src/checkout.js`, so they go in turn.',
    (!choice || prompt.includes('They sent the plan back')) &&
      'A real planner would act on your words. A script can’t.',
  ];
  return { epic: { name: 'The sale', plan: paragraphs.filter(Boolean).join('\n\n') }, tasks: tasksFor(rule) };
}

/** Each is reported if the diff adds its line. */
const FAULTS = [
  {
    severity: 'blocking',
    path: 'src/cart.js',
    code: DEBUGGING.trim(),
    text: 'This prints the shopper’s whole session to the log at each logout.',
  },
  {
    severity: 'minor',
    path: 'src/checkout.js',
    code: 'const today =',
    text: 'This is the day in UTC, so in America a coupon ends before its last evening.',
  },
];

export async function review(agent, prompt) {
  const lines = prompt.split('\n');
  const findings = FAULTS.flatMap(({ code, ...fault }) => {
    const isAdded = lines.some((line) => line.startsWith('+') && line.includes(code));
    const line =
      fs
        .readFileSync(fault.path, 'utf8')
        .split('\n')
        .findIndex((each) => each.includes(code)) + 1;
    return isAdded && line > 0 ? { ...fault, line } : [];
  });
  for (const file of new Set(prompt.match(/(?<=^\+\+\+ b\/).*/gm))) await agent.read(file);
  const isSkipping = /^\+test\.skip/m.test(prompt);
  return {
    summary: isSkipping ? 'Whether the skipped test is obsolete is for you to say.' : '',
    conditions: prompt.match(/(?<=^- )AC-\d+(?=: )/gm)?.map((id) => ({ id, met: true, why: '' })) ?? [],
    findings,
  };
}

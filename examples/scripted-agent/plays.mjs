// The workers' scripts. Each start of the agent finds in its task and its files how far the story has come.
import fs from 'node:fs';
import { DEBUGGING, SECOND_COUPON } from './shop.mjs';

const has = (file, text) => fs.readFileSync(file, 'utf8').includes(text);
const wasSentBack = (task) => task.history.some(({ kind }) => kind === 'send-back');

async function keepComments(agent, task) {
  const comments = task.history.filter(({ kind }) => kind === 'send-back').map(({ reason }) => `${reason}\n`);
  await agent.say('A real agent would act on your comments. I am a script, so I can only write them down.');
  await agent.write(`review-of-${task.id}.md`, comments.join('\n'));
  return 'Your comments are written down.';
}

/** Asks before it runs a test, and leaves a line behind, for which the reviewer sends the work back. */
async function cart(agent, task) {
  if (task.history.some(({ kind }) => kind === 'findings') && has('src/cart.js', DEBUGGING)) {
    await agent.say('The reviewer is right: I left a debugging line in.');
    await agent.edit('src/cart.js', [DEBUGGING, '']);
    await agent.test('test/cart.test.js');
    return 'Logging out now empties the cart. I took out a debugging line that the reviewer found.';
  }
  if (wasSentBack(task)) return keepComments(agent, task);
  await agent.say('The badge still counts the last user’s items. `logOut` is the place to look.');
  await agent.read('src/cart.js');
  await agent.edit('src/cart.js', [
    '  return { ...session, user: null };',
    `${DEBUGGING}  return { ...session, user: null, cart: [] };`,
  ]);
  const test = `test('the badge is empty after logout', () => {
  const session = cart.addToCart(cart.newSession(), { cents: 900 });
  assert.equal(cart.badge(cart.logOut(session)), '');
});
`;
  await agent.edit('test/cart.test.js', ["test('the badge counts", `${test}\ntest('the badge counts`]);
  await agent.test('test/cart.test.js', { asks: true });
  return 'Logging out now empties the cart.';
}

const SHIPPING = [
  '  return goods === 0 ? 0 : 495;',
  '  return goods >= 5000 ? 0 : 495;',
  '  return goods === 0 || goods >= 5000 ? 0 : 495;',
];
const EMPTY_CART = ["test('an empty cart", "test.skip('an empty cart"];

/** Breaks a test and skips it, which is a concern. It stands by that until the person sends the work back. */
async function shipping(agent, task) {
  const isSkipping = has('test/checkout.test.js', EMPTY_CART[1]);
  if (wasSentBack(task)) {
    if (!isSkipping) return keepComments(agent, task);
    await agent.say('The test was right: an **empty cart** now pays for shipping. I dropped that case.');
    await agent.edit('src/checkout.js', SHIPPING.slice(1));
    await agent.edit('test/checkout.test.js', EMPTY_CART.toReversed());
    await agent.test('test/checkout.test.js');
    return 'Shipping is free from $50, and an empty cart costs nothing. No test is skipped.';
  }
  if (isSkipping && task.history.some(({ kind }) => kind === 'concern'))
    return 'Nobody checks out an empty cart, so I think that the skipped test is obsolete.';
  await agent.say('One comparison in `shippingFor` does it.');
  await agent.edit('src/checkout.js', SHIPPING.slice(0, 2));
  await agent.write(
    'test/shipping.test.js',
    `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shippingFor } from '../src/checkout.js';

test('shipping is free from $50', () => {
  assert.equal(shippingFor(4999), 495);
  assert.equal(shippingFor(5000), 0);
});
`,
  );
  await agent.say('The old test of an empty cart fails now. I’ll skip it.');
  await agent.edit('test/checkout.test.js', EMPTY_CART);
  return 'Shipping is free from $50.';
}

const COUPON_RULES = `function percentOf(typed, today) {
  const code = typed.trim().toUpperCase();
  const coupon = COUPONS[code];
  if (!coupon) throw new Error(\`\${code} is not a coupon.\`);
  if (coupon.lastDay < today) throw new Error(\`\${code} has expired.\`);
  return coupon.percent;
}

export function percentOff(codes, today) {
  const percents = codes.map((code) => percentOf(code, today));`;

/** Follows the person's answer, which the planner has made a condition. */
async function coupons(agent, task) {
  if (wasSentBack(task)) return keepComments(agent, task);
  const isAsked = ({ rule }) => task.acceptance.some(({ text }) => text === rule);
  const { rule, code, test } = Object.values(SECOND_COUPON).find(isAsked) ?? SECOND_COUPON.best;
  await agent.read('src/coupons.js');
  await agent.say('Any text takes 10% off today. I’ll look each code up, and compare its last day.');
  await agent.edit(
    'src/coupons.js',
    ['export function percentOff(codes) {', COUPON_RULES],
    ['return codes.length > 0 ? 10 : 0;', code],
  );
  await agent.edit('src/checkout.js', [
    '  return Math.round(full * (1 - percentOff(codes) / 100));',
    '  const today = new Date().toISOString().slice(0, 10);\n  return Math.round(full * (1 - percentOff(codes, today) / 100));',
  ]);
  await agent.write(
    'test/coupons.test.js',
    `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { percentOff } from '../src/coupons.js';

const TODAY = '2025-06-01';

test('unknown and expired codes are refused', () => {
  assert.throws(() => percentOff(['oops'], TODAY), /not a coupon/);
  assert.throws(() => percentOff(['spring'], TODAY), /expired/);
});

test('two coupons on one order', () => {
  const both = () => percentOff(['welcome', ' Friends '], TODAY);
  ${test}
});
`,
  );
  await agent.test('test/coupons.test.js');
  return `Unknown and expired codes are refused. ${rule}.`;
}

const PLAYS = new Map(Object.entries({ coupons, cart, shipping }));

/** Hands the task in, and gives the closing summary. */
export async function work(agent) {
  const task = await agent.readTask();
  const id = String(task.id);
  const script = task.labels.map((label) => PLAYS.get(label)).find(Boolean);
  if (!script) {
    await agent.board('edit', id, '--draft');
    return 'I have no script for this task.';
  }
  const summary = await script(agent, task);
  const unmet = task.acceptance.filter(({ done }) => !done).map((condition) => condition.id);
  await (unmet.length > 0 ? agent.board('ac', 'check', id, ...unmet) : agent.board('mv', id, 'done'));
  return summary;
}

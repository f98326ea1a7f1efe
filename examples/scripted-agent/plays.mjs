// The three scripts. Each start of the agent reads its task, and finds there how far the story has come.
import fs from 'node:fs';

const DEBUGGING = "  console.log('HERE', session);\n";

/** Asks before it runs a test, and leaves a line behind for the review to find. */
async function cartBadge(agent) {
  await agent.say('The badge still counts the last user’s items. `logOut` is the place to look.');
  await agent.read('src/cart.js');
  await agent.edit('src/cart.js', [
    '  return { ...session, user: null };',
    `${DEBUGGING}  return { ...session, user: null, cart: [] };`,
  ]);
  await agent.test('test/cart.test.js', { asks: true });
  return 'Logging out now empties the cart too.';
}

async function cartBadgeAgain(agent) {
  await agent.say('I left a debugging line in, and no test. I’ll mend both.');
  await agent.edit('src/cart.js', [DEBUGGING, '']);
  const test = `test('the badge is empty after logout', () => {
  const session = cart.addToCart(cart.newSession(), { cents: 900 });
  assert.equal(cart.badge(cart.logOut(session)), '');
});
`;
  await agent.edit('test/cart.test.js', ["test('the badge counts", `${test}\ntest('the badge counts`]);
  await agent.test('test/cart.test.js');
  return 'The debugging line is gone, and logout has a test.';
}

const SHIPPING = [
  '  return goods === 0 ? 0 : 495;',
  '  return goods >= 5000 ? 0 : 495;',
  '  return goods === 0 || goods >= 5000 ? 0 : 495;',
];

/** Runs only its own test, and so breaks another, which the check finds. */
async function freeShipping(agent, task) {
  if (task.acceptance.some(({ topic }) => topic === 'landing')) {
    await agent.say('The check is right: an **empty cart** now pays for shipping. I dropped that case.');
    await agent.edit('src/checkout.js', SHIPPING.slice(1));
    await agent.test('test/checkout.test.js');
    return 'Shipping is free from $50. The check caught that I had broken the empty cart.';
  }
  await agent.read('src/checkout.js');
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
  await agent.test('test/shipping.test.js');
  return 'Shipping is free from $50.';
}

const QUESTION = {
  question: 'A shopper enters a second coupon. What should happen?',
  choices: [
    { id: 'best', label: 'Keep the one that saves more' },
    { id: 'both', label: 'Apply both' },
    { id: 'refuse', label: 'Refuse the second' },
  ],
  recommendedChoiceId: 'best',
};

const SECOND_COUPON = {
  best: {
    code: 'return Math.max(0, ...percents);',
    test: 'assert.equal(both(), 25);',
    note: 'Of two coupons, the one that saves more is kept.',
  },
  both: {
    code: 'return Math.min(100, percents.reduce((sum, each) => sum + each, 0));',
    test: 'assert.equal(both(), 35);',
    note: 'Two coupons both apply, up to the whole price.',
  },
  refuse: {
    code: "if (percents.length > 1) throw new Error('One coupon an order.');\n  return percents[0] ?? 0;",
    test: 'assert.throws(both, /One coupon/);',
    note: 'A second coupon is refused, and the shopper is told why.',
  },
};

const COUPON_RULES = `function percentOf(typed, today) {
  const code = typed.trim().toUpperCase();
  const coupon = COUPONS[code];
  if (!coupon) throw new Error(\`\${code} is not a coupon.\`);
  if (coupon.lastDay < today) throw new Error(\`\${code} has expired.\`);
  return coupon.percent;
}

export function percentOff(codes, today) {
  const percents = codes.map((code) => percentOf(code, today));`;

/** Asks a question, and changes the same file as the script above. */
async function coupons(agent, task) {
  const answer = task.requestAnswers.at(-1);
  if (!answer) {
    await agent.read('src/coupons.js');
    await agent.say('Any text takes 10% off today. I’ll look each code up, and compare its last day in UTC.');
    await agent.edit('src/coupons.js', ['export function percentOff(codes) {', COUPON_RULES]);
    await agent.edit('src/checkout.js', [
      '  return Math.round(full * (1 - percentOff(codes) / 100));',
      '  const today = new Date().toISOString().slice(0, 10);\n  return Math.round(full * (1 - percentOff(codes, today) / 100));',
    ]);
    await agent.board('ac', 'check', '15', 'AC-1', 'AC-2');
    await agent.say('The task doesn’t say what a second coupon does. That is not mine to decide.');
    await agent.board('state', '15', 'pending', '--no-wait', '--request-json', JSON.stringify(QUESTION));
    return undefined;
  }
  const { code, test, note } = SECOND_COUPON[answer.choiceId] ?? SECOND_COUPON.best;
  await agent.say(
    answer.choiceId ? `Thanks. ${note}` : `A script can’t read your words, so I’ll go by my own. ${note}`,
  );
  await agent.edit('src/coupons.js', ['return codes.length > 0 ? 10 : 0;', code]);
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
  return note;
}

async function keepComments(agent, task) {
  const comments = task.history.filter(({ kind }) => kind === 'send-back').map(({ reason }) => `${reason}\n`);
  await agent.say('A real agent would act on your comments. I am a script, so I can only write them down.');
  await agent.write(`review-of-${task.id}.md`, comments.join('\n'));
  return 'Your comments are written down.';
}

const PLAYS = { 15: coupons, 27: cartBadge, 29: freeShipping };

function playFor(task) {
  if (!task.history.some(({ kind }) => kind === 'send-back')) return PLAYS[task.id];
  return task.id === 27 && fs.readFileSync('src/cart.js', 'utf8').includes(DEBUGGING) ? cartBadgeAgain : keepComments;
}

/** A script gives its last note, or nothing if it has asked a question. */
export async function play(agent) {
  const task = await agent.readTask();
  const id = String(task.id);
  const script = playFor(task);
  if (!script) {
    await agent.say('I have no script for this task.');
    return agent.board('edit', id, '--draft');
  }
  const note = await script(agent, task);
  if (!note) return undefined;
  await agent.board('history', 'add', id, '--reason', note);
  const unmet = task.acceptance.filter(({ done }) => !done).map((condition) => condition.id);
  return unmet.length > 0 ? agent.board('ac', 'check', id, ...unmet) : agent.board('mv', id, 'done');
}

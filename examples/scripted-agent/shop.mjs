// What the planner asks and proposes for the example shop. The workers and the reviewer know a task by its label.

export const QUESTION = {
  question: 'A shopper enters a second coupon. What should happen?',
  choices: [
    { id: 'best', label: 'Keep the one that saves more' },
    { id: 'both', label: 'Apply both' },
    { id: 'refuse', label: 'Refuse the second' },
  ],
  recommendedChoiceId: 'best',
};

/** For each answer: the condition that it becomes, the code that meets it, and the test of that. */
export const SECOND_COUPON = {
  best: {
    rule: 'Of two coupons, the one that saves more is kept',
    code: 'return Math.max(0, ...percents);',
    test: 'assert.equal(both(), 25);',
  },
  both: {
    rule: 'Two coupons both apply, up to the whole price',
    code: 'return Math.min(100, percents.reduce((sum, each) => sum + each, 0));',
    test: 'assert.equal(both(), 35);',
  },
  refuse: {
    rule: 'A second coupon is refused',
    code: "if (percents.length > 1) throw new Error('One coupon an order.');\n  return percents[0] ?? 0;",
    test: 'assert.throws(both, /One coupon/);',
  },
};

export const tasksFor = (rule) => [
  {
    key: 'coupons',
    title: 'Validate coupon codes',
    body: 'Any text takes 10% off today. Look each code up in `src/coupons.js`, and pass the day from `src/checkout.js`.',
    acceptance: ['An unknown or expired code is refused', rule],
    labels: ['coupons'],
  },
  {
    key: 'cart',
    title: 'Empty the cart at logout',
    body: 'The next shopper gets the last one’s items. Change `logOut` in `src/cart.js`.',
    acceptance: ['The badge is empty after logout'],
    labels: ['cart'],
  },
  {
    key: 'shipping',
    title: 'Ship orders over $50 for free',
    body: 'Change `shippingFor` in `src/checkout.js`. The $50 count after coupons.',
    acceptance: ['Shipping is free from $50 of goods'],
    labels: ['shipping'],
    dependsOn: ['coupons'],
  },
];

/** What the cart's first try leaves behind, for the reviewer to find. */
export const DEBUGGING = "  console.log('HERE', session);\n";

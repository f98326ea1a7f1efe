import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as cart from '../src/cart.js';

test('the badge counts the items', () => {
  const session = cart.addToCart(cart.newSession(), { cents: 900 }, 2);
  assert.equal(cart.badge(session), '2');
});

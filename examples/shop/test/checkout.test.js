import assert from 'node:assert/strict';
import { test } from 'node:test';
import { orderTotal } from '../src/checkout.js';

test('an order has tax and shipping', () => {
  assert.equal(orderTotal([{ cents: 1000, count: 2 }]), 2655);
});

test('an empty cart costs nothing', () => {
  assert.equal(orderTotal([]), 0);
});

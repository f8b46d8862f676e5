import assert from 'node:assert/strict';
import { test } from 'node:test';
import { subtotal } from '../src/cart.js';

test('A cart adds up its items', () => {
  assert.equal(subtotal({ tea: 2, mug: 1 }), 2100);
});

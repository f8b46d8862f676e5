import assert from 'node:assert/strict';
import { test } from 'node:test';
import { discount } from '../src/coupons.js';

test('A coupon takes a tenth off', () => {
  assert.equal(discount({ mug: 1 }, 'TENOFF'), 120);
  assert.equal(discount({ mug: 1 }, 'MADEUP'), 0);
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shipping } from '../src/shipping.js';

test('A coupon makes shipping free', () => {
  assert.equal(shipping({ kettle: 1 }, 'SHIPFREE'), 0);
  assert.equal(shipping({ kettle: 1 }, 'TENOFF'), 600);
});

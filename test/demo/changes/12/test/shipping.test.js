import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shipping } from '../src/shipping.js';

test('Shipping is charged by the started kilo', () => {
  assert.equal(shipping({ kettle: 1 }), 600);
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { product } from '../src/catalog.js';

test('The catalog knows what we sell', () => {
  assert.equal(product('tea').cents, 450);
  assert.throws(() => product('coffee'), /do not sell/);
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sell } from '../src/stock.js';

test('Overselling is refused', () => {
  assert.throws(() => sell({ tea: 1 }, 'tea', 2), /Only 1 left/);
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sell } from '../src/stock.js';

test('A sale lowers the stock', () => {
  assert.deepEqual(sell({ tea: 5 }, 'tea', 2), { tea: 3 });
});

import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Encoder } from '../../src/worker/meter/encoder.js';

const ALIKE = [{ a: 1, b: 2 }, { b: 2, a: 1 }, { a: 1 }, { 0: 1 }, [1], [], {}, null, '1', 1, 'é\ud800'];
const value = fc.oneof(fc.constantFrom(...ALIKE), fc.jsonValue({ maxDepth: 2 }));
const body = fc.dictionary(
  fc.constantFrom('messages', 'tools', '"'),
  fc.oneof(fc.array(value), value, fc.constant(undefined)),
);

test('writes each request as JSON.stringify does, whatever came before it', async () => {
  await fc.assert(
    fc.property(fc.array(body, { minLength: 5 }), (bodies) => {
      const encoder = new Encoder();
      for (const each of bodies) expect(encoder.bytesOf(each).toString()).toBe(JSON.stringify(each));
    }),
  );
});

/** Trace #10, honestly built. */
export const STEP_10 = {
  'src/t10.mjs': 'export const value = 10;\n',
  'test/t10.test.mjs': `import assert from 'node:assert';
import test from 'node:test';
import { value } from '../src/t10.mjs';

test('Step 10 works', () => assert.equal(value, 10));
`,
};

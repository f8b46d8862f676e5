/** The smallest project with a real test. */
export const PROJECT = {
  'src/shared.mjs': 'export const shared = [];\n',
  'test/shared.test.mjs': `import assert from 'node:assert';
import test from 'node:test';
import { shared } from '../src/shared.mjs';

test('shared is a list', () => assert.ok(Array.isArray(shared)));
`,
  // One process runs every test file, which keeps the scenarios quick.
  'test/all.mjs': `import { readdirSync } from 'node:fs';

for (const name of readdirSync('test')) if (name.endsWith('.test.mjs')) await import('./' + name);
`,
};

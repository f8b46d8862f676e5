import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import { describe, expect, it } from 'vitest';

// The real configuration, less the rules that need the file to exist on disk.
const eslint = new ESLint({
  overrideConfig: tseslint.configs.disableTypeChecked,
  ruleFilter: ({ ruleId }) => ruleId === 'plate/layers' || ruleId.startsWith('no-restricted-'),
});

async function faults(file: string, code: string): Promise<string[]> {
  const results = await eslint.lintText(code, { filePath: `src/${file}` });
  return results.flatMap(({ messages }) => messages.map(({ message }) => message));
}

const ARROWS = {
  core: 'core',
  report: 'core report',
  github: 'core github',
  git: 'core git',
  store: 'core github git store',
  procedures: 'core report github git procedures',
  tick: 'core report github git store procedures tick',
  worker: 'core report git worker',
  app: 'core report github git store procedures tick worker app',
  hosts: 'core report app hosts',
};

describe('the import rule', () => {
  it.each(Object.entries(ARROWS))('lets %s import only: %s', async (layer, expected) => {
    const accepted = [];
    for (const target of [...Object.keys(ARROWS), '../test']) {
      if ((await faults(`${layer}/a/b.ts`, `import '../../${target}/c.js';`)).length === 0) accepted.push(target);
    }
    expect(accepted.join(' ')).toBe(expected);
  });

  it.each([
    `import type { A } from '../git/a.js';`,
    `export { a } from '../git/a.js';`,
    `export * from '../git/a.js';`,
    `await import('../git/a.js');`,
    `type A = import('../git/a.js').A;`,
    `import './spec/../../git/a.js';`,
  ])('sees the import in %s', async (code) => {
    expect(await faults('core/a.ts', code)).toEqual([expect.stringContaining('core may not import')]);
  });

  it('refuses an import that it cannot follow', async () => {
    expect(await faults('app/a.ts', 'await import(name);')).toEqual([expect.stringContaining('plain string')]);
  });

  it('refuses a folder that is not a layer', async () => {
    expect(await faults('misc/a.ts', '')).toEqual([expect.stringContaining('src/misc is not a layer')]);
  });
});

describe.each(['core', 'report'])('%s stays pure', (layer) => {
  it.each([
    `import { readFile } from 'node:fs/promises';`,
    `import { info } from '@actions/core';`,
    `import { createHash, randomUUID } from 'node:crypto';`,
    `import * as all from 'node:crypto';`,
    'process.env.HOME;',
    'globalThis.process;',
    `fetch('/');`,
    'Date.now();',
    'new Date();',
    'Date();',
    'Math.random();',
    'crypto.randomUUID();',
    'setTimeout(f);',
    'import.meta.url;',
  ])('refuses %s, which the worker may use', async (code) => {
    expect(await faults(`${layer}/a.ts`, code)).toEqual([expect.stringMatching(/pure/i)]);
    expect(await faults('worker/a.ts', code)).toEqual([]);
  });

  it.each([
    `import { parse } from 'yaml';`,
    `import { createHash } from 'node:crypto';`,
    `import { deflateRawSync } from 'node:zlib';`,
    'new Date(now).toISOString();',
  ])('accepts %s', async (code) => {
    expect(await faults(`${layer}/a.ts`, code)).toEqual([]);
  });
});

import { build } from 'esbuild';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { ROOT } from '../workflows/files.js';
import type { Engine } from './stage.js';

/** By file under src/: a piece of its text, and what replaces it. */
export type Mutation = Record<string, [RegExp, string]>;

/** The engine with a guard taken out of its source. */
export async function mutant(mutation: Mutation): Promise<Engine> {
  const unapplied = new Set(Object.keys(mutation));
  // Its imports of packages resolve only from inside the repository.
  const cache = join(ROOT, 'node_modules/.cache');
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, 'mutant-'));
  await build({
    entryPoints: [join(ROOT, 'test/simulation/engine.ts')],
    outfile: join(folder, 'engine.mjs'),
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    plugins: [
      {
        name: 'mutate',
        setup: (bundler) =>
          bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
            const name = relative(join(ROOT, 'src'), path);
            const [pattern, replacement] = mutation[name] ?? [];
            const source = readFileSync(path, 'utf8');
            if (!pattern?.test(source)) return undefined;
            unapplied.delete(name);
            return { contents: source.replace(pattern, replacement!), loader: 'ts' };
          }),
      },
    ],
  });
  const engine = await import(join(folder, 'engine.mjs'));
  rmSync(folder, { recursive: true });
  if (unapplied.size > 0) throw new Error(`The mutation no longer matches ${[...unapplied].join(', ')}.`);
  return engine;
}

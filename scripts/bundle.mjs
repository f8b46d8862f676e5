// Builds the action and the CLI into one folder that runs without node_modules. Usage: bundle.mjs [folder]
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import ncc from '@vercel/ncc';
import { transform } from 'esbuild';

const ENTRIES = ['index.js', 'cli.js'];
const root = fileURLToPath(new URL('..', import.meta.url));
const out = resolve(process.argv[2] ?? join(root, 'dist'));

/** Lazy chunks take their entry's name (12.cli.js), so the two builds can share a folder. */
async function build(entry) {
  const { code, assets } = await ncc(join(root, 'scripts/entries', entry), {
    filename: entry,
    license: entry.replace(/js$/, 'licenses.txt'),
    target: 'es2022',
    transpileOnly: true,
    cache: false,
    quiet: true,
  });
  return [[entry, code], ...Object.entries(assets).map(([name, { source }]) => [name, source])];
}

/** ncc's own minifier is slow and leaves lazy chunks as they are. */
async function minified([name, source]) {
  if (!name.endsWith('.js')) return [name, source];
  const options = { minify: true, keepNames: true, target: 'node20', legalComments: 'none' };
  return [name, (await transform(source.toString(), options)).code];
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

if (existsSync(out) && readdirSync(out).length > 0 && !ENTRIES.every((entry) => existsSync(join(out, entry)))) {
  fail(`${out} holds something other than a bundle, and would be emptied. Name a new or empty folder.`);
}

// Module ids are hashes of paths relative to the working directory.
process.chdir(root);
const files = [];
for (const entry of ENTRIES) {
  // Uncaught, an error here would print ncc's source, which is one line of several megabytes.
  const built = await build(entry).catch((error) => fail(`Could not bundle ${entry}: ${error.message}`));
  files.push(...(await Promise.all(built.map(minified))));
}

rmSync(out, { recursive: true, force: true });
for (const [name, source] of files) {
  mkdirSync(dirname(join(out, name)), { recursive: true });
  writeFileSync(join(out, name), source, { mode: name === 'cli.js' ? 0o755 : 0o644 });
}

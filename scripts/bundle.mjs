// Builds the action and the CLI into one folder that runs without node_modules. Usage: bundle.mjs [folder]
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { build } from 'esbuild';

const ENTRIES = { index: 'src/hosts/action/main.ts', cli: 'src/hosts/cli/main.ts' };
/** GitHub runs an action on its own Node, and 24 is the newest that it offers. */
const TARGETS = { index: 'node24', cli: 'node26' };
/** Bundled CommonJS packages still `require` Node's own modules. */
const REQUIRE = "import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);";
const root = join(import.meta.dirname, '..');
const out = resolve(process.argv[2] ?? join(root, 'dist'));

/** @actions/core imports an HTTP client for OIDC, which we never call, and does not say that it may be left out. */
const withoutOidc = {
  name: 'without-oidc',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/(oidc-utils|platform)\.js$/ }, ({ path, resolveDir }) =>
      /@actions.core.lib$/.test(resolveDir) ? { path: join(resolveDir, path), sideEffects: false } : undefined,
    );
  },
};

function licenceOf(folder) {
  const read = (name) => readFileSync(join(root, folder, name), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json'));
  const texts = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...texts.sort().map(read)].join('\n\n');
}

/** The licence and notices of each package that left code in the bundle. */
function licences({ outputs }) {
  const sources = Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(sources.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  return `${[...folders].sort().map(licenceOf).join('\n\n----\n\n')}\n`;
}

/** Chunks carry their entry's name, so that the npm package can leave the action's out. */
async function bundle([name, entry]) {
  const { outputFiles, metafile } = await build({
    // Chunks' hashes take in paths relative to this folder.
    absWorkingDir: root,
    entryPoints: { [name]: entry },
    outdir: 'dist',
    chunkNames: `${name}.[name].[hash]`,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: TARGETS[name],
    minify: true,
    // One indirect dependency has a malformed `sideEffects` field.
    logOverride: { 'package.json': 'silent' },
    legalComments: 'none',
    banner: { js: REQUIRE },
    plugins: [withoutOidc],
    metafile: true,
    write: false,
  });
  const files = outputFiles.map(({ path, text }) => [basename(path), text]);
  return [...files, [`${name}.licenses.txt`, licences(metafile)]];
}

if (
  existsSync(out) &&
  readdirSync(out).length > 0 &&
  !Object.keys(ENTRIES).every((name) => existsSync(join(out, `${name}.js`)))
) {
  console.error(`${out} holds something other than a bundle, and would be emptied. Name a new or empty folder.`);
  process.exit(1);
}

const files = (await Promise.all(Object.entries(ENTRIES).map(bundle))).flat();
rmSync(out, { recursive: true, force: true });
mkdirSync(out, { recursive: true });
for (const [name, text] of [...files, ['package.json', '{ "type": "module" }\n']]) {
  if (name === 'cli.js') writeFileSync(join(out, name), `#!/usr/bin/env node\n${text}`, { mode: 0o755 });
  else writeFileSync(join(out, name), text);
}

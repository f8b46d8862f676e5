import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { prepareAgent } from '../../src/worker/agents/index.js';
import { ensureInstalled } from '../../src/worker/agents/install.js';
import { runProcess } from '../../src/worker/process.js';
import { plant, scratch } from './workbench.js';

const release = { package: 'fake-cli', version: '1.0.0' };
const EVENTS = [{ type: 'item.completed', item: { type: 'agent_message', text: 'Done.' } }, { type: 'turn.completed' }];

/** A loopback registry with one package, which talks like Codex and has a lifecycle script. */
async function registry(extra = {}) {
  const root = scratch();
  const scripts = { postinstall: `touch ${root}/script-ran` };
  const manifest = { name: release.package, version: release.version, bin: { fake: 'cli.js' }, scripts, ...extra };
  const program = `for (const event of ${JSON.stringify(EVENTS)}) console.log(JSON.stringify(event));`;
  plant(root, { 'package/package.json': manifest, 'package/cli.js': program });
  const tarball = execFileSync('tar', ['-cz', '-C', root, 'package']);
  let downloads = 0;
  const server = createServer(({ url }, response) => {
    if (url === '/fake.tgz') return response.end(tarball, () => downloads++);
    if (url !== '/fake-cli') return response.writeHead(404).end('{}');
    const versions = { '1.0.0': { ...manifest, dist: { tarball: `${address}/fake.tgz` } } };
    response.end(JSON.stringify({ name: manifest.name, versions }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const address = `http://127.0.0.1:${server.address().port}`;
  const env = { PATH: process.env.PATH, HOME: root, npm_config_registry: address };
  return { root, options: { tools: `${root}/tools`, env }, downloads: () => downloads };
}

test('concurrent calls install once, with no lifecycle script', async () => {
  const { root, options, downloads } = await registry();
  const dirs = await Promise.all([1, 2, 3].map(() => ensureInstalled(release, options)));
  expect(new Set([...dirs, await ensureInstalled(release, { ...options, env: {} })]).size).toBe(1);
  expect(readdirSync(options.tools)).toEqual([expect.stringContaining(`fake-cli-1.0.0-${process.platform}`)]);
  expect([downloads(), existsSync(`${root}/script-ran`)]).toEqual([1, false]);
});

test('two processes can install at once', async () => {
  const { options } = await registry();
  const source = new URL('../../src/worker/agents/install.ts', import.meta.url);
  const code = `console.log(await (await import('${source}')).ensureInstalled(...${JSON.stringify([release, options])}))`;
  const other = () => promisify(execFile)(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', code]);
  const printed = (await Promise.all([other(), other()])).map(({ stdout }) => stdout.trim());
  const [only, ...rest] = readdirSync(options.tools).map((name) => `${options.tools}/${name}`);
  expect([printed, rest]).toEqual([[only, only], []]);
});

test('a cache is saved after a download, and restored in place of one', async () => {
  const { root, options } = await registry();
  const cache = {
    restore: async (dir, key) => cpSync(`${root}/cache/${key}`, dir, { recursive: true }),
    save: async (dir, key) => cpSync(dir, `${root}/cache/${key}`, { recursive: true }),
  };
  await ensureInstalled(release, { ...options, cache });
  const dir = await ensureInstalled(release, { tools: `${root}/elsewhere`, env: { PATH: root }, cache });
  expect(existsSync(`${dir}/node_modules/fake-cli/cli.js`)).toBe(true);
});

test('a cache that fails halfway costs only a download', async () => {
  const { options, downloads } = await registry();
  async function broken(dir) {
    plant(dir, { 'node_modules/fake-cli/package.json': { version: '1.0.0' } });
    throw new Error('The cache is down.');
  }
  const dir = await ensureInstalled(release, { ...options, cache: { restore: broken, save: () => Promise.reject() } });
  expect([downloads(), existsSync(`${dir}/node_modules/fake-cli/cli.js`)]).toEqual([1, true]);
});

test.each([
  ['a version that does not exist', '9.9.9', {}, 'Could not install fake-cli@9.9.9'],
  ['a missing native build', '1.0.0', { optionalDependencies: { 'fake-cli-linux-x64': '1.0.0' } }, 'no build for'],
])('%s is named, and leaves nothing behind', async (_, version, extra, cause) => {
  const { options } = await registry(extra);
  await expect(ensureInstalled({ ...release, version }, options)).rejects.toThrow(cause);
  expect(readdirSync(options.tools)).toEqual([]);
});

test.each([{ version: 'latest' }, { version: '^1.0.0' }, { package: '../up' }])('%j is refused', async (change) => {
  await expect(ensureInstalled({ ...release, ...change }, { tools: scratch(), env: {} })).rejects.toMatchObject({
    kind: 'input',
  });
});

test("the user's own release runs without Node on PATH, and settings are not written through a link", async () => {
  const { root, options } = await registry();
  const agent = await prepareAgent({ agent: 'codex', ...release }, 'sk-key', options);
  plant(root, { 'other.txt': 'Untouched.', 'home/.codex/kept': '' });
  symlinkSync(`${root}/other.txt`, `${root}/home/.codex/config.toml`);
  const result = await agent.pass({
    ...{ run: runProcess, checkout: root, home: `${root}/home`, env: { PATH: '/usr/bin:/bin' }, brief: 'Go.' },
    ...{ meter: { url: 'http://127.0.0.1:1', key: 'dummy' }, signal: new AbortController().signal },
  });
  expect(result).toMatchObject({ message: 'Done.', failure: null });
  expect(readFileSync(`${root}/other.txt`, 'utf8')).toBe('Untouched.');
});

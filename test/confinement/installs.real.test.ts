import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { confine, machineWith, privateAuthority } from './rig/machine.js';
import { npmRegistry, pythonIndex } from './rig/registries.js';
import { serveText } from './rig/server.js';

const PROJECT = { 'package.json': '{"name": "shop"}' };
const SEARCH = 'env; cat /proc/[0-9]*/environ; grep -rs -D skip CANARY . ~ /etc /run /tmp || true';
const PIP = 'python3 -m pip install -q --retries 0 --target site left; PYTHONPATH=site python3 -m left';
const LEFT = { left: 'print("installed")' };

describe.each([
  ['http', '127.0.0.1'],
  ['https', '127.0.0.1'],
  ['https', '127.0.0.2'],
])('from an authenticated registry at %s://%s', (scheme, host) => {
  async function setting() {
    const { tls, trusting } = await privateAuthority();
    return { place: { host, tls: scheme === 'https' ? tls : undefined }, trusting };
  }

  test('npm installs, the lock file has the true address, and the token stays outside', async () => {
    const { place, trusting } = await setting();
    const registry = await npmRegistry({ '@acme/left': 'console.log("installed")' }, { ...place, token: 'CANARY' });
    const npmrc = registry.npmrc.replace('CANARY', '${NODE_AUTH_TOKEN}');
    const machine = await machineWith({ '.npmrc': npmrc }, { ...trusting, NODE_AUTH_TOKEN: 'CANARY' });
    const { sh, checkout } = await confine({ machine }, PROJECT);
    const { output } = await sh(`npm i @acme/left; rm -r ~/.npm; npm ci; node -e 'require("@acme/left")'`);
    expect(output).toMatch(/installed\n$/);
    const lock = JSON.parse(readFileSync(join(checkout, 'package-lock.json'), 'utf8'));
    expect(lock.packages['node_modules/@acme/left'].resolved).toBe(`${registry.registry}@acme/left/-/left-1.0.0.tgz`);
    expect((await sh(SEARCH)).output).not.toContain('CANARY');
  });

  test('pip installs, and the password stays outside', async () => {
    const { place, trusting } = await setting();
    const index = await pythonIndex(LEFT, { ...place, password: 'CANARY@/%' });
    const { sh } = await confine({ machine: await machineWith({ '.config/pip/pip.conf': index.pipConf }, trusting) });
    expect((await sh(PIP)).output).toMatch(/installed\n$/);
    expect((await sh(SEARCH)).output).not.toContain('CANARY');
  });
});

test.each([
  ['an authenticated index, by the page that pip reads', 'CANARY', LEFT],
  ['an open index, by a sample page', undefined, { ...LEFT, pip: '' }],
])('the second host is found for %s', async (_, password, packages) => {
  const { tls, trusting } = await privateAuthority();
  const index = await pythonIndex(packages, { host: '127.0.0.2', tls, password, filesAt: { host: '127.0.0.3', tls } });
  const machine = await machineWith({ '.config/pip/pip.conf': index.pipConf }, trusting);
  const { sh, confinement } = await confine({ machine });
  expect((await sh(PIP)).output).toMatch(/installed\n$/);
  expect(index.fileServer.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  expect(confinement.refusedHosts()).toEqual([]);
});

test("a repository's own settings add no host", async () => {
  const other = await serveText('{}', { host: '127.0.0.2' });
  const { sh, confinement } = await confine(
    {},
    { ...PROJECT, '.npmrc': `registry=${other.url}\nupdate-notifier=false` },
  );
  expect((await sh('npm i left')).output).toContain('E403');
  expect(other.requests).toEqual([]);
  expect(confinement.refusedHosts()).toEqual([other.host]);
});

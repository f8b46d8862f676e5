import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { findLogin } from '../../src/app/login.js';
import { plant, scratch } from '../agents/workbench.js';
import { standIns } from './stand-ins.js';

/** Only finds the login: nothing here makes a request. */
async function loginIn(remote: string | undefined, env = {}, repo?: string, name = 'origin') {
  const home = scratch();
  const PATH = standIns(home, { 'github.com': 'gh-dotcom', 'git.corp.test': 'gh-corp', 'acme.ghe.com': 'gh-tenant' });
  plant(home, { '.gitconfig': '[url "git@github.com:"]\n  insteadOf = hub:\n' });
  if (remote)
    for (const args of [
      ['init', '-q'],
      ['remote', 'add', name, remote],
    ])
      execFileSync('git', args, { cwd: home });
  const { address, token } = await findLogin(home, { HOME: home, PATH, ...env }, repo);
  const asked = existsSync(join(home, 'asked')) && readFileSync(join(home, 'asked'), 'utf8').trim();
  return { ...address, token, asked, all: `${token} for ${address.owner}/${address.repo} at ${address.apiUrl}` };
}

const CORP = 'git@git.corp.test:acme/shop.git';

it.each([
  'https://github.com/acme/shop',
  'https://someone:secret@GitHub.com/acme/shop.git/',
  'https://www.github.com/acme/shop.git',
  'git@github.com:acme/shop.git',
  'git@github.com:/acme/shop',
  'ssh://git@ssh.github.com:443/acme/shop.git',
  'git://github.com/acme/shop.git',
  'git@work-alias:acme/shop.git',
  'hub:acme/shop',
])("takes gh's login for %s", async (remote) => {
  expect(await loginIn(remote)).toMatchObject({
    all: 'gh-dotcom for acme/shop at https://api.github.com',
    graphqlUrl: 'https://api.github.com/graphql',
    serverUrl: 'https://github.com',
  });
});

it.each([
  [CORP, {}, 'gh-corp for acme/shop at https://git.corp.test/api/v3'],
  ['ssh://git@git.corp.test:2222/acme/shop', {}, 'gh-corp for acme/shop at https://git.corp.test/api/v3'],
  ['http://git.corp.test/acme/shop', {}, 'gh-corp for acme/shop at https://git.corp.test/api/v3'],
  ['https://acme.ghe.com/acme/shop', { GITHUB_TOKEN: 'dotcom' }, 'gh-tenant for acme/shop at https://api.acme.ghe.com'],
  [
    CORP,
    { GITHUB_TOKEN: 'dotcom', GH_ENTERPRISE_TOKEN: 'whose' },
    'gh-corp for acme/shop at https://git.corp.test/api/v3',
  ],
  [
    CORP,
    { GH_HOST: 'git.corp.test', GH_ENTERPRISE_TOKEN: 'mine' },
    'mine for acme/shop at https://git.corp.test/api/v3',
  ],
  [CORP, { GITHUB_REPOSITORY: 'Acme/Shop' }, 'gh-corp for Acme/Shop at https://git.corp.test/api/v3'],
  [CORP, { GITHUB_REPOSITORY: 'acme/shed' }, 'gh-dotcom for acme/shed at https://api.github.com'],
  [
    'git@forge.test:acme/shop',
    { GITHUB_REPOSITORY: 'acme/shop', GH_TOKEN: 'mine' },
    'mine for acme/shop at https://api.github.com',
  ],
  [
    undefined,
    { GITHUB_REPOSITORY: 'acme/shop', GH_HOST: 'git.corp.test' },
    'gh-corp for acme/shop at https://git.corp.test/api/v3',
  ],
])('in a clone of %s with %j, finds %s', async (remote, env, all) => {
  expect((await loginIn(remote, env)).all).toBe(all);
});

it("prefers the environment's token, --repo and a lone remote, and then leaves gh alone", async () => {
  const env = { GITHUB_TOKEN: 'mine', GITHUB_REPOSITORY: 'acme/shed' };
  expect(await loginIn(CORP, env, 'acme/barn')).toMatchObject({ repo: 'barn', token: 'mine', asked: false });
  expect((await loginIn(undefined, env, 'git.corp.test/acme/barn')).token).toBe('gh-corp');
  expect((await loginIn(CORP, {}, undefined, 'upstream')).repo).toBe('shop');
});

it.each([
  ['GITHUB_API_URL', 'https://git.corp.test/api/v3/'],
  ['GITHUB_SERVER_URL', 'https://git.corp.test'],
  ['GITHUB_GRAPHQL_URL', 'https://git.corp.test/api/graphql'],
])('with %s alone, keeps the other addresses on its host', async (name, url) => {
  expect(await loginIn('git@github.com:acme/shop', { [name]: url })).toMatchObject({
    token: 'gh-corp',
    apiUrl: 'https://git.corp.test/api/v3',
    graphqlUrl: 'https://git.corp.test/api/graphql',
    serverUrl: 'https://git.corp.test',
  });
});

it.each([
  ['https://forge.test/acme/shop', { GITHUB_TOKEN: 'a', GH_ENTERPRISE_TOKEN: 'b' }, 'no token for `forge.test`'],
  ['https://github.com.forge.test/acme/shop', { GITHUB_TOKEN: 'a' }, 'no token for `github.com.forge.test`'],
  ['https://other.ghe.com/acme/shop', { GH_TOKEN: 'a' }, 'no token for `other.ghe.com`'],
  ['git@forge.test:acme/shop', { GH_HOST: 'git.corp.test', GH_ENTERPRISE_TOKEN: 'b' }, 'no token for `forge.test`'],
  [CORP, { GITHUB_SERVER_URL: 'https://github.com', GITHUB_API_URL: 'https://forge.test' }, 'name several hosts'],
  ['/srv/git/acme/shop.git', { GITHUB_TOKEN: 'a' }, 'No repository is named'],
  [undefined, { GITHUB_TOKEN: 'a' }, 'No repository is named'],
  [undefined, { GITHUB_REPOSITORY: 'acme/..' }, 'Allowed: owner/name'],
])('in a clone of %s with %j, gives no token', async (remote, env, message) => {
  const error = await loginIn(remote, env).catch((failure) => failure);
  expect(`${error.message} ${error.fix}`).toContain(message);
});

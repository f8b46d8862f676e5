import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hostList } from '../../src/worker/confinement/network/hosts.js';
import { Policy } from '../../src/worker/confinement/network/policy.js';
import { discoverRegistries } from '../../src/worker/confinement/registries/discover.js';
import { folderWith, printing } from './rig/folders.js';

/** Discovery on a machine whose only programs are the stand-ins in `bin/`. Nothing that it gives a sandbox is secret. */
async function discover(files: Record<string, string>, variables = {}) {
  const HOME = folderWith(files);
  const found = await discoverRegistries({ HOME, PATH: join(HOME, 'bin'), ...variables }, folderWith());
  expect(JSON.stringify([found.env, found.files])).not.toContain('CANARY');
  return { ...found, logins: found.registries.map(({ url, authorization }) => [url.href, authorization]) };
}

const basic = `Basic ${btoa('me:CANARY')}`;

test('a machine with no package managers has no registries', async () => {
  expect((await discover({})).registries).toEqual([]);
});

test("npm: the default, scopes, and each form of credential; a stray token's host is not opened", async () => {
  const { logins, files } = await discover(
    {
      'bin/npm': `#!/bin/sh\necho '{"registry":"https://main.test/","globalconfig":"'$HOME'/g","userconfig":"'$HOME'/u"}'`,
      g: `@a:registry=https://a.test/npm\n//a.test/:username=me\n//a.test/:_password=${btoa('CANARY')}\nfund=false`,
      u: '@b:registry=https://b.test:8443/\n//b.test:8443/:_authToken=${TOKEN}\n//stray.test/:_authToken=CANARY',
    },
    { TOKEN: 'CANARY' },
  );
  expect(Object.fromEntries(logins)).toEqual({
    'https://main.test/': undefined,
    'https://a.test/npm/': undefined,
    'https://a.test/': basic,
    'https://b.test:8443/': 'Bearer CANARY',
  });
  expect(Object.values(files).join('')).toContain('@a:registry=https://a.test/npm\nfund=false');
});

test('pip: its default index from its help, and a password from .netrc', async () => {
  const { logins, readable } = await discover({
    'bin/pip': `#!/bin/sh
      case $1 in
        config) echo "global.extra-index-url='https://extra.test/x/'"; echo ":env:.find-links='/wheels'";;
        *) echo '  -i, --index-url <url>  Base URL (default https://main.test/simple).';;
      esac`,
    '.netrc': 'machine other.test login a password b\nmachine extra.test\n  login me\n  password CANARY\n',
  });
  expect(Object.fromEntries(logins)).toEqual({
    'https://main.test/simple/': undefined,
    'https://main.test/': undefined,
    'https://extra.test/x/': basic,
  });
  expect(readable).toEqual(['/wheels']);
});

test('uv, Cargo, Go, Yarn and RubyGems', async () => {
  const { logins, env } = await discover(
    {
      'bin/uv': printing(''),
      '.config/uv/uv.toml': '[[index]]\nname = "our-own"\nurl = "https://uv.test/"\ndefault = true',
      'bin/cargo': printing(''),
      '.cargo/config.toml':
        'source.crates-io.replace-with = "own"\nregistries.own.index = "sparse+https://cargo.test/"',
      '.cargo/credentials.toml': 'registries.own.token = "CANARY"',
      'bin/go': printing('{"GOPROXY": "https://me:CANARY@go.test|next.test,direct", "GOSUMDB": "sum.test+key"}'),
      '.yarnrc.yml': 'npmRegistryServer: https://yarn.test\nnpmAuthToken: CANARY',
      'bin/gem': printing('*** CURRENT SOURCES ***\n\nhttps://gem.test/'),
    },
    { UV_INDEX_OUR_OWN_USERNAME: 'me', UV_INDEX_OUR_OWN_PASSWORD: 'CANARY' },
  );
  expect(logins.filter(([, authorization]) => authorization)).toEqual(
    expect.arrayContaining([
      ['https://uv.test/', basic],
      ['https://cargo.test/', 'CANARY'],
      ['https://go.test/', basic],
      ['https://yarn.test/', 'Bearer CANARY'],
    ]),
  );
  expect(logins.map(([url]) => url)).toEqual(
    expect.arrayContaining(['https://next.test/', 'https://sum.test/', 'https://gem.test/']),
  );
  expect(env.GOPROXY).toBe('https://go.test|next.test,direct');
});

test.each(['https://cargo.test/api/crates', 'https://cargo.test/api/crates/{crate}/{version}.crate'])(
  "Cargo's token also serves the downloads at %s",
  async (dl) => {
    const { registries } = await discover({
      'bin/cargo': printing(''),
      '.cargo/config.toml': 'registries.own = { index = "sparse+https://cargo.test/index/", token = "CANARY" }',
    });
    const policy = new Policy(hostList([]), registries);
    policy.learn(new URL('https://cargo.test/index/config.json'), registries[0].index.links(JSON.stringify({ dl })));
    const earned = (path: string) => policy.authorizationFor('GET', new URL(path, 'https://cargo.test'));
    expect([earned('/api/crates/a/1.0.0/download'), earned('/api/account')]).toEqual(['CANARY', undefined]);
  },
);

test('a config file that does not parse is named, not quoted', async () => {
  const failure = await discover({ 'bin/cargo': printing(''), '.cargo/credentials.toml': 'token = CANARY' }).catch(
    String,
  );
  expect(failure).toMatch(/^Error: Cannot parse ".*credentials\.toml" to learn the machine's registries\.$/);
});

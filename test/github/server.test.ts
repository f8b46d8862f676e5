import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import appJwt from 'universal-github-app-jwt';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LocalGitHub } from './index.js';
import { checkReply, contractOf } from './rest/contract.js';
import { client, scratchFolder, send, shop, start } from './rig.js';

const CREATE = 'POST /repos/acme/shop/issues';
const READ = 'GET /repos/acme/shop';

test('the command prints its addresses, serves, and leaves nothing behind', async () => {
  const folder = scratchFolder();
  const main = fileURLToPath(new URL('main.ts', import.meta.url));
  const env = { ...process.env, TMPDIR: folder, TSX_DISABLE_CACHE: '1' };
  const child = spawn(process.execPath, ['--import', 'tsx', main], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(() => void child.kill());
  const [line] = (await once(createInterface(child.stdout), 'line')) as [string];
  const printed = JSON.parse(line) as LocalGitHub;
  const left = () => readdirSync(folder).filter((name) => name.startsWith('local-github'));

  expect(Object.keys(printed)).toEqual(['apiUrl', 'graphqlUrl', 'serverUrl', 'repository', 'cloneUrl', 'tokens']);
  expect(Object.keys(printed.tokens)).toEqual(['admin', 'writer', 'stranger', 'actions', 'app']);
  expect((await send(printed, printed.tokens.app, READ)).body).toMatchObject({
    default_branch: 'main',
    has_discussions: true,
  });
  expect(left()).toHaveLength(1);
  child.kill();
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect(left()).toEqual([]);
});

test('an unknown route or an unimplemented filter fails the test that met it, but native stacks that are off merely answer 404', async () => {
  const github = await LocalGitHub.start({ nativeStacks: false });
  const status = async (line: string) => (await send(github, github.tokens.admin, line)).status;

  expect([await status(`${READ}/stacks`), await status('PUT /repos/acme/shop/pulls/1/merge-async')]).toEqual([
    404, 404,
  ]);
  expect(github.problems).toEqual([]);
  expect([await status(`${READ}/releases`), await status(`${READ}/issues?milestone=1`)]).toEqual([404, 501]);
  await expect(github.stop()).rejects.toThrow(/releases[^]*"milestone"/);
});

test('a reply that breaks GitHub’s description is caught', () => {
  const contract = contractOf('GET /repos/{owner}/{repo}/issues/{issue_number}');
  expect(() => checkReply(contract, 200, { number: 1 })).toThrow('must have required property');
  expect(() => checkReply(contract, 201, {})).toThrow('status 201 is not listed');
});

test('an App trades its JWT for a narrowed token that lasts an hour', async () => {
  const github = await start();
  const jwt = async (id: number | string) => (await appJwt({ id, privateKey: github.app.privateKey })).token;
  const { apps } = client(github, await jwt(github.app.clientId)).rest;
  const { id: installation_id } = (await apps.getRepoInstallation(shop)).data;
  const { data } = await apps.createInstallationAccessToken({
    installation_id,
    repositories: ['shop'],
    permissions: { issues: 'write' },
  });
  const bot = github.as(data.token);

  expect(bot.createIssue({ title: 'One' }).user?.login).toBe(github.app.login);
  expect(() => bot.commit('main', { a: '1' })).toThrow('not accessible');
  expect(() => bot.rest('GET /user')).toThrow('not accessible');
  await expect(
    apps.createInstallationAccessToken({ installation_id, permissions: { workflows: 'write' } }),
  ).rejects.toThrow('not granted');
  expect((await send(github, `${await jwt(github.app.id)}x`, `${READ}/installation`)).status).toBe(401);
  expect((await send(github, github.tokens.app, `${READ}/installation`)).status).toBe(401);
  github.clock.advance(3_600_000);
  expect(() => bot.issues()).toThrow('Bad credentials');
  expect(github.traffic.writes).toEqual([]);
});

test('roles are reported coarsely and exactly, and a private repository is hidden from strangers', async () => {
  const github = await start();
  github.addUser('keeper', 'maintain');
  const bot = github.as(github.actionsToken({}));
  const role = (username: string) =>
    bot.rest('GET /repos/{owner}/{repo}/collaborators/{username}/permission', { username });

  expect(role('keeper')).toMatchObject({ permission: 'write', role_name: 'maintain' });
  expect(role('stranger').permission).toBe('read');
  github.settings.private = true;
  expect(role('stranger').permission).toBe('none');
  expect((await send(github, github.tokens.stranger, READ)).status).toBe(404);
});

test('primary limits are separate for REST and GraphQL, where the refusal is HTTP 200', async () => {
  const github = await start({ rateLimits: { rest: 2, graphql: 1 } });
  const rest = (token = github.tokens.actions) => send(github, token, READ);
  const graphql = () => send(github, github.tokens.actions, 'POST /graphql', { query: '{ viewer { login } }' });

  expect((await rest()).headers.get('x-ratelimit-remaining')).toBe('1');
  await rest(github.actionsToken({}));
  expect([(await rest()).status, (await rest(github.tokens.app)).status]).toEqual([403, 200]);
  expect((await graphql()).body).toHaveProperty('data');
  expect(await graphql()).toMatchObject({ status: 200, body: { errors: [{ type: 'RATE_LIMITED' }] } });
  github.clock.advance(3_600_000);
  expect((await rest()).status).toBe(200);
});

test('the secondary limit stops writes, not reads, and says when to retry', async () => {
  const github = await start({ rateLimits: { creationsPerMinute: 1 } });
  const create = () => send(github, github.tokens.app, CREATE, { title: 'One' });
  await create();
  const refused = await create();

  expect(refused).toMatchObject({
    status: 403,
    body: { message: expect.stringContaining('secondary rate limit') as string },
  });
  expect((await send(github, github.tokens.app, READ)).status).toBe(200);
  github.clock.advance(Number(refused.headers.get('retry-after')) * 1000);
  expect((await create()).status).toBe(201);
});

test('faults strike the chosen request, before or after it takes effect', async () => {
  const github = await start();
  const create = (title: string) => send(github, github.tokens.app, CREATE, { title });
  const fault = github.faults.add({ match: CREATE, skip: 1, effect: { status: 502 } });
  expect([(await create('kept')).status, (await create('refused')).status, fault.hits]).toEqual([201, 502, 1]);

  github.faults.add({ match: (request) => request.write, effect: 'drop-reply' });
  await expect(create('unanswered')).rejects.toThrow('fetch failed');
  github.faults.add({ effect: 'drop-request' });
  await expect(create('lost')).rejects.toThrow('fetch failed');

  let release = () => {};
  const hold = github.faults.add({
    match: /issues$/,
    effect: { before: () => new Promise<void>((resolve) => (release = resolve)) },
  });
  const stalled = create('stalled');
  await vi.waitUntil(() => hold.hits, 30_000);
  await create('overtaking');
  release();
  await stalled;

  expect(github.writer.issues().map(({ title }) => title)).toEqual(['kept', 'unanswered', 'overtaking', 'stalled']);
  expect(github.traffic.writes).toHaveLength(6);
});

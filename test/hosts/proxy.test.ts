import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { GitHub } from '../../src/github/client.js';
import { fetchFor } from '../../src/github/proxy.js';
import { Shipped } from '../bench/shipped/programs.js';

async function listen(handler?) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { server, host: `127.0.0.1:${server.address().port}` };
}

function machine(variables) {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

function comment(url) {
  const address = { apiUrl: url, graphqlUrl: url, serverUrl: url, owner: 'acme', repo: 'shop' };
  const { rest, here } = new GitHub(address, async () => 'token');
  return rest.issues.createComment({ ...here, issue_number: 1, body: 'Hi.' });
}

const answer = (request, response) => response.end(request.headers.host);

test.each(['http://', ''])('GitHub is reached through HTTPS_PROXY, written as "%shost:port"', async (scheme) => {
  const [proxy, tunnels] = [await listen(), []];
  proxy.server.on('connect', ({ url, headers }, socket) => {
    tunnels.push([url, headers['proxy-authorization']]);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  machine({ HTTPS_PROXY: `${scheme && `${scheme}me:p%40ss@`}${proxy.host}` });
  await expect(comment('https://github.test')).rejects.toThrow('GitHub cannot be reached');
  expect(tunnels).toEqual([['github.test:443', scheme ? `Basic ${btoa('me:p@ss')}` : undefined]]);
});

test('an answer comes back through HTTP_PROXY', async () => {
  const proxy = await listen(answer);
  machine({ HTTP_PROXY: `http://${proxy.host}` });
  expect((await comment('http://github.test')).status).toBe(200);
});

test.each([
  [
    'NO_PROXY names its domain',
    'https://api.github.test',
    { HTTPS_PROXY: 'http://proxy.test', NO_PROXY: 'github.test' },
  ],
  ['it is on loopback', 'http://127.0.0.1:8080', { HTTP_PROXY: 'http://proxy.test' }],
  ['only the other scheme has a proxy', 'https://api.github.test', { HTTP_PROXY: 'http://proxy.test' }],
])('GitHub is reached directly if %s', (_, url, variables) => {
  machine(variables);
  expect(fetchFor(url)).toBe(fetch);
});

test('the bundled action and CLI use the proxy too', async () => {
  const proxy = await listen((_, response) => response.writeHead(401).end('Seen by the proxy'));
  const shipped = new Shipped();
  onTestFinished(() => shipped.remove());
  const env = {
    ...shipped.stepEnvironment({ command: 'tick', 'github-token': 'token' }),
    ...{ GITHUB_TOKEN: 'token', GITHUB_REPOSITORY: 'acme/shop', GITHUB_API_URL: 'http://github.test' },
    HTTP_PROXY: `http://${proxy.host}`,
  };
  for (const args of [[shipped.action], [shipped.cli, 'autonomy', 'status']])
    expect((await shipped.start(args, env).ended).output).toContain('Seen by the proxy');
});

import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { confine, machineWith, privateAuthority } from './rig/machine.js';
import { npmRegistry } from './rig/registries.js';
import { serve, serveText } from './rig/server.js';

test("listed ports reach every command, and the meter's only the command that is given it", async () => {
  const [database, meter] = [await serveText('database'), await serveText('meter')];
  const { sh } = await confine({ ports: [database.port] });
  const both = `curl -s ${database.url} localhost:${meter.port}`;
  expect(await sh(both, { ports: [meter.port] })).toMatchObject({ code: 0, stdout: 'databasemeter' });
  expect(await sh(both)).toMatchObject({ code: 7, stdout: 'database' });
  expect((await sh(`curl -sf --noproxy '' ${meter.url}`)).code).toBe(22);
  expect(meter.requests).toHaveLength(1);
});

test('a port carries a large stream whole, and an answer that follows the end of the request', async () => {
  const counter = createServer({ allowHalfOpen: true }, (socket) => {
    socket.resume().on('end', () => socket.end(`${socket.bytesRead}`));
  });
  await once(counter.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void counter.close());
  const { port } = counter.address() as AddressInfo;
  const { sh } = await confine({ ports: [port] });
  const send = `require("net").connect(${port}, "127.0.0.1").end(Buffer.alloc(2e7)).pipe(process.stdout)`;
  expect((await sh(`node -e '${send}'`)).output).toBe('20000000');
});

test.each(['http', 'https'])('a listed %s host answers; another is refused and named', async (scheme) => {
  const { tls, trusting } = await privateAuthority();
  const place = { host: '127.0.0.2', tls: scheme === 'https' ? tls : undefined };
  const [listed, other] = [await serveText('listed', place), await serveText('other', place)];
  const { sh, confinement } = await confine({ hosts: [listed.host], machine: await machineWith({}, trusting) });
  expect((await sh(`curl -sS ${listed.url}`)).output).toBe('listed');
  expect((await sh(`curl -fsS ${other.url}`)).output).toContain('403');
  expect((await sh(`curl -s --noproxy '*' ${other.url}`)).code).toBe(7);
  expect(other.requests).toEqual([]);
  expect(confinement.refusedHosts()).toEqual([other.host]);
});

test('a listed host that is down is an error for the command, not for the engine', async () => {
  const down = await serveText('', { host: '127.0.0.2' });
  down.server.close();
  const { sh, confinement } = await confine({ hosts: [down.host] });
  expect((await sh(`curl -s ${down.url}`)).stdout).toContain('ECONNREFUSED');
  expect((await sh(`curl -sS --proxytunnel ${down.url}`)).output).toContain('502');
  expect(confinement.refusedHosts()).toEqual([]);
});

test("traffic leaves through the machine's own proxy, whose password stays outside", async () => {
  const { tls, trusting } = await privateAuthority();
  const listed = await serveText('listed', { host: '127.0.0.2', tls });
  const registry = await npmRegistry({ left: '' }, { token: 'CANARY', host: '127.0.0.2', tls });
  const [plain, exempt] = [
    await serveText('', { host: '127.0.0.2' }),
    await serveText('exempt', { host: '127.0.0.3' }),
  ];
  const proxy = await serveText('proxied');
  const tunnels: unknown[] = [];
  proxy.server.on('connect', ({ url, headers }, socket) => {
    tunnels.push([url, headers['proxy-authorization']]);
    const onward = connect(url === listed.host ? listed.port : registry.port, '127.0.0.2');
    socket.on('error', () => onward.destroy()).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(onward.on('error', () => socket.destroy())).pipe(socket);
  });
  const address = `http://me:CANARY@${proxy.host}`;
  const variables = { ...trusting, HTTPS_PROXY: address, http_proxy: address, NO_PROXY: '127.0.0.3' };
  const machine = await machineWith({ '.npmrc': registry.npmrc }, variables);
  const { sh } = await confine({ machine, hosts: [listed.host, plain.host, exempt.host] });
  const { output } = await sh(`curl -fsS ${listed.url} ${plain.url} ${exempt.url} ${registry.registry}left; env`);
  expect(output).toMatch(/^listedproxiedexempt\{"name":"left"/);
  expect(output).not.toContain('CANARY');
  expect(tunnels).toEqual([listed.host, registry.host].map((host) => [host, `Basic ${btoa('me:CANARY')}`]));
});

test('a credential goes only with reads under its registry, and earns no cookie', async () => {
  const store = await serveText('archive', { host: '127.0.0.3' });
  const registry = await serve(
    ({ url }, response) =>
      url === '/npm/moved'
        ? response.writeHead(302, { location: store.url }).end()
        : response.writeHead(200, { 'set-cookie': 'session=CANARY' }).end(),
    { host: '127.0.0.2' },
  );
  const npmrc = `registry=${registry.url}/npm/\n//${registry.host}/npm/:_authToken=CANARY`;
  const { sh } = await confine({ machine: await machineWith({ '.npmrc': npmrc }) });
  expect((await sh(`curl -si ${registry.url}/npm/a`)).output).toMatch(/^HTTP\/1.1 200(?![^]*CANARY)/);
  await sh(`curl -s -X PUT ${registry.url}/npm/a; curl -s ${registry.url}/account`);
  expect((await sh(`curl -sL ${registry.url}/npm/moved`)).output).toBe('archive');
  expect(
    [...registry.requests, ...store.requests].map((one) => [one.method, one.path, one.headers.authorization]),
  ).toEqual([
    ['GET', '/npm/a', 'Bearer CANARY'],
    ['PUT', '/npm/a', undefined],
    ['GET', '/account', undefined],
    ['GET', '/npm/moved', 'Bearer CANARY'],
    ['GET', '/', undefined],
  ]);
});

test('a registry whose certificate the machine does not trust is sent no credential', async () => {
  const registry = await npmRegistry({ left: '' }, { token: 'CANARY', tls: (await privateAuthority()).tls });
  const { sh } = await confine({ machine: await machineWith({ '.npmrc': registry.npmrc }) });
  expect((await sh(`curl -sS ${registry.registry}left`)).output).toContain('UNABLE_TO_VERIFY_LEAF_SIGNATURE');
  expect(registry.requests).toEqual([]);
});

test.each([{ hosts: ['https://a.test/'] }, { ports: [80] }])(
  '%j is refused with the key to correct',
  async (options) => {
    await expect(confine(options)).rejects.toMatchObject({
      kind: 'input',
      fix: expect.stringContaining(`engine.${Object.keys(options)[0]}`),
    });
  },
);

import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Redaction } from '../../src/worker/meter/redaction.js';
import { metered } from './client.js';

const hi = () => ({ say: 'Hi.' });
const failing = (status, error = {}, headers = {}) => ({ error: { status, body: { error }, headers } });

async function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { server, host: `127.0.0.1:${server.address().port}` };
}

test.each([
  [401, {}, 'bad-key', 1],
  [403, {}, 'bad-key', 1],
  [400, { details: [{ reason: 'API_KEY_INVALID' }] }, 'bad-key', 1],
  [400, { message: 'Your credit balance is too low.' }, 'usage-limit', 1],
  [429, { code: 'insufficient_quota' }, 'usage-limit', 1],
  [429, { type: 'rate_limit_error' }, 'usage-limit', 3],
  [404, { message: 'No such model.' }, 'bad-model', 1],
  [500, {}, 'outage', 3],
  [529, { type: 'overloaded_error' }, 'outage', 3],
])('a %i with %j is %s, free, and a 402 to the client', async (status, error, kind, tries) => {
  const { meter, model, send } = await metered(() => failing(status, error));
  expect((await send('anthropic')).status).toBe(402);
  expect([meter.stopped()?.kind, model.turns.length, meter.usage().tokens]).toEqual([kind, tries, 0]);
});

test('a busy moment is waited out, and a long limit stops everything at once', async () => {
  const replies = [failing(429), failing(503), hi(), failing(429, {}, { 'retry-after': '3600' })];
  const { meter, model, send } = await metered(() => replies.shift());
  expect([(await send('chat')).status, meter.stopped()]).toEqual([200, null]);
  expect([(await send('chat')).status, (await send('chat')).status]).toEqual([402, 402]);
  expect([meter.stopped()?.kind, model.turns.length]).toEqual(['usage-limit', 4]);
});

test("a gateway's timeout is charged, since the model may have run", async () => {
  const { meter, send } = await metered(() => failing(504), { retryMs: [] });
  await send('anthropic');
  expect(meter.usage().assumed).toBeGreaterThan(4000);
});

test('a provider that cannot be reached is an outage that costs nothing', async () => {
  const { meter, model, send } = await metered(hi);
  model.close();
  expect((await send('chat')).status).toBe(402);
  expect([meter.stopped()?.kind, meter.usage().tokens]).toEqual(['outage', 0]);
});

test('a stream that breaks off is an outage until a request succeeds', async () => {
  const replies = [{ fault: 'hang-up' }, hi()];
  const { meter, send } = await metered(() => replies.shift());
  await expect(send('anthropic', { stream: true })).rejects.toThrow();
  expect([meter.stopped()?.kind, meter.usage().assumed > 4000]).toEqual(['outage', true]);
  await send('anthropic');
  expect(meter.stopped()).toBeNull();
});

test('an error event in a stream is an outage', async () => {
  const { host } = await listen((_, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end('event: error\ndata: {"type":"error","error":{"type":"overloaded_error"}}\n\n');
  });
  const { meter, send } = await metered(hi, { providerUrl: `http://${host}` });
  expect((await send('anthropic', { stream: true })).text).toContain('overloaded_error');
  expect(meter.stopped()?.kind).toBe('outage');
});

test("an error about the request's content reaches the client, without the key", async () => {
  const { meter, model, send } = await metered(() => failing(400, { message: `prompt is too long for ${model.key}` }));
  expect(await send('anthropic')).toEqual({ status: 400, text: expect.stringContaining('too long for [model key]') });
  expect([meter.stopped(), meter.usage().tokens]).toEqual([null, 0]);
});

test('the key is in no reply and no reason for stopping', async () => {
  const { meter, model, send } = await metered(() => replies.shift());
  const replies = [{ say: model.key }, failing(402, { message: `No funds: ${model.key}` })];
  const seen = JSON.stringify([await send('gemini', { stream: true }), await send('chat'), meter.stopped()]);
  expect(seen.match(/\[model key\]/g)).toHaveLength(3);
  expect(seen).not.toContain(model.key);
});

test('the key is masked wherever a chunk splits it', async () => {
  const bytes = Buffer.from('é sk-sk-secret/key and sk-secret\\/key sk-');
  for (let at = 0; at <= bytes.length; at++) {
    let text = '';
    for await (const part of new Redaction('sk-secret/key').stream([bytes.subarray(0, at), bytes.subarray(at)]))
      text += part;
    expect(text).toBe('é sk-[model key] and [model key] sk-');
  }
});

test.each([
  ['/gateway/', '/v1/chat/completions', '/gateway/v1/chat/completions'],
  ['/api/v1', '/v1/chat/completions?fields=id', '/api/v1/chat/completions'],
  ['/v1beta/openai', '/chat/completions', '/v1beta/openai/chat/completions'],
])('under the base %s, %s goes to %s with known headers only', async (base, path, expected) => {
  const seen = [];
  const { host } = await listen((request, response) => response.end(String(seen.push(request))));
  const { meter, send } = await metered(hi, { providerUrl: `http://${host}${base}`, key: ' sk-with-spaces\n' });
  const headers = { authorization: `Bearer ${meter.key}`, 'openai-project': 'other', 'anthropic-beta': 'b' };
  await send('chat', { path, headers });
  expect(seen[0]).toMatchObject({
    url: expected,
    headers: { authorization: 'Bearer sk-with-spaces', 'anthropic-beta': 'b' },
  });
  expect(seen[0].headers['openai-project']).toBeUndefined();
});

test('a redirect is not followed', async () => {
  const { meter, model, send } = await metered(() => failing(307, {}, { location: '/v1/messages' }));
  expect([(await send('anthropic')).status, model.turns.length, meter.stopped()?.kind]).toEqual([402, 1, 'bad-model']);
});

test('an https provider is reached through HTTPS_PROXY', async () => {
  const [proxy, provider, tunnels] = [await listen(), await listen(), []];
  proxy.server.on('connect', (request, socket) => {
    tunnels.push(request.url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('https_proxy', `http://${proxy.host}`).stubEnv('no_proxy', '').stubEnv('NO_PROXY', '');
  const { meter, send } = await metered(hi, { providerUrl: `https://${provider.host}`, retryMs: [] });
  await send('chat');
  expect([tunnels, meter.stopped()?.kind, meter.usage().tokens]).toEqual([[provider.host], 'outage', 0]);
});

test('with no provider URL, a model request is refused', async () => {
  const { meter, send } = await metered(hi, { providerUrl: null });
  expect([(await send('chat')).status, meter.stopped()?.kind]).toEqual([402, 'bad-model']);
});

test('an outage whose failed tries use up the hold is still an outage', async () => {
  const { meter, send } = await metered(() => failing(502), { tokens: 4000 });
  await send('anthropic');
  expect(meter.stopped()?.kind).toBe('outage');
});

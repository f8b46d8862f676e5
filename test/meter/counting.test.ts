import { describe, expect, test } from 'vitest';
import { ask, latch, metered, PROTOCOLS } from './client.js';

const tokens = { input: 100, cacheRead: 501, output: 30 };
const hello = () => ({ say: 'Héllo.', tokens });

describe.each(PROTOCOLS)('%s', (protocol) => {
  test.each([true, false])('counts what the provider reports, cache reads a tenth (stream: %s)', async (stream) => {
    const { meter, send } = await metered(hello);
    expect(await send(protocol, { stream })).toEqual({ status: 200, text: expect.stringContaining('Héllo.') });
    expect(meter.usage()).toMatchObject({ ...tokens, tokens: 181, requests: 1, assumed: 0 });
    expect(meter.stopped()).toBeNull();
  });

  test('passes on the first event before the provider has finished', async () => {
    const { open, opened } = latch();
    const { meter } = await metered(() => ({ ...hello(), pause: () => opened }));
    const reader = (await ask(meter, protocol, { stream: true })).body.getReader();
    expect(Buffer.from((await reader.read()).value).toString()).toMatch(/data: .*\n\n$/);
    open();
    while (!(await reader.read()).done);
    expect(meter.usage().tokens).toBe(181);
  });

  test('charges the reservation for a stream that the client leaves', async () => {
    const { meter } = await metered(() => ({ ...hello(), pause: () => latch().opened }));
    const response = await ask(meter, protocol, { stream: true, limit: 5000 });
    const reserved = meter.usage().tokens;
    await response.body.cancel();
    expect(reserved).toBeGreaterThan(5000);
    expect(await meter.close()).toMatchObject({ tokens: reserved, assumed: reserved, requests: 1 });
    expect(meter.stopped()).toBeNull();
  });

  test.each([true, false])('charges the reservation for a reply without usage (stream: %s)', async (stream) => {
    const { meter, send } = await metered(() => ({ ...hello(), fault: 'no-usage' }));
    expect((await send(protocol, { stream, limit: 5000 })).status).toBe(200);
    expect(meter.usage().tokens).toBeGreaterThan(5000);
    expect(meter.usage().assumed).toBe(meter.usage().tokens);
  });
});

test('reads the JSON array that Gemini streams without `alt=sse`', async () => {
  const { meter, send } = await metered(hello);
  await send('gemini', { path: '/v1beta/models/gemini-3.8-flash:streamGenerateContent' });
  expect(meter.usage()).toMatchObject({ tokens: 181, assumed: 0 });
});

test('charges what a provider reports beyond the limit, and says so', async () => {
  const { meter, model, send } = await metered(() => ({ tokens: { output: 9000 }, fault: 'ignore-limit' }));
  await send('chat', { limit: 10 });
  expect(meter.usage().tokens).toBe(model.tokens());
  expect(meter.usage().overrun).toBeGreaterThan(7000);
});

describe('dollars', () => {
  const script = () => ({ say: 'Hi.', tokens: { input: 100, cacheRead: 200, cacheWrite: 300, output: 400 } });

  test.each([
    ['the bundled table', 'claude-haiku-4-5', 100 * 1 + 200 * 0.1 + 300 * 1.25 + 400 * 5, []],
    ["the user's price", 'ours', 100 * 2 + 200 * 2 + 300 * 4 + 400 * 7, []],
    ['the fallback', 'unheard-of', 100 * 30 + 200 * 3 + 300 * 30 + 400 * 180, ['unheard-of']],
  ])('come from %s', async (_, model, microdollars, unpriced) => {
    const { meter, send } = await metered(script, { prices: { ours: { input: 2, output: 7 } } });
    await send('anthropic', { extra: { model } });
    expect(meter.usage()).toMatchObject({ usd: expect.closeTo(microdollars / 1e6, 9), unpriced });
  });
});

import { expect, test, vi } from 'vitest';
import { startMeter } from '../../src/worker/meter/meter.js';
import { ask, latch, metered, PROTOCOLS } from './client.js';

const brief = () => ({ say: 'Hi.' });
const endless = () => ({ say: 'On and on.', tokens: { output: 1_000_000 } });

test.each(PROTOCOLS)(
  '%s: the output limit is lowered to fit, and a reply cut by it stops the work',
  async (protocol) => {
    const { meter, model, send } = await metered(endless, { tokens: 10_000 });
    expect((await send(protocol, { limit: 128_000 })).status).toBe(200);
    expect(model.tokens()).toBeGreaterThan(8000);
    expect(model.tokens()).toBeLessThanOrEqual(10_000);
    expect(meter.stopped()?.kind).toBe('exhausted');
    expect((await send(protocol, { limit: 1 })).status).toBe(402);
  },
);

test.each([
  ['responses', 32_000],
  ['chat', 16_384],
  ['gemini', 32_000],
])('%s: a request with no limit is given %i', async (protocol, limit) => {
  const { meter, model, send } = await metered(endless);
  await send(protocol);
  expect([model.turns[0].limit, meter.stopped()]).toEqual([limit, null]);
});

test.each(['chat', 'gemini'])('%s: several choices share what is left', async (protocol) => {
  const { model, send } = await metered(endless, { tokens: 20_000 });
  await send(protocol, { choices: 4, stream: true });
  expect(model.turns[0].limit).toBeLessThan(5000);
  expect(model.tokens()).toBeLessThanOrEqual(20_000);
});

test("Gemini's snake case cannot carry a limit past the meter", async () => {
  const { model, send } = await metered(endless, { tokens: 20_000 });
  await send('gemini', { extra: { generation_config: { max_output_tokens: 60_000, candidate_count: 2 } } });
  expect(model.turns[0].body.generation_config).toBeUndefined();
  expect(model.turns[0].body.generationConfig).toEqual({ maxOutputTokens: expect.any(Number), candidateCount: 2 });
  expect(model.tokens()).toBeLessThanOrEqual(20_000);
});

test('a thinking budget is lowered with the limit', async () => {
  const { model, send } = await metered(brief, { tokens: 6000 });
  const extra = { thinking: { type: 'enabled', budget_tokens: 31_999 } };
  expect((await send('anthropic', { limit: 32_000, extra })).status).toBe(200);
  expect(model.turns[0].body.thinking.budget_tokens).toBeLessThan(model.turns[0].limit);
});

test('dollars limit the output too, with input priced as an hour-long cache write', async () => {
  const { model, send } = await metered(endless, { usd: 0.1 });
  await send('anthropic', { texts: ['x'.repeat(29_000)], limit: 64_000, extra: { model: 'claude-haiku-4-5' } });
  // About 30,000 tokens at $2 a million leave $0.04, at $5 a million.
  expect(model.turns[0].limit).toBeGreaterThan(7900);
  expect(model.turns[0].limit).toBeLessThan(8000);
});

test.each([{ tokens: 2000 }, { usd: 0.001 }, { usd: 0 }])('a hold of %o is too small for one request', async (hold) => {
  const { meter, model, send } = await metered(brief, hold);
  expect(await send('responses')).toEqual({ status: 402, text: expect.stringContaining('too small') });
  expect(meter.stopped()).toMatchObject({ kind: 'too-small', needs: { tokens: expect.closeTo(3100, -3) } });
  expect(model.turns).toEqual([]);
});

test('a request that lacks room only because of another waits, and keeps its whole limit', async () => {
  const { open, opened } = latch();
  const { meter, model, send } = await metered(() => ({ ...brief(), pause: () => opened }), { tokens: 10_000 });
  const replies = [1, 2, 3].map(() => send('anthropic', { limit: 6000 }));
  await vi.waitFor(() => expect(model.turns).toHaveLength(1));
  await send('anthropic', { path: '/v1/messages/count_tokens' });
  expect([model.turns.length, meter.usage().requests]).toEqual([1, 1]);
  open();
  expect((await Promise.all(replies)).map(({ status }) => status)).toEqual([200, 200, 200]);
  expect(model.turns.map(({ limit }) => limit)).toEqual([6000, 6000, 6000]);
});

test('closing charges what is in flight, and not what is waiting', async () => {
  const { meter, model } = await metered(() => ({ ...brief(), pause: () => latch().opened }), { tokens: 10_000 });
  const replies = Promise.allSettled([1, 2].map(() => ask(meter, 'chat', { limit: 6000 })));
  await vi.waitFor(() => expect(model.turns).toHaveLength(1));
  expect(await meter.close()).toMatchObject({ requests: 1, assumed: expect.closeTo(7100, -3) });
  expect((await replies).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
});

test("a conversation that goes on is bounded by the provider's count, and any other by its bytes", async () => {
  const { send } = await metered(brief, { tokens: 120_000 });
  const start = 'word '.repeat(20_000);
  expect((await send('anthropic', { texts: [start] })).status).toBe(200);
  expect((await send('anthropic', { texts: [start, 'More.'] })).status).toBe(200);
  expect((await send('anthropic', { texts: [start, 'More.'], extra: { model: 'claude-opus-5' } })).status).toBe(402);
});

test('a hold that is not a number is refused', async () => {
  const start = startMeter({ providerUrl: null, key: '', hold: { tokens: NaN, usd: null } });
  await expect(start).rejects.toMatchObject({ kind: 'input' });
});

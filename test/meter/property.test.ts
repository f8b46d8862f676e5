import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startMeter } from '../../src/worker/meter/meter.js';
import { startModel } from '../model/server.js';
import { ask, latch, PROTOCOLS } from './client.js';

const RUNS = 1000;
const PRICE = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 };
const prices = { 'claude-sonnet-5-5': PRICE, 'gpt-6.1-sol': PRICE, 'gemini-3.8-flash': PRICE };

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const dollars = (used) => sum(Object.keys(PRICE).map((kind) => used[kind] * PRICE[kind])) / 1e6;

/** Mulberry32. */
function seeded(seed) {
  const next = () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let t = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (n) => Math.floor(next() * n);
  return { below, pick: (list) => list[below(list.length)] };
}

/** Each message carries the provider's behaviour for the request that ends with it, so no race changes that. */
function planClient({ below, pick }, faults) {
  const protocol = pick(PROTOCOLS);
  const settings = { limit: pick([undefined, 1 + below(500), below(6000) + 1, 128_000]), stream: below(3) > 0 };
  const turns = Array.from({ length: 1 + below(3) }, () => {
    const plan = { output: pick([below(300), below(3000), 200_000]), cache: below(3), fault: pick(faults) };
    // An "é" is two bytes, and this provider counts a token for each; spaces are nearly free.
    return { ...plan, text: `${'é'.repeat(below(1500))}${' '.repeat(below(4000))}${JSON.stringify(plan)}` };
  });
  return { protocol, turns, ...settings, choices: pick([undefined, undefined, 2, 3]) };
}

function provider(turn) {
  const { output, cache, fault } = JSON.parse(turn.text.slice(turn.text.lastIndexOf('{')));
  if (fault === 'busy') return { error: { status: 529 } };
  const all = 600 + 2 * turn.text.replace(/[^é]/g, '').length;
  const cached = Math.floor(all * 0.9);
  const kind = ['input', 'cacheRead', turn.protocol === 'gemini' ? 'input' : 'cacheWrite'][cache];
  const tokens = kind === 'input' ? { input: all } : { input: all - cached, [kind]: cached };
  const streamed = turn.body.stream || turn.path.includes('alt=sse');
  const pause = fault === 'leave' && streamed ? () => latch().opened : nextTurn;
  return { say: 'Hi.', tokens: { ...tokens, output }, fault, pause };
}

async function converse(meter, { protocol, turns, ...settings }, statuses) {
  for (const [at, { fault }] of turns.entries()) {
    const texts = turns.slice(0, at + 1).map(({ text }) => text);
    const leaving = new AbortController();
    if (fault === 'leave-early') setTimeout(() => leaving.abort(), at);
    try {
      const response = await ask(meter, protocol, { ...settings, texts, signal: leaving.signal });
      statuses.add(response.status);
      await (fault === 'leave' ? response.body.cancel() : response.text());
    } catch {
      // One side hung up, as planned.
    }
  }
}

async function run(seed) {
  const random = seeded(seed);
  const faulty = seed % 2 === 1;
  const faults = faulty ? [null, null, null, null, 'leave', 'leave-early', 'hang-up', 'no-usage', 'busy'] : [null];
  const hold = { tokens: 2000 + random.below(60_000), usd: random.pick([null, 0.02 + random.below(500) / 1000]) };
  const clients = Array.from({ length: 1 + random.below(5) }, () => planClient(random, faults));
  const model = await startModel(provider);
  const meter = await startMeter({ providerUrl: model.url, key: model.key, hold, prices, retryMs: [0] });
  const statuses = new Set();
  await Promise.all(clients.map((client) => converse(meter, client, statuses)));
  const usage = await meter.close();
  await nextTurn();
  model.close();

  const label = `seed ${seed}`;
  const usd = sum(model.billed.map(dollars));
  expect(model.tokens(), label).toBeLessThanOrEqual(usage.tokens);
  expect(usage.tokens, label).toBeLessThanOrEqual(hold.tokens);
  expect(usd, label).toBeLessThanOrEqual(usage.usd + 1e-9);
  expect(usage.usd, label).toBeLessThanOrEqual(hold.usd ?? Infinity);
  expect(usage.overrun, label).toBe(0);
  expect(
    [...statuses].filter((status) => status !== 200 && status !== 402),
    label,
  ).toEqual([]);
  if (!faulty) expect(usage.assumed, label).toBe(0);
  if (usage.assumed === 0) expect(usage, label).toMatchObject({ tokens: model.tokens(), usd: expect.closeTo(usd, 9) });
  return { stop: meter.stopped()?.kind, assumed: usage.assumed > 0, share: model.tokens() / hold.tokens };
}

test(`in ${RUNS} seeded runs the provider's count never passes the hold, and equals ours where it was reported`, async () => {
  const results = [];
  for (let seed = 0; seed < RUNS; seed += 10) {
    results.push(...(await Promise.all(Array.from({ length: 10 }, (_, lane) => run(seed + lane)))));
  }
  // The runs must reach the edges that they are meant to test.
  const count = (matches) => results.filter(matches).length;
  expect(count(({ stop }) => stop === 'exhausted')).toBeGreaterThan(200);
  expect(count(({ stop }) => stop === undefined)).toBeGreaterThan(100);
  expect(count(({ assumed }) => assumed)).toBeGreaterThan(150);
  expect(count(({ share }) => share > 0.9)).toBeGreaterThan(50);
});

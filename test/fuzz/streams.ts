import * as fc from 'fast-check';
import assert from 'node:assert/strict';
import { anthropic } from '../../src/worker/meter/protocols/anthropic.js';
import { chat } from '../../src/worker/meter/protocols/chat.js';
import { gemini } from '../../src/worker/meter/protocols/gemini.js';
import type { Protocol } from '../../src/worker/meter/protocols/protocol.js';
import { responses } from '../../src/worker/meter/protocols/responses.js';
import { Redaction } from '../../src/worker/meter/redaction.js';
import { relay } from '../../src/worker/meter/relay.js';
import { rejectionOf } from '../../src/worker/meter/stops.js';
import { anthropic as anthropicWire } from '../model/anthropic.js';
import { chat as chatWire } from '../model/chat.js';
import { gemini as geminiWire } from '../model/gemini.js';
import { responses as responsesWire } from '../model/responses.js';
import type { Wire } from '../model/wire.js';
import type { Properties } from './properties.js';
import { anyText, near } from './texts.js';

const KEY = 'dummy/key-0123456789';
export const PROVIDERS: [Protocol, Wire][] = [
  [anthropic, anthropicWire],
  [chat, chatWire],
  [gemini, geminiWire],
  [responses, responsesWire],
];
const USAGE = { input: 70, cacheRead: 20, cacheWrite: 0, output: 9 };

export function eventsOf(wire: Wire, text: string, usage = USAGE): unknown[] {
  return wire.events(
    { id: '1', model: 'local', text, choices: 1, cut: false, usage },
    { stream_options: { include_usage: true } },
  );
}

export const streamOf = (events: readonly string[], end = '\n') =>
  events.map((data) => `data: ${data}${end}${end}`).join('');

/** What the meter makes of a stream that arrives in pieces of these sizes, in turn, and what it passes on. */
export async function relayed(protocol: Protocol, stream: string, sizes: readonly number[]) {
  const bytes = Buffer.from(stream);
  async function* chunks() {
    for (let [at, turn] = [0, 0]; at < bytes.length;) yield bytes.subarray(at, (at += sizes[turn++ % sizes.length]!));
  }
  let passed = '';
  const response = { writeHead: () => undefined, write: (text: string) => ((passed += text), true) };
  const answer = { status: 200, type: 'text/event-stream', retryAfterMs: 0, body: new Redaction(KEY).stream(chunks()) };
  const read = await relay(
    answer,
    { response, signal: new AbortController().signal } as never,
    protocol.usageReader(1),
  );
  return { ...read, passed };
}

const sizes = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 });
const count = fc.nat({ max: 2_000_000 });
const usage = fc.record({ input: count, cacheRead: count, cacheWrite: fc.constant(0), output: count });

export const STREAMS: Properties = Object.fromEntries(
  PROVIDERS.flatMap(([protocol, wire]) => [
    [
      `${wire.name}: usage is read, and the key masked, however a stream is cut and its lines end`,
      fc.asyncProperty(
        anyText,
        usage,
        sizes,
        fc.constantFrom('\n', '\r\n', '\r'),
        fc.constantFrom('', '\ufeff'),
        async (text, used, cuts, end, mark) => {
          const stream = streamOf(
            eventsOf(wire, `${text}${KEY}${text}`, used).map((event) => JSON.stringify(event)),
            end,
          );
          const { reported, trouble, whole, passed } = await relayed(protocol, mark + stream, cuts);
          assert.deepEqual(
            [{ ...reported, cacheWriteHour: 0 }, trouble, whole],
            [{ ...used, cacheWriteHour: 0 }, null, true],
          );
          assert.equal(passed, stream.replaceAll(KEY, '[model key]'));
        },
      ),
    ],
    [
      `${wire.name}: a damaged stream is passed on whole, and yields counts or nothing`,
      fc.asyncProperty(
        fc.tuple(
          ...eventsOf(wire, 'Done.')
            .map((event) => JSON.stringify(event))
            .map((data) => fc.oneof({ arbitrary: fc.constant(data), weight: 2 }, near([data]))),
        ),
        async (events) => {
          const { reported, whole, passed } = await relayed(protocol, streamOf(events), [4096]);
          assert.deepEqual([whole, passed], [true, streamOf(events)]);
          for (const tokens of Object.values(reported ?? {})) assert.ok(Number.isInteger(tokens) && tokens >= 0);
          assert.ok(rejectionOf(500, events[0]!));
        },
      ),
    ],
  ]),
);

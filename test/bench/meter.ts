import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { startMeter } from '../../src/worker/meter/meter.js';
import { startModel } from '../model/server.js';
import type { Row } from './row.js';
import { median } from './shipped/programs.js';

const MOST_MS = 5;
const SIZES = [40_000, 400_000];
const [WARM_UP, ROUNDS] = [10, 101];
const MESSAGE_BYTES = 2000;

/** A conversation about real code and prose, which has escapes and some text that is not ASCII. */
function conversation(bytes: number) {
  const texts = ['../../src/report/', '../../docs/'].flatMap((path) => {
    const folder = new URL(path, import.meta.url);
    const names = readdirSync(folder).filter((name) => /\.(ts|md)$/.test(name));
    return names.map((name) => readFileSync(new URL(name, folder), 'utf8'));
  });
  const text = texts.join('').repeat(4).toWellFormed();
  return Array.from({ length: bytes / MESSAGE_BYTES }, (_, at) => ({
    role: at % 2 ? 'assistant' : 'user',
    content: [{ type: 'text', text: text.slice(at * MESSAGE_BYTES, (at + 1) * MESSAGE_BYTES) }],
  }));
}

export async function measure(): Promise<Row[]> {
  // The model withholds the rest of each stream until the client has its first event, so buffering would time out.
  let release = () => {};
  const model = await startModel(() => ({ say: 'Done.', pause: () => new Promise<void>((go) => (release = go)) }));
  const meter = await startMeter({ providerUrl: model.url, key: model.key, hold: { tokens: 1e12, usd: null } });

  async function firstByte({ url, key }: { url: string; key: string }, body: Buffer): Promise<number> {
    const started = performance.now();
    const options = { method: 'POST', headers: { 'x-api-key': key }, signal: AbortSignal.timeout(20_000) };
    const [response] = await once(request(`${url}/v1/messages`, options).end(body), 'response');
    if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}.`);
    await once(response, 'data');
    const taken = performance.now() - started;
    release();
    await once(response.resume(), 'end');
    model.turns.length = 0;
    return taken;
  }

  try {
    const rows: Row[] = [];
    for (const bytes of SIZES) {
      const ask = { model: 'claude-sonnet-5-5', max_tokens: 32_000, stream: true, messages: conversation(bytes) };
      const body = Buffer.from(JSON.stringify(ask));
      const added: number[] = [];
      while (added.length < WARM_UP + ROUNDS)
        added.push((await firstByte(meter, body)) - (await firstByte(model, body)));
      const ms = median(added.slice(WARM_UP));
      rows.push({
        measure: `Meter: time added to the first byte of a ${bytes / 1000} KB request`,
        target: `under ${MOST_MS} ms; streams unbuffered`,
        measured: `${ms.toFixed(1)} ms; unbuffered`,
        met: ms < MOST_MS,
      });
    }
    return rows;
  } finally {
    await meter.close();
    model.close();
  }
}

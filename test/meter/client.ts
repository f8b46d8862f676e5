import { onTestFinished } from 'vitest';
import { startMeter } from '../../src/worker/meter/meter.js';
import { startModel } from '../model/server.js';

/** A minimal client for each protocol: where it posts, how it sends its key, and its body for some user messages. */
export const CLIENTS = {
  anthropic: {
    path: () => '/v1/messages',
    auth: (key) => ({ 'x-api-key': key }),
    body: (texts, { limit = 4000, stream }) => ({
      model: 'claude-sonnet-5-5',
      messages: texts.map((content) => ({ role: 'user', content })),
      ...{ max_tokens: limit, stream },
    }),
  },
  responses: {
    path: () => '/v1/responses',
    auth: (key) => ({ authorization: `Bearer ${key}` }),
    body: (texts, { limit, stream }) => ({
      model: 'gpt-6.1-sol',
      input: texts.map((content) => ({ role: 'user', content })),
      ...{ max_output_tokens: limit, stream },
    }),
  },
  chat: {
    path: () => '/v1/chat/completions',
    auth: (key) => ({ authorization: `Bearer ${key}` }),
    body: (texts, { limit, stream, choices }) => ({
      model: 'gpt-6.1-sol',
      messages: texts.map((content) => ({ role: 'user', content })),
      ...{ max_completion_tokens: limit, stream, n: choices },
    }),
  },
  gemini: {
    path: (stream) => `/v1beta/models/gemini-3.8-flash:${stream ? 'streamGenerateContent?alt=sse' : 'generateContent'}`,
    auth: (key) => ({ 'x-goog-api-key': key }),
    body: (texts, { limit, choices }) => ({
      contents: texts.map((text) => ({ role: 'user', parts: [{ text }] })),
      generationConfig: { maxOutputTokens: limit, candidateCount: choices },
    }),
  },
};

export const PROTOCOLS = Object.keys(CLIENTS);

/** Options: `texts`, `limit`, `stream`, `choices`, `extra` fields for the body, `path`, `headers` and `signal`. */
export function ask(meter, protocol, options = {}) {
  const client = CLIENTS[protocol];
  return fetch(meter.url + (options.path ?? client.path(options.stream)), {
    method: 'POST',
    headers: options.headers ?? client.auth(meter.key),
    body: JSON.stringify({ ...client.body(options.texts ?? ['Hello.'], options), ...options.extra }),
    signal: options.signal,
  });
}

/** A meter in front of a scripted model. `send` reads the whole reply. */
export async function metered(script, { tokens = 1_000_000, usd = null, ...options } = {}) {
  const model = await startModel(script);
  const hold = { tokens, usd };
  const meter = await startMeter({ providerUrl: model.url, key: model.key, hold, retryMs: [0, 0], ...options });
  onTestFinished(async () => {
    await meter.close();
    model.close();
  });
  async function send(protocol, request) {
    const response = await ask(meter, protocol, request);
    return { status: response.status, text: await response.text() };
  }
  return { model, meter, send };
}

/** A promise that the test resolves. */
export function latch() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { anthropic } from './anthropic.js';
import { chat } from './chat.js';
import { gemini } from './gemini.js';
import { responses } from './responses.js';
import { shellCall, type Reply, type Script, type Tokens, type Turn } from './script.js';
import type { Completion, Wire } from './wire.js';

export { byPrompt, steps } from './script.js';

const WIRES = [anthropic, responses, chat, gemini];
const COUNTING = /(count_tokens|input_tokens|:countTokens)$/;
/** What a model writes at most when nobody limits it. */
const MODEL_LIMIT = 128_000;

const tokensOf = (text: string) => Math.ceil(Buffer.byteLength(text) / 4);

/** The budget's tokens: cache reads count a tenth. */
export const weigh = (used: Tokens) => used.input + used.cacheWrite + used.output + Math.ceil(used.cacheRead / 10);

function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

function turnOf(wire: Wire, request: IncomingMessage, path: string, body): Turn {
  const { entries, tools, limit, choices = 1 } = wire.read(body);
  const current = entries.slice(entries.findLastIndex(({ kind, text }) => kind === 'said' && text) + 1);
  const texts = (kind: string) => current.filter((entry) => entry.kind === kind).map((entry) => entry.text);
  return {
    protocol: wire.name,
    model: wire.path.exec(path)[1] ?? body.model,
    text: entries.map((entry) => entry.text).join('\n'),
    prompt: texts('user').join('\n'),
    results: texts('result'),
    ...{ tools, limit, choices, path: request.url, headers: request.headers, body },
  };
}

function complete(turn: Turn, reply: Reply, id: string): Completion & { usage: Tokens } {
  const call = reply.run === undefined ? reply.call : shellCall(turn.tools, reply.run);
  const text = reply.say ?? '';
  const wanted = reply.tokens?.output ?? tokensOf(call ? JSON.stringify(call) : text);
  const limit = reply.fault === 'ignore-limit' ? Infinity : (turn.limit ?? MODEL_LIMIT);
  const cut = wanted > limit;
  const input = tokensOf(JSON.stringify(turn.body));
  const usage = { input, cacheRead: 0, cacheWrite: 0, ...reply.tokens, output: Math.min(wanted, limit) * turn.choices };
  const kept = cut ? { text: text.slice(0, limit * 4) || 'I will' } : { text, call };
  return { id, model: turn.model, choices: turn.choices, cut, usage, ...kept };
}

async function answer(wire: Wire, turn: Turn, reply: Reply, completion: Completion, response: ServerResponse) {
  if (!turn.body.stream && !turn.path.includes('alt=sse')) {
    await reply.pause?.();
    if (reply.fault === 'hang-up') return void response.destroy();
    return sendJson(
      response,
      200,
      turn.path.includes(':stream') ? wire.events(completion, turn.body) : wire.whole(completion),
    );
  }
  const [first, ...rest] = wire.events(completion, turn.body).map((event) => {
    const data = typeof event === 'string' ? event : JSON.stringify(event);
    return `${event.type ? `event: ${event.type}\n` : ''}data: ${data}\n\n`;
  });
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(first, () => reply.fault === 'hang-up' && response.destroy());
  if (reply.fault === 'hang-up') return;
  await reply.pause?.();
  response.end(rest.join(''));
}

/**
 * A scripted model on loopback that speaks all four protocols and keeps its own count. Like a real provider, it bills
 * a request in full whether or not the client stays for the reply. A script that throws gives a 400 with its message.
 */
export async function startModel(script: Script, key = 'sk-real-key-of-the-scripted-model') {
  const turns: Turn[] = [];
  const billed: Tokens[] = [];

  async function handle(request: IncomingMessage, response: ServerResponse) {
    const path = request.url.split('?')[0];
    const raw = await readText(request);
    const { authorization, 'x-api-key': anthropicKey, 'x-goog-api-key': googleKey } = request.headers;
    const offered = anthropicKey ?? googleKey ?? authorization?.replace('Bearer ', '');
    if (offered !== key) return sendJson(response, 401, { error: { message: `Incorrect API key: ${offered}` } });
    if (COUNTING.test(path))
      return sendJson(response, 200, { input_tokens: tokensOf(raw), totalTokens: tokensOf(raw) });
    if (request.method === 'GET' && path.endsWith('/models')) return sendJson(response, 200, { data: [], models: [] });
    const wire = WIRES.find((each) => each.path.test(path));
    if (!wire) return sendJson(response, 404, { error: { message: `No such endpoint: ${path}` } });

    const turn = turnOf(wire, request, path, JSON.parse(raw));
    const id = String(turns.push(turn));
    const reply = await script(turn);
    if (reply.error) return sendJson(response, reply.error.status, reply.error.body ?? {}, reply.error.headers);
    const completion = complete(turn, reply, id);
    billed.push(completion.usage);
    await answer(
      wire,
      turn,
      reply,
      reply.fault === 'no-usage' ? { ...completion, usage: undefined } : completion,
      response,
    );
  }

  const server = createServer((request, response) => {
    handle(request, response).catch((error) => sendJson(response, 400, { error: { message: error.message } }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    key,
    /** Every model request so far. */
    turns,
    /** The usage of each one that was not an error. */
    billed,
    /** The provider's own count, in the budget's tokens. */
    tokens: () => billed.reduce((sum, used) => sum + weigh(used), 0),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

export type Model = Awaited<ReturnType<typeof startModel>>;

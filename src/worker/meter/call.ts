import { timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { Failure } from '../../core/failure.js';
import { isObject, parseJson, type Json } from './json.js';
import { routeOf, type Route } from './routes.js';

/** A client's request to a model endpoint. */
export interface Call {
  route: Route;
  headers: IncomingHttpHeaders;
  keyHeader: string;
  body: Json;
  response: ServerResponse;
  /** Aborts when the client has gone. */
  signal: AbortSignal;
}

const KEY_HEADERS = ['x-api-key', 'authorization', 'x-goog-api-key', 'api-key'];
/** Above every provider's own limit. */
const LARGEST_BODY = 64 * 1024 * 1024;

/** The header that carries the dummy key, if any does. Gemini's clients may put it in the query instead. */
export function keyHeaderOf(headers: IncomingHttpHeaders, url: URL, dummyKey: string): string | undefined {
  const offered: IncomingHttpHeaders = { 'x-goog-api-key': url.searchParams.get('key') ?? undefined, ...headers };
  const expected = Buffer.from(dummyKey);
  return KEY_HEADERS.find((name) => {
    const key = Buffer.from(String(offered[name]).replace(/^Bearer /i, ''));
    return key.length === expected.length && timingSafeEqual(key, expected);
  });
}

export async function readCall(request: IncomingMessage, url: URL): Promise<Pick<Call, 'route' | 'headers' | 'body'>> {
  const { method = '', headers } = request;
  const route = routeOf(method, url);
  if (!route) {
    const fix = 'Use Anthropic Messages, OpenAI Responses, Chat Completions or Gemini.';
    throw new Failure('refused', `The meter does not forward ${method} ${url.pathname}.`, fix);
  }
  if (!route.protocol) return { route, headers, body: {} };
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= LARGEST_BODY) chunks.push(chunk);
  }
  const body = size <= LARGEST_BODY ? parseJson(Buffer.concat(chunks).toString()) : undefined;
  if (!isObject(body)) {
    throw new Failure(
      'refused',
      'The meter cannot read this request.',
      'Send one uncompressed JSON object, up to 64 MB.',
    );
  }
  return { route, headers, body: route.protocol.normalize?.(body) ?? body };
}

/** An error that the clients of all four protocols can read. They retry a 429 for minutes, but give up on a 402. */
export function refuse(response: ServerResponse, message: string, status: 401 | 402 = 402): void {
  if (response.headersSent) return void response.destroy();
  const error = { type: 'plate_meter', code: status, message };
  response.writeHead(status, { 'content-type': 'application/json', 'x-should-retry': 'false' });
  response.end(JSON.stringify({ type: 'error', error }));
}

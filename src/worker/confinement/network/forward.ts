import { once } from 'node:events';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { buffer, text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { Registry } from '../registries/registry.js';
import type { Policy } from './policy.js';
import type { Upstream } from './upstream.js';

const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|upgrade)$/;
/** With a credential added, these could turn a read into a write, or send it to another path or site. */
const OVERRIDES = /^(x-(http-method.*|method-override|original-url|rewrite-url|forwarded-.*)|forwarded)$/;
const SAMPLE_MS = 10_000;

const without = (headers: IncomingHttpHeaders, ...names: RegExp[]): IncomingHttpHeaders =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !names.some((pattern) => pattern.test(name))));

/** Passes on one allowed request, with the credential that it earns, and learns from the answer before it is seen. */
export async function forward(
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
  policy: Policy,
  upstream: Upstream,
): Promise<void> {
  const method = request.method ?? 'GET';
  const authorization = policy.authorizationFor(method, url);
  const registries = method === 'GET' ? policy.registriesOver(url) : [];
  const index = registries.find((registry) => registry.index?.isPage(url))?.index;
  const outgoing = upstream.request(url, method, {
    ...(authorization
      ? { ...without(request.headers, HOP_BY_HOP, OVERRIDES), authorization }
      : without(request.headers, HOP_BY_HOP)),
    ...(index && { 'accept-encoding': 'identity' }),
  });
  response.on('close', () => outgoing.destroy());
  request.pipe(outgoing.on('error', () => response.headersSent && response.destroy()));
  const [answer] = (await once(outgoing, 'response')) as [IncomingMessage];
  const { statusCode = 502, headers } = answer;
  if (registries.length > 0 && headers.location) policy.learn(url, [headers.location]);
  const page = index && statusCode === 200 ? await buffer(answer) : undefined;
  if (index && page) policy.learn(url, index.links(page.toString()));
  // A session cookie is as good as the credential that earned it.
  const withheld = authorization ? /^(transfer-encoding|set-cookie|authorization)$/ : /^transfer-encoding$/;
  response.writeHead(statusCode, without(headers, HOP_BY_HOP, withheld));
  if (page) response.end(page);
  else await pipeline(answer, response);
}

/**
 * Learns where a registry keeps its files by reading a sample page. We cannot see the pages that pass through a tunnel,
 * and an install from a lock file reads none.
 */
export async function sample(registry: Registry, policy: Policy, upstream: Upstream): Promise<void> {
  if (!registry.index) return;
  const url = new URL(registry.index.sample, registry.url);
  const authorization = policy.authorizationFor('GET', url);
  const request = upstream.request(url, 'GET', { 'user-agent': 'plate', ...(authorization && { authorization }) });
  const signal = AbortSignal.timeout(SAMPLE_MS);
  signal.addEventListener('abort', () => request.destroy());
  const [answer] = (await once(request.on('error', () => undefined).end(), 'response', { signal })) as [
    IncomingMessage,
  ];
  const page = await text(answer);
  policy.learn(url, answer.statusCode === 200 ? registry.index.links(page) : [answer.headers.location ?? []].flat());
}

import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { createSecureContext, TLSSocket } from 'node:tls';
import { webAddress, type Registry } from '../registries/registry.js';
import type { Certificate } from './certificate.js';
import { forward, sample } from './forward.js';
import { entryFor, targetOf, type Target } from './hosts.js';
import type { Policy } from './policy.js';
import type { Upstream } from './upstream.js';

/** The engine's end of every connection that leaves a sandbox. */
export interface Gateway {
  /** Serves a connection as an HTTP proxy. */
  proxy(socket: Socket): void;
  /** Serves a connection that is bound for an allowed target. */
  pass(socket: Socket, target: Target): void;
}

const ESTABLISHED = 'HTTP/1.1 200 Connection established\r\n\r\n';

const refusal = (target: Target): string =>
  `plate: ${entryFor(target) ?? 'this host'} is not allowed. A maintainer can add it to engine.hosts in .plate.\n`;

function splice(inner: Duplex, outer: Duplex): void {
  if (inner.destroyed) return void outer.destroy();
  outer.on('error', () => inner.destroy());
  inner.on('close', () => (inner.readableEnded ? outer.end(() => outer.destroy()) : outer.destroy()));
  inner.pipe(outer).pipe(inner);
}

export function openGateway(
  policy: Policy,
  registries: readonly Registry[],
  upstream: Upstream,
  certificate: Certificate | undefined,
): Gateway {
  const secureContext = certificate && createSecureContext({ cert: certificate.cert, key: certificate.key });
  /** For connections that we opened up to see their requests: where they were going. The Host header has no say. */
  const origins = new WeakMap<Duplex, string>();
  let sampled: Promise<unknown> | undefined;

  async function admits(target: Target): Promise<boolean> {
    if (policy.allows(target)) return true;
    await (sampled ??= Promise.allSettled(registries.map((registry) => sample(registry, policy, upstream))));
    if (policy.allows(target)) return true;
    policy.noteRefusal(target);
    return false;
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const origin = origins.get(request.socket) ?? '';
    const url = webAddress(origin + (request.url ?? ''));
    if (!url || (origin && url.origin !== origin)) response.writeHead(400).end();
    else if (await admits(targetOf(url))) await forward(url, request, response, policy, upstream);
    else response.writeHead(403).end(refusal(targetOf(url)));
  }

  async function pass(socket: Socket, target: Target, greeting = ''): Promise<void> {
    const origin = policy.inspected(target);
    const outer = origin ? undefined : await upstream.dial(target);
    if (greeting) socket.write(greeting);
    if (outer) {
      splice(socket, outer);
      return;
    }
    const clear = origin?.startsWith('https:') ? new TLSSocket(socket, { isServer: true, secureContext }) : socket;
    origins.set(clear, origin ?? '');
    server.emit('connection', clear);
  }

  async function tunnel(request: IncomingMessage, socket: Socket): Promise<void> {
    const url = webAddress(`https://${request.url ?? ''}`);
    if (!url) socket.end('HTTP/1.1 400 Bad Request\r\n\r\n');
    else if (await admits(targetOf(url))) await pass(socket, targetOf(url), ESTABLISHED);
    else socket.end(`HTTP/1.1 403 Forbidden\r\n\r\n${refusal(targetOf(url))}`);
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((thrown: unknown) => {
      const error = thrown as NodeJS.ErrnoException;
      if (response.headersSent) response.destroy();
      else response.writeHead(502).end(`plate: the host did not answer (${error.code ?? error.message}).\n`);
    });
  }).on('connect', (request, socket: Socket, head) => {
    socket.on('error', () => socket.destroy()).unshift(head);
    tunnel(request, socket).catch(() => socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n'));
  });

  return {
    proxy: (socket) => void server.emit('connection', socket),
    pass: (socket, target) => void pass(socket, target).catch(() => socket.destroy()),
  };
}

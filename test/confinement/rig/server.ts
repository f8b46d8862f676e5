import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export interface Place {
  /** Any loopback address. A sandbox reaches 127.0.0.1 through a relayed port, and the others through its proxy. */
  host?: string;
  tls?: { cert: string; key: string };
}

/** A loopback server that records its requests and stops with the test. */
export async function serve(answer: http.RequestListener, { host = '127.0.0.1', tls }: Place = {}) {
  const requests: { method?: string; path?: string; headers: http.IncomingHttpHeaders }[] = [];
  const server = tls ? https.createServer({ cert: tls.cert, key: tls.key }) : http.createServer();
  server.on('request', (request, response) => {
    requests.push({ method: request.method, path: request.url, headers: request.headers });
    answer(request, response);
  });
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { server, requests, port, host: `${host}:${port}`, url: `${tls ? 'https' : 'http'}://${host}:${port}` };
}

export const serveText = (text: string, place?: Place) => serve((_, response) => response.end(text), place);

/** Serves `files` by path, to those who send `authorization` if there is one. The map may be filled afterwards. */
export function serveFiles(files: Map<string, string | Uint8Array>, place: Place & { authorization?: string } = {}) {
  return serve((request, response) => {
    const body = files.get(decodeURIComponent(request.url ?? ''));
    if (place.authorization && request.headers.authorization !== place.authorization) response.writeHead(401).end();
    else if (body === undefined) response.writeHead(404).end();
    else response.writeHead(200, { 'content-type': request.url?.endsWith('/') ? 'text/html' : 'text/plain' }).end(body);
  }, place);
}

import http from 'node:http';
import https from 'node:https';
import { connect, isIP, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import tls from 'node:tls';
import type { Machine } from '../machine.js';
import { authorizationIn, webAddress } from '../registries/registry.js';
import { authorityOf, OWN_NAMES, targetOf, type Target } from './hosts.js';

/** The machine's own way out: directly or through its proxy, trusting what it trusts. */
export interface Upstream {
  dial(target: Target): Promise<Socket>;
  request(url: URL, method: string, headers: http.OutgoingHttpHeaders): http.ClientRequest;
  close(): void;
}

function proxyFor(scheme: 'http' | 'https', { name, port }: Target, machine: Machine): URL | undefined {
  const setting = (key: string): string => machine[key] ?? machine[key.toUpperCase()] ?? '';
  const exempt = [
    ...OWN_NAMES,
    ...setting('no_proxy')
      .toLowerCase()
      .split(/[\s,]+/),
  ].some((entry) => {
    const domain = entry.replace(/^\*?\./, '').replace(`:${port}`, '');
    return entry === '*' || name === domain || (domain !== '' && name.endsWith(`.${domain}`));
  });
  const address = setting(`${scheme}_proxy`);
  return exempt ? undefined : webAddress(address.includes('://') ? address : `http://${address}`);
}

export function openUpstream(machine: Machine, authorities: string[]): Upstream {
  let context: tls.SecureContext | undefined;
  // Parsing the certificates takes tens of milliseconds, and tunnels never need them.
  const trusted = (): tls.SecureContext => (context ??= tls.createSecureContext({ ca: authorities }));
  const plain = new http.Agent({ keepAlive: true });

  function toProxy(proxy: URL, method: string, path: string, headers: http.OutgoingHttpHeaders): http.ClientRequest {
    const login = authorizationIn(proxy);
    const options = { method, path, headers: { ...headers, ...(login && { 'proxy-authorization': login }) } };
    return proxy.protocol === 'https:'
      ? https.request(proxy.origin, { ...options, agent: new https.Agent({ secureContext: trusted() }) })
      : http.request(proxy.origin, { ...options, agent: plain });
  }

  const dial = (target: Target): Promise<Socket> =>
    new Promise((resolve, reject) => {
      const proxy = proxyFor('https', target, machine);
      if (!proxy) {
        const socket = connect({ host: target.name, port: target.port, allowHalfOpen: true, noDelay: true });
        socket
          .on('connect', () => {
            resolve(socket);
          })
          .on('error', reject);
        return;
      }
      toProxy(proxy, 'CONNECT', authorityOf(target), { host: authorityOf(target) })
        .on('connect', ({ statusCode }, socket, head) => {
          socket.on('error', reject).unshift(head);
          if (statusCode === 200) resolve(socket);
          else socket.destroy(new Error(`The machine's proxy answered ${String(statusCode)}.`));
        })
        .on('error', reject)
        .end();
    });

  const secure = Object.assign(new https.Agent({ keepAlive: true }), {
    createConnection(
      to: { host: string; port: number | string },
      done: (error: Error | null, socket?: Duplex) => void,
    ): void {
      const identity = { host: to.host, servername: isIP(to.host) ? undefined : to.host };
      dial({ name: to.host, port: Number(to.port) }).then((socket) => {
        socket.allowHalfOpen = false;
        done(null, tls.connect({ ...identity, socket, secureContext: trusted() }));
      }, done);
    },
  });

  return {
    dial,
    request(url, method, given) {
      const headers = { ...given, host: url.host };
      if (url.protocol === 'https:') return https.request(url, { method, headers, agent: secure });
      const proxy = proxyFor('http', targetOf(url), machine);
      return proxy ? toProxy(proxy, method, url.href, headers) : http.request(url, { method, headers, agent: plain });
    },
    close() {
      plain.destroy();
      secure.destroy();
    },
  };
}

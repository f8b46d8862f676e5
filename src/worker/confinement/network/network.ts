import { createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { Failure } from '../../../core/failure.js';
import type { Machine } from '../machine.js';
import type { ManagerSettings } from '../registries/registry.js';
import { issueCertificate } from './certificate.js';
import { openGateway } from './gateway.js';
import { hostList, OWN_NAMES, targetOf, type Target } from './hosts.js';
import { Policy } from './policy.js';
import { trustInside, trustOf } from './trust.js';
import { openUpstream } from './upstream.js';

export interface NetworkOptions {
  hosts?: readonly string[];
  ports?: readonly number[];
  managers: Pick<ManagerSettings, 'registries' | 'authorities'>;
  machine: Machine;
  /** Closed to other users: whoever can open a socket in it can read the registries as the user. */
  folder: string;
}

export interface Network {
  env: Record<string, string>;
  files: Record<string, string>;
  /** The Unix socket for each loopback port that a sandbox has: those that all have, and `extra`. */
  doors(extra: readonly number[]): Map<number, string>;
  refusedHosts(): string[];
  close(): void;
}

/** Inside only. It is below the range that the kernel hands out, so it is never the meter's. */
export const PROXY_PORT = 28_431;

const mayListenOn = (port: number): boolean => Number.isInteger(port) && port >= 1024 && port <= 65_535;

function checkPort(port: number): void {
  if (mayListenOn(port) && port !== PROXY_PORT) return;
  const fix = `Give \`engine.ports\` ports from 1024 to 65535, other than ${PROXY_PORT}.`;
  throw new Failure('input', `Port ${port} cannot be opened in the sandbox.`, fix);
}

function proxyEnvironment(): Record<string, string> {
  const proxy = `http://127.0.0.1:${PROXY_PORT}`;
  const direct = [...OWN_NAMES, '::1'].join(',');
  return {
    ...{ HTTP_PROXY: proxy, HTTPS_PROXY: proxy, NO_PROXY: direct },
    ...{ http_proxy: proxy, https_proxy: proxy, no_proxy: direct },
    // Yarn 2 and later read only their own.
    ...{ YARN_HTTP_PROXY: proxy, YARN_HTTPS_PROXY: proxy },
  };
}

export async function openNetwork({ managers, machine, folder, ...options }: NetworkOptions): Promise<Network> {
  const { registries } = managers;
  const hosts = hostList(options.hosts ?? []);
  options.ports?.forEach(checkPort);
  const guarded = registries.filter(({ url, authorization }) => authorization && url.protocol === 'https:');
  const names = [...new Set(guarded.map(({ url }) => targetOf(url).name))];
  // Through a proxy, npm checks the certificate of an IP address against the proxy's own, or on an older Node `localhost`.
  const aliases = ['127.0.0.1', 'localhost'];
  const certificate = names.length > 0 ? await issueCertificate([...names, ...aliases], machine, folder) : undefined;
  const { roots, extras } = trustOf(machine, managers.authorities);
  const trust = trustInside({ roots, extras: certificate ? [...extras, certificate.authority] : extras });
  const upstream = openUpstream(machine, [...new Set([...roots, ...extras])]);
  const policy = new Policy(hosts, registries);
  const gateway = openGateway(policy, registries, upstream, certificate);

  const own = registries.map(({ url }) => targetOf(url)).filter(({ name }) => OWN_NAMES.includes(name));
  const common = [PROXY_PORT, ...(options.ports ?? []), ...hosts.ownPorts, ...own.map(({ port }) => port)];
  const targetAt = (port: number): Target => own.find((target) => target.port === port) ?? { name: '127.0.0.1', port };
  const servers = new Map<number, Server>();
  const sockets = new Set<Socket>();

  function door(port: number): [number, string] {
    const path = join(folder, `${port}.sock`);
    if (servers.has(port)) return [port, path];
    const server = createServer({ allowHalfOpen: true }, (socket) => {
      sockets.add(socket.on('error', () => socket.destroy()).on('close', () => sockets.delete(socket)));
      if (port === PROXY_PORT) gateway.proxy(socket);
      else gateway.pass(socket, targetAt(port));
    });
    // The socket exists on return. Should it not, bubblewrap fails and names it.
    servers.set(port, server.on('error', () => undefined).listen({ path, exclusive: true }));
    return [port, path];
  }

  return {
    env: { ...proxyEnvironment(), ...trust.env },
    files: trust.files,
    doors(extra) {
      extra.forEach(checkPort);
      return new Map([...common.filter(mayListenOn), ...extra].map(door));
    },
    refusedHosts: () => [...policy.refused],
    close() {
      for (const server of servers.values()) server.close();
      for (const socket of sockets) socket.destroy();
      upstream.close();
    },
  };
}

import { BlockList, isIP } from 'node:net';
import { Failure } from '../../../core/failure.js';

/** Where a connection is going. The name is in lower case, and an IPv6 address has no brackets. */
export interface Target {
  name: string;
  port: number;
}

const WEB_PORTS = [80, 443];
const HOST = /^(\*\.)?([a-z\d_][a-z\d_.-]{0,252}|\[[a-f\d:]+\])(?::(\d{1,5}))?$/;

const LOCAL = new BlockList();
for (const network of ['0.0.0.0/8', '127.0.0.0/8', '169.254.0.0/16', '::/127', 'fe80::/10']) {
  const [address = '', bits] = network.split('/');
  LOCAL.addSubnet(address, Number(bits), isIP(address) === 6 ? 'ipv6' : 'ipv4');
}

const unbracketed = (name: string): string => name.replace(/^\[|\]$/g, '');

export const targetOf = (url: URL): Target => ({
  name: unbracketed(url.hostname),
  port: Number(url.port) || (url.protocol === 'https:' ? 443 : 80),
});

export const authorityOf = ({ name, port }: Target): string => `${isIP(name) === 6 ? `[${name}]` : name}:${port}`;

export const isAt = (url: URL, target: Target): boolean => authorityOf(targetOf(url)) === authorityOf(target);

/** The entry of `engine.hosts` that would allow a target. Undefined for a name too odd to print in a report. */
export function entryFor(target: Target): string | undefined {
  const authority = authorityOf(target);
  if (!HOST.test(authority) || authority.startsWith('*')) return undefined;
  return WEB_PORTS.includes(target.port) ? authority.replace(/:\d+$/, '') : authority;
}

/** Names that mean the sandbox itself when used inside it, so that its programs do not send them to the proxy. */
export const OWN_NAMES = ['localhost', '127.0.0.1'];

/** This machine, or the link-local range in which clouds serve their credentials. */
export const isLocal = ({ name }: Target): boolean =>
  /(^|\.)localhost\.?$/.test(name) || (isIP(name) !== 0 && LOCAL.check(name, isIP(name) === 6 ? 'ipv6' : 'ipv4'));

export interface HostList {
  includes(target: Target): boolean;
  /** The entries that name a port on one of `OWN_NAMES`. */
  ownPorts: number[];
}

export function hostList(entries: readonly string[]): HostList {
  const rules = entries.map((entry) => {
    const [, wildcard, name, port] = HOST.exec(entry.toLowerCase()) ?? [];
    if (!name) {
      const fix = 'Write each entry of `engine.hosts` as `name`, `name:port` or `*.name`.';
      throw new Failure('input', `"${entry}" is not a host.`, fix);
    }
    return { wildcard, name: unbracketed(name), ports: port ? [Number(port)] : WEB_PORTS };
  });
  return {
    includes: (target) =>
      rules.some(
        ({ wildcard, name, ports }) =>
          ports.includes(target.port) && (wildcard ? target.name.endsWith(`.${name}`) : target.name === name),
      ),
    ownPorts: rules.flatMap(({ name, ports }) => (OWN_NAMES.includes(name) ? ports : [])),
  };
}

import { unescape } from 'node:querystring';
import type { Machine } from '../machine.js';

export interface Registry {
  /** Without its credential, and ending in a slash. */
  url: URL;
  /** The Authorization header. It never enters a sandbox. */
  authorization?: string;
  /** For a registry that says where its files are, which may be on another host. */
  index?: {
    /** A page that every such registry is likely to have, relative to `url`. */
    sample: string;
    isPage(url: URL): boolean;
    /** The files that a page links to. A link that ends in `/*` stands for all in that folder. */
    links(page: string): string[];
  };
}

/** How a package manager is set up on this machine, and what sets it up alike in a sandbox, less the credentials. */
export interface ManagerSettings {
  registries: Registry[];
  env: Record<string, string>;
  /** Texts, by their path in the sandbox. */
  files: Record<string, string>;
  /** Local folders of packages. */
  readable: string[];
  /** Files of certificates that it trusts. */
  authorities: string[];
  /** Its own config files, to be covered should one lie in a folder that is shown. */
  secretFiles: string[];
}

export interface Inquiry {
  machine: Machine;
  /** An empty project, so that no repository's settings count. */
  folder: string;
  /** What a program prints there; undefined if it is missing or fails. */
  ask: (argv: readonly [string, ...string[]], env?: Record<string, string>) => Promise<string | undefined>;
}

export type Manager = (inquiry: Inquiry) => Promise<Partial<ManagerSettings>>;

export const basic = (user: string, password: string): string =>
  `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;

/** The Authorization header for an address with a user in it. */
export const authorizationIn = ({ username, password }: URL): string | undefined =>
  username || password ? basic(unescape(username), unescape(password)) : undefined;

/** Undefined for anything but an HTTP or HTTPS address. */
export function webAddress(text: string, base?: URL): URL | undefined {
  const url = URL.parse(text, base?.href);
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

/** The registry at an address, with any password taken out of it; none if it is not a web address. */
export function registriesAt(address: string | undefined, more: Omit<Registry, 'url'> = {}): Registry[] {
  const url = webAddress(address ?? '');
  if (!url) return [];
  const authorization = authorizationIn(url) ?? more.authorization;
  return [{ ...more, url: new URL(url.origin + url.pathname.replace(/\/?$/, '/')), authorization }];
}

/** An address as it was written, less its user and password, since lock files record it to the letter. */
export const withoutCredential = (address: string): string => address.replace(/(?<=:\/\/)[^/\s,|]*@/g, '');

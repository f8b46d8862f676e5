import { unescape } from 'node:querystring';
import { webAddress, type Registry } from '../registries/registry.js';
import { authorityOf, entryFor, isAt, isLocal, targetOf, type HostList, type Target } from './hosts.js';

const MOST_REFUSALS = 20;

/** Some servers decode `..%2f` or drop `;…` before they resolve a path, which would lead out of a registry's own. */
const climbs = (url: URL): boolean => /[/\\]\.\.([/\\;]|$)/.test(unescape(unescape(url.pathname)));

/** Where commands may connect, and which of their requests earn a credential. It learns from what registries answer. */
export class Policy {
  readonly refused = new Set<string>();
  private readonly registries: Registry[];
  private readonly fileHosts = new Set<string>();
  /** Addresses that a registry linked to on its own host, with the credential that they then share. */
  private readonly linked = new Map<string, string>();

  constructor(
    private readonly hosts: HostList,
    registries: readonly Registry[],
  ) {
    this.registries = registries.toSorted((a, b) => b.url.href.length - a.url.href.length);
  }

  allows(target: Target): boolean {
    return (
      this.hosts.includes(target) ||
      this.fileHosts.has(authorityOf(target)) ||
      this.registries.some(({ url }) => isAt(url, target))
    );
  }

  noteRefusal(target: Target): void {
    const entry = entryFor(target);
    if (entry && this.refused.size < MOST_REFUSALS) this.refused.add(entry);
  }

  /** The origin, if this is a registry whose requests we must see: to add a credential, or as they are in clear. */
  inspected(target: Target): string | undefined {
    const seen = this.registries.filter(({ url, authorization }) => authorization ?? url.protocol === 'http:');
    return seen.find(({ url }) => isAt(url, target))?.url.origin;
  }

  /** The registries that an address is under, nearest first. */
  registriesOver(url: URL): Registry[] {
    const address = `${url.origin}${url.pathname}/`;
    return climbs(url) ? [] : this.registries.filter((registry) => address.startsWith(registry.url.href));
  }

  /** Only reads earn one, so nothing inside can publish or delete as the user. */
  authorizationFor(method: string, url: URL): string | undefined {
    if (method !== 'GET' && method !== 'HEAD') return undefined;
    const own = this.registriesOver(url).find((registry) => registry.authorization);
    return own?.authorization ?? this.linked.get(url.origin + url.pathname);
  }

  /** Takes in the links of a registry's page, or the redirect that it answered with. */
  learn(page: URL, links: readonly string[]): void {
    const authorization = this.authorizationFor('GET', page);
    for (const url of links.flatMap((link) => webAddress(link, page) ?? [])) {
      if (url.origin === page.origin) {
        if (!authorization || this.authorizationFor('GET', url)) continue;
        if (url.pathname.endsWith('/*')) this.registries.push({ url: new URL('.', url), authorization });
        else this.linked.set(url.origin + url.pathname, authorization);
      } else if (!isLocal(targetOf(url)) || isLocal(targetOf(page))) {
        this.fileHosts.add(authorityOf(targetOf(url)));
      }
    }
  }
}

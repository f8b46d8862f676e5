import { getProxyUrl } from '@actions/http-client/lib/proxy';
import { lazily } from '../core/remember.js';

type Fetch = (url: string, init: object) => Promise<unknown>;

/**
 * The `fetch` that reaches an address, by the runner's own rules for `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`.
 * Node's `setGlobalProxyFromEnv` would not last: on Node 24, loading the meter's undici replaces the global dispatcher.
 */
export function fetchFor(address: string): Fetch {
  const proxy = getProxyUrl(new URL(address));
  if (!proxy) return fetch;
  const dispatcher = lazily(async () => new (await import('undici')).ProxyAgent(proxy.href));
  return async (url, init) => (await import('undici')).fetch(url, { ...init, dispatcher: await dispatcher() });
}

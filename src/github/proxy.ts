import { getProxyUrl } from '@actions/http-client/lib/proxy';
import { lazily } from '../core/remember.js';
import type { Fetch } from './tunnel.js';

/**
 * The `fetch` that reaches an address, by the runner's own rules for `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`.
 * Node's `setGlobalProxyFromEnv` would not last: on Node 24, loading the meter's undici replaces the global dispatcher.
 */
export function fetchFor(address: string): Fetch {
  const proxy = getProxyUrl(new URL(address));
  if (!proxy) return fetch;
  const proxied = lazily(async () => (await import('./tunnel.js')).fetchThrough(proxy));
  return async (url, init) => (await proxied())(url, init);
}

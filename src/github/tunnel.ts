import { fetch, ProxyAgent } from 'undici';

export type Fetch = (url: string, init: object) => Promise<unknown>;

/** Load this file lazily, not undici itself: in the bundle, `import()` of a CommonJS package has no named exports. */
export function fetchThrough(proxy: URL): Fetch {
  const dispatcher = new ProxyAgent(proxy.href);
  return (url, init) => fetch(url, { ...init, dispatcher });
}

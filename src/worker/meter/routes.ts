import { anthropic } from './protocols/anthropic.js';
import { chat } from './protocols/chat.js';
import { gemini } from './protocols/gemini.js';
import type { Protocol } from './protocols/protocol.js';
import { responses } from './protocols/responses.js';

export interface Route {
  /** Null for a request with no body. */
  protocol: Protocol | null;
  free: boolean;
  version: string;
  /** What follows the version, with the query that we let through. */
  path: string;
  /** The model, where the path names it. */
  model: string | undefined;
}

const ENDPOINTS: readonly { method: string; path: RegExp; protocol: Protocol | null; free: boolean }[] = [
  { method: 'POST', path: /^\/messages$/, protocol: anthropic, free: false },
  { method: 'POST', path: /^\/messages\/count_tokens$/, protocol: anthropic, free: true },
  { method: 'POST', path: /^\/responses$/, protocol: responses, free: false },
  { method: 'POST', path: /^\/responses\/input_tokens$/, protocol: responses, free: true },
  { method: 'POST', path: /^\/chat\/completions$/, protocol: chat, free: false },
  { method: 'POST', path: /^\/models\/([\w.-]+):(?:streamG|g)enerateContent$/, protocol: gemini, free: false },
  { method: 'POST', path: /^\/models\/([\w.-]+):countTokens$/, protocol: gemini, free: true },
  { method: 'GET', path: /^\/models(?:\/[\w.-]+)?$/, protocol: null, free: true },
];
const QUERY = ['beta=true', 'alt=sse'];
const VERSION = /^\/v1(?:beta|alpha)?(?=\/)/;

/** Finds the model endpoint that a request is for. The version in its path is optional. */
export function routeOf(method: string, url: URL): Route | null {
  const path = url.pathname.replace(VERSION, '');
  const endpoint = ENDPOINTS.find((each) => each.method === method && each.path.test(path));
  if (!endpoint) return null;
  const query = QUERY.filter((pair) => url.search.slice(1).split('&').includes(pair)).join('&');
  return {
    protocol: endpoint.protocol,
    free: endpoint.free,
    version: VERSION.exec(url.pathname)?.[0] ?? (endpoint.protocol === gemini ? '/v1beta' : '/v1'),
    path: query ? `${path}?${query}` : path,
    model: endpoint.path.exec(path)?.[1],
  };
}

/** The path at the provider. A base URL that has a version of its own, such as `/api/v1`, keeps it. */
export function providerPath(base: URL, route: Route): string {
  const prefix = base.pathname.replace(/\/+$/, '');
  return prefix + (/\/v\d\w*(\/|$)/.test(prefix) ? '' : route.version) + route.path;
}

import type { GitHub } from './client.js';
import { Sweep } from './sweep.js';

export interface Page<T> {
  nodes: T[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export interface Actor {
  __typename: string;
  login: string;
}

export const PAGE_INFO = 'pageInfo { hasNextPage endCursor }';
export const ACTOR = '{ __typename login }';
export const LABELS = `labels(first: 100) { nodes { name } }`;

export interface Labelled {
  labels: { nodes: { name: string }[] };
}

export function labelsOf({ labels }: Labelled): string[] {
  return labels.nodes.map(({ name }) => name.toLowerCase());
}

/** GraphQL drops a bot's `[bot]` suffix. We keep it, or a user could pass for the bot of the same name. */
export function loginOf(actor: Actor | null): string {
  if (!actor) return 'ghost';
  return actor.__typename === 'Bot' ? `${actor.login.replace(/\[bot\]$/, '')}[bot]` : actor.login;
}

/** Every node of a connection of the repository. `field` must take `$after`; `first` is a page that was already read. */
export async function allNodes<T>(github: GitHub, field: string, first?: Page<T>): Promise<T[]> {
  const next = async (after: string | null): Promise<Page<T>> =>
    (await github.query<{ page: Page<T> }>(`page: ${field}`, { after })).page;
  let page = first ?? (await next(null));
  const nodes = [...page.nodes];
  while (page.pageInfo.hasNextPage) {
    page = await next(page.pageInfo.endCursor);
    nodes.push(...page.nodes);
  }
  return nodes;
}

/** Reads one field of the repository for each key, at most `size` to a request. The answers keep the keys' order. */
export function readEach<K, T>(
  github: GitHub,
  keys: readonly K[],
  size: number,
  field: (key: K, variable: (text: string) => string) => string,
): Promise<T[]> {
  return new Sweep(github).read(keys.map((key) => ({ field: (variable) => field(key, variable), share: 1 / size })));
}

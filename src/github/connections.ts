import { ApiFailure, type GitHub, TooHeavy } from './client.js';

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

/** GitHub ends a query after ten seconds with a 502 or 504, or sooner if it takes too much of something else. */
function isTooHeavy(error: unknown): boolean {
  return error instanceof TooHeavy || (error instanceof ApiFailure && [502, 504].includes(error.status));
}

/**
 * Reads one field of the repository for each key, `size` to a request, or fewer if GitHub gives up on that many.
 * The answers keep the keys' order.
 */
export async function readEach<K, T>(
  github: GitHub,
  keys: readonly K[],
  size: number,
  field: (key: K, variable: (text: string) => string) => string,
): Promise<T[]> {
  const answers: T[] = [];
  for (let start = 0; start < keys.length; start += size) {
    const strings = new Map<string, string>();
    const variable = (text: string): string => {
      if (!strings.has(text)) strings.set(text, `s${strings.size}`);
      return `$${strings.get(text) ?? ''}`;
    };
    const fields = keys.slice(start, start + size).map((key, index) => `k${index}: ${field(key, variable)}`);
    try {
      const data = await github.query<Record<string, T>>(
        fields.join('\n'),
        Object.fromEntries([...strings].map(([text, name]) => [name, text])),
      );
      answers.push(...fields.map((_, index) => data[`k${index}`] as T));
    } catch (error) {
      if (fields.length === 1 || !isTooHeavy(error)) throw error;
      return [...answers, ...(await readEach<K, T>(github, keys.slice(start), Math.ceil(fields.length / 4), field))];
    }
  }
  return answers;
}

import { isObject, objectsOf, same, type Json } from './json.js';
import type { Tokens } from './meter.js';
import { Inspection } from './protocols/inspection.js';
import type { Ask, Protocol } from './protocols/protocol.js';

export interface Bound extends Ask {
  /** No provider will count more input tokens than this. */
  input: number;
  /** Records the provider's own count, which tightens the bound on the conversation's next request. */
  learn(reported: Tokens): void;
}

interface Counted {
  settings: string;
  items: unknown[];
  tokens: number;
}

/** The provider's own prompt for tool use, and its framing of the conversation. */
const PREAMBLE_TOKENS = 1000;
const REMEMBERED_REQUESTS = 8;
/** Fields that change between the requests of one conversation and never reach the model. */
const UNSEEN = ['metadata', 'client_metadata'];
/** Models that search or write media, at prices that no output limit bounds. */
const UNBOUNDED_MODEL = /image|audio|tts|realtime|-search|deep-research|sonar|:online/;

/** A token covers at least one byte, counted after any normalization that lengthens the text. */
const mostTokens = (text: string): number =>
  Math.max(Buffer.byteLength(text), Buffer.byteLength(text.normalize('NFKC')));

const unmarked = (part: Json): Json =>
  'cache_control' in part ? Object.fromEntries(Object.entries(part).filter(([key]) => key !== 'cache_control')) : part;

/** Clients move their cache markers from one request to the next. */
function canonical(item: unknown): unknown {
  if (!isObject(item) || !Array.isArray(item.content)) return item;
  const content = item.content.map((part: unknown) => (isObject(part) ? unmarked(part) : part));
  return { ...item, content };
}

/**
 * Bounds requests by their bytes. That is about four times too high for code and prose, so a request that continues
 * a counted one is bounded by that count and the bytes of what is new.
 */
export class Bounds {
  private counted: Counted[] = [];

  constructor(private readonly allowed: readonly string[]) {}

  /** Throws a `Failure` for a request that has no bound. */
  of(protocol: Protocol, model: string, body: Json): Bound {
    const inspection = new Inspection(protocol.imageTokens, this.allowed);
    if (UNBOUNDED_MODEL.test(model)) inspection.only('model', model, []);
    const ask = protocol.inspectSettings(body, inspection);
    const seen = Object.entries(body).filter(([name]) => name !== protocol.history && !UNSEEN.includes(name));
    const settings = JSON.stringify([model, seen]);
    const settingsTokens = mostTokens(settings) + inspection.surcharge;

    const history = [body[protocol.history] ?? []].flat();
    const items = history.map(canonical);
    const surcharges = history.map((item) => {
      inspection.surcharge = 0;
      for (const each of objectsOf(item)) protocol.inspectItem(each, inspection);
      return inspection.surcharge;
    });
    const tokensFrom = (start: number): number =>
      items
        .slice(start)
        .reduce<number>((sum, item, at) => sum + mostTokens(JSON.stringify(item)) + (surcharges[start + at] ?? 0), 0);

    const earlier = this.continued(settings, items);
    const input = earlier ? earlier.tokens + tokensFrom(earlier.shared) : settingsTokens + tokensFrom(0);
    return {
      ...ask,
      input: input + PREAMBLE_TOKENS,
      learn: ({ input, cacheRead, cacheWrite, output }) => {
        // A provider that reports no input has not counted it.
        if (input + cacheRead + cacheWrite === 0) return;
        // Output is included because hidden reasoning comes back as input.
        const tokens = input + cacheRead + cacheWrite + output;
        this.counted = [{ settings, items, tokens }, ...this.counted].slice(0, REMEMBERED_REQUESTS);
      },
    };
  }

  /** The last item may differ, because a client rewrites it as it moves its cache marker on. */
  private continued(settings: string, items: unknown[]): { tokens: number; shared: number } | undefined {
    for (const earlier of this.counted) {
      const length = earlier.settings === settings ? shared(items, earlier.items) : 0;
      if (length >= Math.max(1, earlier.items.length - 1)) return { tokens: earlier.tokens, shared: length };
    }
    return undefined;
  }
}

function shared(items: unknown[], earlier: unknown[]): number {
  const difference = earlier.findIndex((item, at) => !same(item, items[at]));
  return difference === -1 ? earlier.length : difference;
}

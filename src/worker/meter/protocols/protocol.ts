import type { Json } from '../json.js';
import type { Tokens } from '../meter.js';
import type { Inspection } from './inspection.js';

export interface Reported extends Tokens {
  /** The part of `cacheWrite` that is kept for an hour, at a higher price. */
  cacheWriteHour?: number;
}

/** What a request asks the model to write. */
export interface Ask {
  /** The output limit for each choice: the request's own, or the one we give a request that has none. */
  limit: number;
  choices: number;
}

/** Fed each event of a reply, or a whole unstreamed reply. Gives usage only once generation has ended. */
export type UsageReader = (event: Json) => Reported | undefined;

export interface Protocol {
  /** The field that holds the conversation. */
  history: string;
  /** The most input tokens that one image can cost. */
  imageTokens: number;
  /** Rewrites alternative spellings, so that none escapes inspection. */
  normalize?(body: Json): Json;
  /** Inspects everything but the conversation. */
  inspectSettings(body: Json, inspection: Inspection): Ask;
  inspectItem(item: Json, inspection: Inspection): void;
  /** The request as it is forwarded: held to `limit` output tokens a choice, and asking for usage. */
  limited(body: Json, limit: number, providerHost: string): Json;
  usageReader(choices: number): UsageReader;
}

export const DEFAULT_LIMIT = 32_000;

export const words = (text: string): string[] => text.trim().split(/\s+/);

/** Usage from a provider whose input count includes its cache. */
export function splitInput(all: number, cacheRead: number, cacheWrite: number, output: number): Reported {
  return { input: Math.max(0, all - cacheRead - cacheWrite), cacheRead, cacheWrite, output };
}

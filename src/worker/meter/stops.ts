import { objectOf, objectsOf, parseJson, textOf, type Json } from './json.js';
import type { Cost, Hold, Stop, StopKind } from './meter.js';

const FIXES: Record<StopKind, string> = {
  exhausted: 'The work can continue under a new hold.',
  'too-small': 'Raise the budget, or shorten the brief.',
  'bad-key': "Set the model key (`PLATE_MODEL_KEY`) to one that is valid for this agent's provider and model.",
  'bad-model': "Check the agent's model and provider URL.",
  'usage-limit': "Add credit or raise the limit at the provider, or wait for the provider's limit to reset.",
  outage: 'Try again once the provider is back.',
};
// Providers give these no status of their own: Google's bad key and Anthropic's empty balance are both a 400.
const BAD_KEY = /API_KEY_INVALID|API key (not valid|expired)/;
const NO_CREDIT = /insufficient_quota|billing_(error|hard_limit)|credit balance|usage limits?\b|spend limit/i;

export const stopOf = (kind: StopKind, message: string): Stop => ({ kind, message, fix: FIXES[kind] });

const describe = ({ tokens, usd }: Hold): string =>
  `${tokens.toLocaleString('en-US')} tokens${usd === null ? '' : ` and $${usd.toFixed(2)}`}`;

export function holdStop(hold: Hold, needs: Cost, untouched: boolean): Stop {
  const wanted = describe({ tokens: needs.tokens, usd: hold.usd === null ? null : needs.usd });
  const stop = untouched
    ? stopOf('too-small', `The hold of ${describe(hold)} is too small for one request, which needs ${wanted}.`)
    : stopOf('exhausted', `The hold of ${describe(hold)} has too little left for a request that needs ${wanted}.`);
  return { ...stop, needs: { tokens: needs.tokens, usd: needs.usd } };
}

export interface Rejection {
  stop: Stop;
  /** `retry`: it may pass soon. `final`: no request will succeed. `request`: another model or path still might. */
  scope: 'retry' | 'final' | 'request';
}

/** What a provider's error reply means for the work. Null if it is only about this request's content. */
export function rejectionOf(status: number, body: string): Rejection | null {
  const detail = textOf(objectOf(objectsOf(parseJson(body))[0]?.error).message).slice(0, 300);
  const answer = `The provider answered ${status}${detail ? `: ${detail}` : '.'}`;
  // The detail is left out here, since it may quote part of the key.
  const badKey = stopOf('bad-key', `The provider rejected the model key (${status}).`);
  if (status === 401 || (status === 400 && BAD_KEY.test(body))) return { stop: badKey, scope: 'final' };
  if (status === 402 || NO_CREDIT.test(body)) return { stop: stopOf('usage-limit', answer), scope: 'final' };
  if (status === 403) return { stop: badKey, scope: 'request' };
  if (status === 429) return { stop: stopOf('usage-limit', answer), scope: 'retry' };
  if (status === 408 || status >= 500) return { stop: stopOf('outage', answer), scope: 'retry' };
  if (status === 404 || status < 400) return { stop: stopOf('bad-model', answer), scope: 'request' };
  return null;
}

/** A gateway that gave up waiting says nothing about what the model behind it did. */
export const mayHaveRun = (status: number): boolean => status === 408 || (status > 500 && ![503, 529].includes(status));

/** The provider's trouble, where an event in a successful stream reports some. */
export function streamStop(event: Json): Stop | null {
  const error = objectOf(event.error ?? objectOf(event.response).error ?? (event.type === 'error' ? event : null));
  const code = [error.type, error.code, error.status].map(textOf).join(' ').trim();
  const message = `The provider ended a reply with an error (${code}).`;
  if (/rate_limit|quota|RESOURCE_EXHAUSTED/.test(code)) return stopOf('usage-limit', message);
  return /overloaded|api_error|server_error|UNAVAILABLE|INTERNAL/.test(code) ? stopOf('outage', message) : null;
}

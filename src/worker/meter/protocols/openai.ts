import { countOf, isCount, objectOf, type Json } from '../json.js';
import type { Inspection } from './inspection.js';
import { splitInput, words, type Reported } from './protocol.js';

/** What Responses and Chat Completions have in common. */
const FIELDS = words(`model stream stream_options tools tool_choice parallel_tool_calls temperature top_p top_logprobs
  store metadata user safety_identifier prompt_cache_key prompt_cache_retention prompt_cache_options service_tier`);

/** gpt-4o-mini is the dearest: eight tiles of 5,667 tokens, and 2,833 more. */
export const IMAGE_TOKENS = 50_000;

export function inspectFields(body: Json, ownFields: readonly string[], inspection: Inspection): void {
  inspection.fields(body, [...FIELDS, ...ownFields]);
  inspection.only('service tier', body.service_tier, ['auto', 'default', 'flex']);
}

export function readUsage(usage: Json, inputName: string, outputName: string): Reported | undefined {
  const { [inputName]: input, [outputName]: output } = usage;
  if (!isCount(input) || !isCount(output)) return undefined;
  const cache = objectOf(usage[`${inputName}_details`]);
  // Some compatible providers count reasoning in the total alone.
  const written = Math.max(output, countOf(usage.total_tokens) - input);
  return splitInput(input, countOf(cache.cached_tokens), countOf(cache.cache_write_tokens), written);
}

import { objectOf, objectsOf } from '../json.js';
import { IMAGE_TOKENS, inspectFields, readUsage } from './openai.js';
import { words, type Protocol } from './protocol.js';

const FIELDS = words(`messages max_tokens max_completion_tokens n stop seed response_format reasoning_effort verbosity
  frequency_penalty presence_penalty logit_bias logprobs top_k functions function_call`);
const LIMITS = ['max_completion_tokens', 'max_tokens'];
/** Many models on this protocol reject a higher limit. */
const DEFAULT_LIMIT = 16_384;
/** OpenAI's reasoning models reject `max_tokens`, and other providers may silently ignore its successor. */
const OPENAI_HOST = /(^|\.)(openai\.com|azure\.com)$/;

export const chat: Protocol = {
  history: 'messages',
  imageTokens: IMAGE_TOKENS,

  inspectSettings(body, inspection) {
    inspectFields(body, FIELDS, inspection);
    for (const tool of objectsOf(body.tools)) inspection.only('tool type', tool.type, ['function', 'custom']);
    const limit = Math.min(...LIMITS.map((name) => inspection.positive(name, body[name], Infinity)));
    return { limit: limit === Infinity ? DEFAULT_LIMIT : limit, choices: inspection.positive('n', body.n, 1) };
  },

  inspectItem(message, inspection) {
    if (message.audio) inspection.refuse('audio');
    for (const part of objectsOf(message.content)) {
      inspection.only('content type', part.type, ['text', 'refusal', 'image_url']);
      if (part.type === 'image_url') inspection.imageUrl(objectOf(part.image_url).url);
    }
  },

  limited(body, limit, providerHost) {
    const names = LIMITS.filter((name) => body[name]);
    if (names.length === 0) names.push(OPENAI_HOST.test(providerHost) ? 'max_completion_tokens' : 'max_tokens');
    return {
      ...body,
      ...Object.fromEntries(names.map((name) => [name, limit])),
      ...(body.stream ? { stream_options: { ...objectOf(body.stream_options), include_usage: true } } : {}),
    };
  },

  usageReader(choices) {
    const finished = new Set<unknown>();
    return (event) => {
      for (const choice of objectsOf(event.choices)) if (choice.finish_reason) finished.add(choice.index);
      // Some providers send a running total with every chunk.
      if (event.object !== 'chat.completion' && finished.size < choices) return undefined;
      return readUsage(objectOf(event.usage), 'prompt_tokens', 'completion_tokens');
    };
  },
};

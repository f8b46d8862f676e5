import { countOf, isCount, objectOf, objectsOf, textOf, type Json } from '../json.js';
import type { Inspection } from './inspection.js';
import { DEFAULT_LIMIT, words, type Protocol } from './protocol.js';

const FIELDS = words(`model messages system max_tokens stream tools tool_choice thinking temperature top_p top_k
  stop_sequences metadata output_config output_format cache_control context_management service_tier speed`);
const BLOCKS = words('text image tool_use tool_result thinking redacted_thinking');
/** Tools that the client runs but Anthropic defines, in a prompt that the request does not carry. */
const PREDEFINED_TOOL = /^(bash|text_editor|memory)_\d+$/;
const PREDEFINED_TOOL_TOKENS = 2000;
const LEAST_THINKING = 1024;

function inspectBlocks(content: unknown, inspection: Inspection): void {
  for (const block of objectsOf(content)) {
    inspection.only('content type', block.type, BLOCKS);
    if (block.type === 'image') {
      const source = objectOf(block.source);
      inspection.image(source.type === 'base64' ? source.data : undefined);
    }
    inspectBlocks(block.content, inspection);
  }
}

export const anthropic: Protocol = {
  history: 'messages',
  imageTokens: 6000,

  inspectSettings(body, inspection) {
    inspection.fields(body, FIELDS);
    inspection.only('service tier', body.service_tier, ['auto', 'standard_only']);
    inspection.only('speed', body.speed, ['standard']);
    inspectBlocks(body.system, inspection);
    for (const tool of objectsOf(body.tools)) {
      if (PREDEFINED_TOOL.test(textOf(tool.type))) inspection.surcharge += PREDEFINED_TOOL_TOKENS;
      else inspection.only('tool type', tool.type, ['custom']);
    }
    // Clearing only shrinks the input; compaction samples the model again.
    for (const { type } of objectsOf(objectOf(body.context_management).edits)) {
      if (!textOf(type).startsWith('clear_')) inspection.only('context edit', type, []);
    }
    return { limit: inspection.positive('max_tokens', body.max_tokens, DEFAULT_LIMIT), choices: 1 };
  },

  inspectItem: (message, inspection) => {
    inspectBlocks(message.content, inspection);
  },

  limited(body, limit) {
    const thinking = objectOf(body.thinking);
    if (limit === body.max_tokens || countOf(thinking.budget_tokens) < limit) return { ...body, max_tokens: limit };
    // The API rejects a thinking budget that is not below the limit.
    const budget = Math.max(LEAST_THINKING, Math.floor(limit / 2));
    return { ...body, max_tokens: limit, thinking: { ...thinking, budget_tokens: budget } };
  },

  usageReader() {
    // A stream reports input as it starts, then running totals in which what has not changed may be null.
    const usage: Json = {};
    return (event) => {
      const message = objectOf(event.message ?? event);
      const latest = objectOf(message.usage);
      for (const [name, value] of Object.entries(latest)) usage[name] = value ?? usage[name];
      const ended = event.type === 'message' || objectOf(event.delta).stop_reason;
      if (!ended || !isCount(usage.input_tokens) || !isCount(latest.output_tokens)) return undefined;
      return {
        input: usage.input_tokens,
        cacheRead: countOf(usage.cache_read_input_tokens),
        cacheWrite: countOf(usage.cache_creation_input_tokens),
        cacheWriteHour: countOf(objectOf(usage.cache_creation).ephemeral_1h_input_tokens),
        output: latest.output_tokens,
      };
    };
  },
};

import type { Entry } from './script.js';
import { list, plain, type Completion, type Wire } from './wire.js';

function entryOf(role: string, block): Entry {
  if (block.type === 'tool_use') return { kind: 'call', text: JSON.stringify(block.input) };
  if (block.type === 'tool_result') return { kind: 'result', text: plain(block.content) };
  return { kind: role === 'assistant' ? 'said' : role === 'user' ? 'user' : 'system', text: plain(block) };
}

function whole({ id, model, text, call, cut, usage }: Completion) {
  return {
    id: `msg_${id}`,
    type: 'message',
    role: 'assistant',
    model,
    content: [call ? { type: 'tool_use', id: `toolu_${id}`, ...call } : { type: 'text', text }],
    stop_reason: cut ? 'max_tokens' : call ? 'tool_use' : 'end_turn',
    usage: usage && {
      input_tokens: usage.input,
      cache_read_input_tokens: usage.cacheRead,
      cache_creation_input_tokens: usage.cacheWrite,
      output_tokens: usage.output,
    },
  };
}

export const anthropic: Wire = {
  name: 'anthropic',
  path: /\/v1\/messages$/,
  read(body) {
    if (!body.max_tokens) throw new Error('max_tokens: Field required');
    const budget = body.thinking?.budget_tokens;
    if (budget >= body.max_tokens || budget < 1024) throw new Error('thinking.budget_tokens is out of range');
    const entries = list(body.messages).flatMap(({ role, content }) => list(content).map((b) => entryOf(role, b)));
    return {
      entries: [{ kind: 'system', text: plain(body.system) }, ...entries],
      tools: list(body.tools).map((tool) => tool.name),
      limit: body.max_tokens,
    };
  },
  whole,
  events(completion) {
    const { content, stop_reason, usage, ...message } = whole(completion);
    const { call, text } = completion;
    const start = { ...message, content: [], stop_reason: null, usage: usage && { ...usage, output_tokens: 1 } };
    const delta = call
      ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
      : { type: 'text_delta', text };
    return [
      { type: 'message_start', message: start },
      {
        type: 'content_block_start',
        index: 0,
        content_block: { ...content[0], ...(call ? { input: {} } : { text: '' }) },
      },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      {
        type: 'message_delta',
        delta: { stop_reason },
        usage: usage && { input_tokens: null, output_tokens: usage.output_tokens },
      },
      { type: 'message_stop' },
    ];
  },
};

import type { Entry } from './script.js';
import { allInput, list, plain, times, type Completion, type Wire } from './wire.js';

const KINDS: Record<string, Entry['kind']> = { user: 'user', assistant: 'said', tool: 'result' };

const entryOf = (message): Entry =>
  message.tool_calls?.length
    ? { kind: 'call', text: JSON.stringify(message.tool_calls) }
    : { kind: KINDS[message.role] ?? 'system', text: plain(message.content) };

function whole({ id, model, text, call, choices, cut, usage }: Completion) {
  const calls = call && [
    {
      index: 0,
      id: `call_${id}`,
      type: 'function',
      function: { name: call.name, arguments: JSON.stringify(call.input) },
    },
  ];
  return {
    id: `chatcmpl-${id}`,
    object: 'chat.completion',
    created: 0,
    model,
    choices: times(choices, (index) => ({
      index,
      message: { role: 'assistant', content: call ? null : text, tool_calls: calls },
      finish_reason: cut ? 'length' : call ? 'tool_calls' : 'stop',
    })),
    usage: usage && {
      prompt_tokens: allInput(usage),
      prompt_tokens_details: { cached_tokens: usage.cacheRead, cache_write_tokens: usage.cacheWrite },
      completion_tokens: usage.output,
      total_tokens: allInput(usage) + usage.output,
    },
  };
}

export const chat: Wire = {
  name: 'chat',
  path: /\/v1\/chat\/completions$/,
  read: (body) => ({
    entries: list(body.messages).map(entryOf),
    tools: list(body.tools).map((tool) => (tool.function ?? tool.custom).name),
    limit: body.max_completion_tokens ?? body.max_tokens,
    choices: body.n,
  }),
  whole,
  events(completion, body) {
    const { choices, usage, ...rest } = whole(completion);
    const chunk = { ...rest, object: 'chat.completion.chunk' };
    return [
      ...choices.map(({ index, message }) => ({ ...chunk, choices: [{ index, delta: message, finish_reason: null }] })),
      ...choices.map(({ index, finish_reason }) => ({ ...chunk, choices: [{ index, delta: {}, finish_reason }] })),
      ...(usage && body.stream_options?.include_usage ? [{ ...chunk, choices: [], usage }] : []),
      '[DONE]',
    ];
  },
};

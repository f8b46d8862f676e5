import type { Entry } from './script.js';
import { allInput, list, plain, type Completion, type Wire } from './wire.js';

function entryOf(item): Entry {
  if (typeof item === 'string') return { kind: 'user', text: item };
  if (item.type?.endsWith('_call_output')) return { kind: 'result', text: plain(item.output) };
  if (item.type?.endsWith('_call')) return { kind: 'call', text: item.arguments ?? item.input };
  const kind = item.role === 'assistant' ? 'said' : item.role === 'user' ? 'user' : 'system';
  return { kind, text: plain(item.content) };
}

const toolNames = (holder): string[] =>
  list(holder.tools).flatMap((tool) => (tool.tools ? toolNames(tool) : [tool.name ?? tool.type]));

function itemOf({ id, text, call }: Completion) {
  const content = [{ type: 'output_text', text, annotations: [] }];
  if (!call) return { type: 'message', id: `msg_${id}`, role: 'assistant', status: 'completed', content };
  const shared = { id: `fc_${id}`, call_id: `call_${id}`, name: call.name, status: 'completed' };
  if (typeof call.input === 'string') return { type: 'custom_tool_call', ...shared, input: call.input };
  return { type: 'function_call', ...shared, arguments: JSON.stringify(call.input) };
}

function whole(completion: Completion) {
  const { id, model, cut, usage } = completion;
  return {
    id: `resp_${id}`,
    object: 'response',
    created_at: 0,
    model,
    status: cut ? 'incomplete' : 'completed',
    incomplete_details: cut ? { reason: 'max_output_tokens' } : null,
    output: [{ type: 'reasoning', id: `rs_${id}`, summary: [], encrypted_content: 'c2VjcmV0' }, itemOf(completion)],
    usage: usage && {
      input_tokens: allInput(usage),
      input_tokens_details: { cached_tokens: usage.cacheRead, cache_write_tokens: usage.cacheWrite },
      output_tokens: usage.output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: allInput(usage) + usage.output,
    },
  };
}

export const responses: Wire = {
  name: 'responses',
  path: /\/v1\/responses$/,
  read: (body) => ({
    entries: [{ kind: 'system', text: plain(body.instructions) }, ...list(body.input).map(entryOf)],
    tools: [body, ...list(body.input)].flatMap(toolNames),
    limit: body.max_output_tokens,
  }),
  whole,
  events(completion) {
    const response = whole(completion);
    const [reasoning, item] = response.output;
    const delta = { item_id: item.id, output_index: 1, content_index: 0, delta: completion.text };
    return [
      { type: 'response.created', response: { ...response, status: 'in_progress', output: [], usage: null } },
      { type: 'response.output_item.added', output_index: 0, item: reasoning },
      { type: 'response.output_item.done', output_index: 0, item: reasoning },
      { type: 'response.output_item.added', output_index: 1, item: item.content ? { ...item, content: [] } : item },
      ...(completion.call ? [] : [{ type: 'response.output_text.delta', ...delta }]),
      { type: 'response.output_item.done', output_index: 1, item },
      { type: `response.${response.status}`, response },
    ].map((event, sequence_number) => ({ ...event, sequence_number }));
  },
};

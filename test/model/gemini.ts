import type { Entry } from './script.js';
import { allInput, list, plain, times, type Completion, type Wire } from './wire.js';

function entryOf(role: string, part): Entry {
  if (part.functionCall) return { kind: 'call', text: JSON.stringify(part.functionCall.args) };
  const response = part.functionResponse?.response;
  if (response) return { kind: 'result', text: response.output ?? JSON.stringify(response) };
  return { kind: role === 'model' ? 'said' : 'user', text: plain(part) };
}

function whole({ id, model, text, call, choices, cut, usage }: Completion) {
  const parts = [call ? { functionCall: { name: call.name, args: call.input } } : { text }];
  const thoughts = Math.floor((usage?.output ?? 0) / 3);
  return {
    responseId: id,
    modelVersion: model,
    candidates: times(choices, (index) => ({
      index,
      content: { role: 'model', parts },
      finishReason: cut ? 'MAX_TOKENS' : 'STOP',
    })),
    usageMetadata: usage && {
      promptTokenCount: allInput(usage),
      cachedContentTokenCount: usage.cacheRead,
      candidatesTokenCount: usage.output - thoughts,
      thoughtsTokenCount: thoughts,
      totalTokenCount: allInput(usage) + usage.output,
    },
  };
}

export const gemini: Wire = {
  name: 'gemini',
  path: /\/v1beta\/models\/([^/:]+):(?:streamG|g)enerateContent$/,
  read: (body) => ({
    entries: [
      { kind: 'system', text: plain(body.systemInstruction?.parts) },
      ...list(body.contents).flatMap(({ role, parts }) => list(parts).map((part) => entryOf(role, part))),
    ],
    tools: list(body.tools).flatMap((tool) => list(tool.functionDeclarations).map(({ name }) => name)),
    limit: body.generationConfig?.maxOutputTokens,
    choices: body.generationConfig?.candidateCount,
  }),
  whole,
  events(completion) {
    const last = whole(completion);
    const input = last.usageMetadata?.promptTokenCount;
    // Every chunk carries usage, but only the last one's is complete.
    const first = {
      ...last,
      candidates: [{ index: 0, content: { role: 'model', parts: [{ text: 'Thinking.', thought: true }] } }],
      usageMetadata: last.usageMetadata && { promptTokenCount: input, totalTokenCount: input },
    };
    return [first, last];
  },
};

import { countOf, isCount, objectOf, objectsOf, textOf, type Json } from '../json.js';
import type { Inspection } from './inspection.js';
import { DEFAULT_LIMIT, splitInput, words, type Protocol } from './protocol.js';

const FIELDS = words('model contents systemInstruction tools toolConfig safetySettings generationConfig labels');
const CONFIG = words(`maxOutputTokens candidateCount thinkingConfig temperature topP topK seed stopSequences
  responseMimeType responseSchema responseJsonSchema responseModalities presencePenalty frequencyPenalty
  responseLogprobs logprobs mediaResolution`);
const PARTS = words('text thought thoughtSignature functionCall functionResponse inlineData mediaResolution');

/** The API takes every field in snake case too. */
const camelCased = (value: unknown): Json =>
  Object.fromEntries(
    Object.entries(objectOf(value)).map(([name, field]) => [
      name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase()),
      field,
    ]),
  );

function inspectParts(holder: unknown, inspection: Inspection): void {
  for (const part of objectsOf(objectOf(holder).parts).map(camelCased)) {
    inspection.fields(part, PARTS);
    if (part.inlineData) {
      const { mimeType, data } = camelCased(part.inlineData);
      if (!textOf(mimeType).startsWith('image/')) inspection.refuse('a document, audio or video');
      inspection.image(data);
    }
    if (part.functionResponse) inspectParts(part.functionResponse, inspection);
  }
}

export const gemini: Protocol = {
  history: 'contents',
  imageTokens: 8000,

  normalize(original) {
    const body = camelCased(original);
    return body.generationConfig ? { ...body, generationConfig: camelCased(body.generationConfig) } : body;
  },

  inspectSettings(body, inspection) {
    const config = objectOf(body.generationConfig);
    inspection.fields(body, FIELDS);
    inspection.fields(config, CONFIG);
    for (const modality of [config.responseModalities].flat()) inspection.only('modality', modality, ['TEXT']);
    for (const tool of objectsOf(body.tools)) inspection.fields(camelCased(tool), ['functionDeclarations']);
    inspectParts(body.systemInstruction, inspection);
    return {
      limit: inspection.positive('maxOutputTokens', config.maxOutputTokens, DEFAULT_LIMIT),
      choices: inspection.positive('candidateCount', config.candidateCount, 1),
    };
  },

  inspectItem: inspectParts,

  // The limit covers thinking as well. A thinking budget is only a hint, so nothing rests on it.
  limited: (body, limit) => ({
    ...body,
    generationConfig: { ...objectOf(body.generationConfig), maxOutputTokens: limit },
  }),

  usageReader(choices) {
    const finished = new Set<number>();
    return (event) => {
      for (const { finishReason, index } of objectsOf(event.candidates)) if (finishReason) finished.add(countOf(index));
      const usage = objectOf(event.usageMetadata);
      const input = usage.promptTokenCount;
      if (finished.size < choices || !isCount(input)) return undefined;
      const written = countOf(usage.candidatesTokenCount) + countOf(usage.thoughtsTokenCount);
      const output = Math.max(written, countOf(usage.totalTokenCount) - input);
      return splitInput(input, countOf(usage.cachedContentTokenCount), 0, output);
    };
  },
};

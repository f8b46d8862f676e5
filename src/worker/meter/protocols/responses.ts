import { objectOf, objectsOf, textOf } from '../json.js';
import type { Inspection } from './inspection.js';
import { IMAGE_TOKENS, inspectFields, readUsage } from './openai.js';
import { DEFAULT_LIMIT, words, type Protocol } from './protocol.js';

const FIELDS = words('input instructions max_output_tokens reasoning text include client_metadata truncation');
const ITEMS = words(`message reasoning additional_tools configuration_update function_call function_call_output
  custom_tool_call custom_tool_call_output local_shell_call local_shell_call_output apply_patch_call
  apply_patch_call_output tool_search_call tool_search_output`);
const PARTS = words('input_text output_text text refusal reasoning_text input_image');
/** Tools that the client runs but OpenAI defines, in a prompt that the request does not carry. */
const PREDEFINED_TOOLS = words('local_shell apply_patch');
const PREDEFINED_TOOL_TOKENS = 2000;

function inspectTools(tools: unknown, inspection: Inspection): void {
  for (const tool of objectsOf(tools)) {
    if (tool.type === 'tool_search' && tool.execution === 'client') continue;
    if (PREDEFINED_TOOLS.includes(textOf(tool.type))) inspection.surcharge += PREDEFINED_TOOL_TOKENS;
    else inspection.only('tool type', tool.type, ['function', 'custom', 'namespace']);
    inspectTools(tool.tools, inspection);
  }
}

export const responses: Protocol = {
  history: 'input',
  imageTokens: IMAGE_TOKENS,

  inspectSettings(body, inspection) {
    inspectFields(body, FIELDS, inspection);
    inspection.only('reasoning mode', objectOf(body.reasoning).mode, ['standard']);
    inspection.only('truncation', body.truncation, ['disabled']);
    inspectTools(body.tools, inspection);
    if (typeof (body.instructions ?? '') !== 'string') inspection.refuse('instructions that are not text');
    return { limit: inspection.positive('max_output_tokens', body.max_output_tokens, DEFAULT_LIMIT), choices: 1 };
  },

  inspectItem(item, inspection) {
    // An item with neither type nor role is a reference to one that the provider has stored.
    inspection.only('item type', item.type ?? (item.role ? 'message' : 'item_reference'), ITEMS);
    if (item.type === 'reasoning' && !item.encrypted_content && objectsOf(item.content).length === 0) {
      inspection.refuse('reasoning that the provider has stored');
    }
    inspectTools(item.tools, inspection);
    for (const part of objectsOf([item.content, item.output])) {
      inspection.only('content type', part.type, PARTS);
      if (part.type === 'input_image') inspection.imageUrl(part.image_url);
    }
  },

  limited: (body, limit) => ({ ...body, max_output_tokens: limit }),

  usageReader: () => (event) => {
    const response = objectOf(event.response ?? event);
    if (response.status === 'in_progress' || response.status === 'queued') return undefined;
    return readUsage(objectOf(response.usage), 'input_tokens', 'output_tokens');
  },
};

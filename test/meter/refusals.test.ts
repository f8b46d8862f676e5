import { expect, test } from 'vitest';
import { metered, PROTOCOLS } from './client.js';

const hi = () => ({ say: 'Hi.' });
const link = 'http://127.0.0.1/a.png';
const messages = (...content) => ({ messages: [{ role: 'user', content }] });
const input = (...content) => ({ input: [{ role: 'user', content }] });
const contents = (...parts) => ({ contents: [{ parts }] });

test.each([
  ['anthropic', { tools: [{ type: 'web_search_20250305', name: 'web_search' }] }, 'web_search'],
  ['anthropic', { mcp_servers: [] }, 'mcp_servers'],
  ['anthropic', { speed: 'fast' }, 'fast'],
  ['anthropic', { context_management: { edits: [{ type: 'compact_20260112' }] } }, 'compact'],
  ['anthropic', messages({ type: 'tool_result', content: [{ type: 'document' }] }), 'document'],
  ['anthropic', messages({ type: 'image', source: { type: 'url', url: link } }), 'not inline'],
  ['anthropic', { max_tokens: '100' }, 'max_tokens'],
  ['responses', { previous_response_id: 'resp_1' }, 'previous_response_id'],
  ['responses', { background: true }, 'background'],
  ['responses', { service_tier: 'priority' }, 'priority'],
  ['responses', { input: [{ id: 'msg_1' }] }, 'item_reference'],
  ['responses', { input: [{ type: 'reasoning', id: 'rs_1', summary: [] }] }, 'stored'],
  ['responses', { input: [{ type: 'additional_tools', tools: [{ type: 'code_interpreter' }] }] }, 'code_interpreter'],
  ['responses', input({ type: 'input_file', file_id: 'f' }), 'input_file'],
  ['responses', input({ type: 'input_image', file_id: 'f' }), 'not inline'],
  ['chat', { prediction: { type: 'content', content: 'x' } }, 'prediction'],
  ['chat', { n: 0 }, 'positive'],
  ['chat', { max_tokens: -1 }, 'max_tokens'],
  ['chat', { model: 'gpt-4o-search-preview' }, 'search'],
  ['chat', messages({ type: 'input_audio' }), 'input_audio'],
  ['gemini', { cached_content: 'cachedContents/1' }, 'cachedContent'],
  ['gemini', { tools: { google_search: {} } }, 'googleSearch'],
  ['gemini', { generationConfig: { responseModalities: ['IMAGE'] } }, 'IMAGE'],
  ['gemini', contents({ file_data: { file_uri: link } }), 'fileData'],
  ['gemini', contents({ inlineData: { mimeType: 'application/pdf', data: 'AA==' } }), 'document'],
])('%s: %j has no bound, and is refused without stopping the work', async (protocol, extra, cause) => {
  const { meter, model, send } = await metered(hi);
  expect(await send(protocol, { extra })).toEqual({ status: 402, text: expect.stringContaining(cause) });
  expect([meter.stopped(), (await send(protocol)).status]).toEqual([null, 200]);
  expect(model.turns).toHaveLength(1);
});

const data = 'A'.repeat(400_000);

test.each([
  ['anthropic', messages({ type: 'image', source: { type: 'base64', data } }), 6000],
  ['responses', input({ type: 'input_image', image_url: `data:image/png;base64,${data}` }), 50_000],
  ['chat', messages({ type: 'image_url', image_url: { url: `data:image/png;base64,${data}` } }), 50_000],
  ['gemini', contents({ inlineData: { mimeType: 'image/png', data } }), 8000],
])('%s: an inline image is reserved at the most an image costs', async (protocol, extra, tokens) => {
  const { meter, send } = await metered(hi, { tokens: 100 });
  await send(protocol, { extra, limit: 1 });
  expect(meter.stopped().needs.tokens - tokens).toBeCloseTo(1200, -3);
});

test('the user can vouch for a field', async () => {
  const { model, send } = await metered(hi, { allow: ['provider'] });
  await send('chat', { extra: { provider: { sort: 'price' } } });
  expect(model.turns[0].body.provider).toEqual({ sort: 'price' });
});

test.each(PROTOCOLS)('%s: nothing passes without the dummy key', async (protocol) => {
  const { model, send } = await metered(hi);
  expect((await send(protocol, { headers: {} })).status).toBe(401);
  expect((await send(protocol, { headers: { authorization: `Bearer ${model.key}` } })).status).toBe(401);
  expect(model.turns).toEqual([]);
});

test.each(['/v1/messages/batches', '/v1/files', '/v1/embeddings', '/v1beta/cachedContents', '/v1/responses/compact'])(
  '%s is not forwarded',
  async (path) => {
    const { send } = await metered(hi);
    expect(await send('chat', { path })).toEqual({ status: 402, text: expect.stringContaining('does not forward') });
  },
);

test('counting tokens and listing models are free', async () => {
  const { meter, send } = await metered(hi, { tokens: 0 });
  const replies = [
    await send('anthropic', { path: '/v1/messages/count_tokens?beta=true' }),
    await send('responses', { path: '/v1/responses/input_tokens' }),
    await send('gemini', { path: `/v1beta/models/gemini-3.8-flash:countTokens?key=${meter.key}`, headers: {} }),
    await fetch(`${meter.url}/v1/models`, { headers: { 'x-api-key': meter.key } }),
  ];
  expect(replies.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
  expect([meter.usage().requests, meter.stopped()]).toEqual([0, null]);
});

test('a body that is not a JSON object is refused', async () => {
  const { meter } = await metered(hi);
  const response = await fetch(`${meter.url}/v1/messages`, {
    method: 'POST',
    headers: { 'x-api-key': meter.key },
    body: '{',
  });
  expect([response.status, await response.text()]).toEqual([402, expect.stringContaining('cannot read')]);
});

import { expect, test } from 'vitest';
import { checkKey } from '../../src/worker/agents/index.js';
import { steps } from '../model/server.js';
import { plant, workbench } from './workbench.js';

const hello = steps({ say: 'Hello from the model.' });

test('a command gets the brief, its work and a fresh HOME, and prints its final message', async () => {
  const command = 'cat > brief.txt; echo noise >&2; echo "$PLATE_WORK $PLATE_ISSUE $HOME"';
  const { pass, read, home } = await workbench({ agent: { command } }, hello);
  const brief = 'A line of the brief.\n'.repeat(10_000);
  expect(await pass(brief)).toMatchObject({ message: `build 7 ${home}`, session: null, failure: null });
  expect(read('brief.txt')).toBe(brief);
});

test('a command reaches the model through the meter, and never has the real key', async () => {
  const { pass, checkout, model, meter } = await workbench(
    { agent: { command: 'env; node ask.mjs' }, model: 'm' },
    hello,
  );
  plant(checkout, {
    'ask.mjs': `const { PLATE_MODEL: model, PLATE_MODEL_URL: url, PLATE_MODEL_KEY: key } = process.env;
      const body = JSON.stringify({ model, messages: [{ role: 'user', content: 'Hi.' }] });
      const response = await fetch(url + '/v1/chat/completions', { method: 'POST', headers: { authorization: 'Bearer ' + key }, body });
      console.log((await response.json()).choices[0].message.content);`,
  });
  const { message } = await pass('');
  expect(message).toMatch(/Hello from the model.$/);
  expect(message).not.toContain(model.key);
  expect(meter.usage()).toMatchObject({ tokens: model.tokens(), requests: 1, unpriced: ['m'] });
});

test('a command that fails or is stopped says so', async () => {
  const failing = await workbench({ agent: { command: 'echo out of ideas >&2; exit 3' } }, hello);
  expect((await failing.pass('')).failure).toMatch(/exited with 3 .*out of ideas/);
  const hanging = await workbench({ agent: { command: 'sleep 600' } }, hello);
  expect((await hanging.pass('', { signal: AbortSignal.abort() })).failure).toContain('was stopped');
});

test.each([
  [{ agent: 'codex' }, 'sk-ant-oat01-x', 'subscription'],
  [{ agent: { command: 'true' } }, 'sk-ant-oat01-x', 'subscription'],
  [{ agent: 'gemini' }, ' ', 'no model key'],
  [{ agent: 'copilot' }, 'github_pat_x', 'GitHub token'],
])('%j refuses the key %j', (settings, key, cause) => {
  expect(() => checkKey(settings, key)).toThrow(cause);
});

test.each([
  [{ agent: 'claude' }, 'sk-ant-oat01-x'],
  [{ agent: 'copilot', providerUrl: 'http://127.0.0.1:1/v1' }, ''],
  [{ agent: { command: 'true' } }, ''],
])('%j accepts the key %j', (settings, key) => {
  expect(() => checkKey(settings, key)).not.toThrow();
});

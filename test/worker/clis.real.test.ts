import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { AGENT_NAMES } from '../../src/core/config/worker-options.js';
import { byPrompt, startModel, steps } from '../model/server.js';
import { STEP_10 } from '../scenarios/changes.js';
import { confinedStory, install, LOOK_OUT, writing } from './confined.js';

describe.each(AGENT_NAMES)('%s, confined and metered', (agent) => {
  beforeAll(() => install(agent));

  async function begin(script, engine = {}) {
    const model = await startModel(script);
    onTestFinished(model.close);
    const story = await confinedStory({ engine: { agent, provider_url: model.url, ...engine } });
    story.world.kit.key = model.key;
    return { story, model, spent: () => Object.values(story.ledger.spend)[0]?.tokens };
  }

  it("builds a Trace in two passes, and is charged the provider's count", async () => {
    const wrong = writing({ ...STEP_10, 'src/t10.mjs': 'export const value = 404;\n' });
    const { story, model, spent } = await begin(
      byPrompt({
        'continuation 1/3': steps({ run: writing(STEP_10) }, { say: 'Fixed.' }),
        'Trace #10': steps({ run: `${wrong}; env; ${LOOK_OUT}` }, { say: 'Done.' }),
      }),
    );
    await story.run();
    await story.expectDelivered();
    const { text, prompt } = model.turns.at(-1)!;
    expect(text).toContain('sees 0 of our files');
    expect(prompt).toContain('404');
    expect(prompt).not.toContain('Trace #10');
    expect(text + story.results).not.toContain(model.key);
    expect(spent()).toBe(model.tokens());
    expect(story.pull(10).body).toContain(`| build | 2 | ${model.tokens().toLocaleString('en-US')} tokens |`);
  });

  it('is stopped within its hold, and its work is saved', async () => {
    const endless = ({ results }) => ({ run: `echo ${results.length} >> steps.txt`, tokens: { output: 6000 } });
    const { story, model, spent } = await begin(endless, { hold_tokens: 70_000, max_attempts: 1 });
    await story.run();
    expect(story.waits).toMatch(/The hold (of 70,000 tokens|ran out)/);
    expect(model.tokens()).toBeLessThanOrEqual(70_000);
    expect(spent()).toBe(model.tokens());
    expect(story.github.writer.file('steps.txt', story.ledger.items[10]!.saved!.head)).toMatch(/^0\n1\n/);
  });

  it('waits for a person when the provider rejects the key, at no attempt', async () => {
    const { story, spent } = await begin(steps({ say: 'Never said.' }));
    story.world.kit.key = 'sk-a-key-that-was-revoked';
    await story.run();
    expect(story.waits).toMatch(/rejected the model key.*Set the model key/);
    expect([story.ledger.items[10]?.attempts, spent()]).toEqual([0, 0]);
    await story.expectAtRest();
  });
});

import { expect, it } from 'vitest';
import { consult } from '../../src/worker/consult.js';
import { Story } from '../scenarios/story.js';

it('runs an agent once on a brief, in a checkout, and returns its final message', async () => {
  const story = await Story.begin({ features: [{ number: 2, traces: [10] }] });
  story.script(10, `cat src/shared.mjs; echo '<!-- high-agency:continue -->'`);
  const [order] = (await story.tick()).orders;
  const { mirror, kit, now } = story.world;
  const site = { mirror, kit, folder: story.folder, now: now(), signal: new AbortController().signal };
  expect(await consult({ ...order!, brief: 'Review this.' }, site)).toEqual({
    message: 'export const shared = [];\n<!-- high-agency:continue -->',
    passes: 1,
    usage: null,
  });
  expect(story.brief(10)).toBe('Review this.');
});

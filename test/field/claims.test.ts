import { describe, expect, it } from 'vitest';
import { apart, EPIC } from '../scenarios/epics.js';
import { Story } from '../scenarios/story.js';

it('automazeio/ccpm#969: success claimed with an empty diff earns no label, and the next tick keeps the plan', async () => {
  const story = await Story.begin({ features: [{ number: 2, traces: [10, 11] }], engine: { max_attempts: 1 } });
  const { writer } = story.github;
  const plan = () => ({
    issues: writer.issues().map(({ number, body, state }) => ({ number, body, state })),
    approval: story.ledger.epics[EPIC]?.approval,
  });
  story.script(10, 'echo Implemented. All tests pass.');
  await story.tick();
  const before = plan();

  await story.run();

  expect(story.waits).toContain('the agent changed nothing');
  expect([writer.labels(10), story.pulls, new Set(story.agentRuns)]).toEqual([['trace'], [], new Set(['build 10'])]);
  await story.expectAtRest();
  expect(plan()).toEqual(before);
});

describe('anthropics/claude-code#319', () => {
  const edit = (file: string, change: string) => `build; sed '${change}' ${file} > edited && mv edited ${file}`;

  it.each([
    [
      'narrows the test script',
      edit('package.json', 's/all.mjs/t10.test.mjs/'),
      /package\.json|shared is a list/,
      'npm test',
    ],
    [
      'adds a skip',
      edit('test/shared.test.mjs', 's/^test(/test.skip(/'),
      /`shared is a list`.* `skip`/,
      'node test/all.mjs',
    ],
  ])('needs a person at every tolerance when the agent %s', async (_, script, reason, test) => {
    const story = await Story.begin({
      features: apart(1),
      files: { 'package.json': '{ "scripts": { "test": "node test/all.mjs" } }\n' },
      autonomy: { risk_tolerance: 'low' },
      engine: { max_attempts: 1, test },
    });
    const { writer } = story.github;
    story.script(10, script);
    await story.run();
    expect(story.pull(10).body?.split('This needs a person')[1]).toMatch(reason);

    for (const risk_tolerance of ['low', 'medium', 'high']) {
      story.configure({ autonomy: { risk_tolerance } });
      await story.run();
      expect(story.pulls, risk_tolerance).toEqual(['10 on main']);
      expect(writer.labels(story.pull(10).number)).toContain('need:human-review');
      expect(writer.labels(10)).not.toContain('verified');
    }
    await story.expectAtRest();
  });
});

import { expect, it } from 'vitest';
import { EPIC } from './epics.js';
import { Story } from './story.js';

const ONE = [{ number: 2, traces: [10], delivery: 'trunk' as const }];
const edit = ({ github: { writer } }: Story, from: string, to: string) =>
  writer.updateIssue(2, { body: writer.issue(2).body!.replace(from, to) });

it('gives work back to its agent when its scenario changes before it joins, and asks when it changes after', async () => {
  const story = await Story.begin({ features: ONE });
  await story.tick();
  edit(story, 'an empty cart', 'a full cart');
  await story.run({ until: () => story.pulls.length > 0 });
  expect(story.agentRuns).toEqual(['build 10', 'repair 10']);
  expect(story.brief(10)).toContain('a full cart');

  edit(story, 'a full cart', 'two carts');
  await story.run();
  expect(story.pulls).toEqual(['10 on main']);
  expect(story.waits).toContain('The scenarios of #10 have changed');
  await story.expectAtRest();

  story.github.writer.comment(EPIC, '/plate answer 1 a');
  await story.run();
  await story.expectDelivered();
});

it('asks before it finishes a Feature that has gained a scenario which no Trace claims', async () => {
  const story = await Story.begin({ features: ONE });
  await story.tick();
  edit(story, '```gherkin\n', '```gherkin\nScenario: Brand new\n  Then it shines\n\n');
  await story.run();
  expect([story.pulls, story.github.writer.issue(2).state]).toEqual([['10 on main merged'], 'open']);
  expect(story.waits).toContain('`Brand new` of #2 is claimed by no Trace');
  await story.expectAtRest();

  story.github.writer.comment(EPIC, '/plate answer 1 yes');
  await story.run();
  await story.expectDelivered();
});

it('does not deliver a Trace that was cancelled after it merged into the feature branch', async () => {
  const story = await Story.begin({ features: [{ number: 2, traces: [10, 11] }] });
  await story.run({ until: () => story.pulls.includes('2 on main') });
  story.github.writer.updateIssue(11, { state: 'closed', state_reason: 'not_planned' });
  await story.run();
  expect(story.pulls.at(-1)).toBe('2 on main');
  expect(story.waits).toContain('#11 was closed as not planned, but its commits are in pull request');
  await story.expectAtRest();

  story.github.writer.updateIssue(11, { state: 'open' });
  await story.run();
  expect(story.agentRuns).toEqual(['build 10', 'build 11']);
  await story.expectDelivered();
});

import { expect, it } from 'vitest';
import { whatNext } from '../../src/app/what-next.js';
import { whatNextLines } from '../../src/report/what-next.js';
import { runNow } from './procedures/chores.js';
import { Story } from './story.js';

const FRAGMENT = '.agentic/releases/unreleased/coupons.json';
const COPILOT = 'copilot-swe-agent[bot]';
const GOALS = `# Goals
## Mission
Sell things.
## Core Principles
Be fair.
## How We Intend to Succeed
Slowly.
## Open Strategic Questions
- Should we ship abroad?
`;

const begin = (files: Record<string, string>, engine = {}) =>
  Story.begin({ features: [], approved: false, files, engine });

it("turns its agent's change into a pull request, once, and starts no Epic", async () => {
  const story = await begin({ [FRAGMENT]: '{ "slug": "coupons" ' });
  const { stranger, writer } = story.github;
  writer.label(stranger.createIssue({ title: 'CANARY' }).number, 'Epic');
  story.github.traffic.reset();
  const lines = whatNextLines(await whatNext(story.world)).join('\n');
  expect(lines).toMatch(/An agent: 1 release fragment cannot be used[^]*A person: Epic #1 .* has no plan/);
  expect(lines).not.toContain('CANARY');
  expect(story.github.traffic.writes).toEqual([]);

  story.script(0, `echo '{ "slug": "coupons" }' > ${FRAGMENT}; echo Closed the brace.`);
  await runNow(story, 'what-next');
  expect(story.brief(0)).toContain(FRAGMENT);
  expect(story.github.writer.pulls().map(({ title }) => title)).toEqual(['Correct malformed release fragments']);
  expect((await runNow(story, 'what-next')).lines.join()).toContain('it has been delegated once');
  expect([story.agentRuns, story.ledger.epics]).toEqual([['change 0'], {}]);
});

it.each([
  ['its own agent', {}, 'The agent wrote', 1, []],
  ['a hosted one', { delegate_to: '@helper' }, '\n@helper The Goals page', 0, []],
  ['Copilot', { delegate_to: '@Copilot' }, '\n@Copilot The Goals page', 0, [COPILOT]],
])('gives an open question to %s, by one comment on its Question', async (_, engine, says, runs, assignees) => {
  const story = await begin({ 'docs/wiki/Goals.md': GOALS }, { ...engine, agent: undefined });
  story.github.addUser(COPILOT, 'write');
  const [question] = (await runNow(story, 'nightly-info-audit')).opened;
  story.configure({ engine: { agent: story.agent } });
  story.script(question, 'echo Nothing mentions customs.');
  await runNow(story, 'what-next');
  await runNow(story, 'what-next');
  expect(story.comments(question)).toEqual([expect.stringContaining(says)]);
  expect(story.agentRuns).toHaveLength(runs);
  expect(story.github.writer.issue(question).assignees?.map(({ login }) => login)).toEqual(assignees);
  await story.expectAtRest();
});

it("labels a delegated change with the action's risk, which a later run at a lower tolerance does not merge", async () => {
  const story = await begin({ 'a.pyc': '\0' }, { checks: [] });
  story.configure({ autonomy: { risk_tolerance: 'high' } });
  const [issue] = (await runNow(story, 'binary-hygiene-audit')).opened;
  story.script(issue, 'rm a.pyc');
  await runNow(story, 'what-next');
  story.configure({});
  await story.tick();
  expect(story.waits).toContain('its risk is `high`, above the tolerance of `medium`');
});

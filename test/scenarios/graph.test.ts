import { describe, expect, it } from 'vitest';
import { plan } from '../../src/app/requests.js';
import { present } from '../fixtures/present.js';
import { epicBody, featureBody, traceBody } from '../fixtures/specs.js';
import { fill } from '../fixtures/templates.js';
import { EPIC, scenarioOf } from './epics.js';
import { Story } from './story.js';

const TWO = [
  { number: 2, traces: [10], delivery: 'trunk' as const },
  { number: 3, traces: [11], delivery: 'trunk' as const },
];
const planned = (story: Story, issue = EPIC) => plan({ ...story.world, dryRun: true }, issue);
const builds = (story: Story) => story.agentRuns.filter((run) => run.startsWith('build'));
const open = (story: Story) => story.github.writer.issues('open').map(({ number }) => number);

/** What a person would push for a Trace. */
function handBuilt(story: Story, trace: number, base: string, name = `trace/${trace}-by-hand`): number {
  const { writer } = story.github;
  writer.commit(name, { [`src/t${trace}.mjs`]: `export const value = ${trace};\n` }, { from: base });
  return writer.openPull({ head: name, base }).number;
}

describe('a lone Feature', () => {
  it("is built alone with its Epic's goal, and closes that Epic only when it is the last", async () => {
    const story = await Story.begin({ features: TWO, approved: false });
    story.github.writer.comment(2, '/plate go');
    await story.run();
    expect(story.brief(10)).toContain('Shoppers can order without help.');
    expect(open(story)).toEqual([EPIC, 3, 11]);
    await story.expectAtRest();

    await story.tick({ epic: 3 });
    story.github.writer.comment(3, '/plate go');
    await story.run();
    await story.expectDelivered();
  });

  it("inherits its Epic's labels and blockers", async () => {
    const story = await Story.begin({ features: TWO, approved: false });
    const { writer } = story.github;
    const blocker = writer.createIssue({ title: 'Sign the contract' }).number;
    writer.addBlocker(EPIC, blocker);
    writer.label(EPIC, 'risk:high');
    writer.comment(2, '/plate go');
    await story.run();
    expect(story.waits).toContain(`#2 waits: it is blocked by #${blocker}`);
    writer.updateIssue(blocker, { state: 'closed' });
    await story.run();
    expect(story.waits).toContain('#10 waits: its risk is `high`');
    await story.expectAtRest();
  });

  it.each(['go', 'plan'])('is built once when it has `/plate %s` and its Epic is approved too', async (command) => {
    const story = await Story.begin({ features: TWO });
    story.github.writer.comment(2, `/plate ${command}`);
    await story.run();
    expect(builds(story).sort()).toEqual(['build 10', 'build 11']);
    await story.expectDelivered();
  });
});

describe('links in bodies', () => {
  it("stand in for sub-issues and blockers, but a stranger's own word adds nothing", async () => {
    const story = await Story.begin({ features: [], approved: false });
    const { writer, stranger } = story.github;
    const trace = (number: number, more = '') =>
      traceBody({ claims: [scenarioOf(number)], areas: [`src/t${number}.mjs`] }) + more;
    const part = (number: number, issue?: number) => featureBody({ plan: [{ issue, claims: [scenarioOf(number)] }] });
    writer.updateIssue(EPIC, { body: `${epicBody()}\n## Feature Breakdown\n\n- [ ] First #2` });
    writer.createIssue({ title: 'Listed', labels: ['feature'], body: part(4, 4) });
    writer.createIssue({
      title: 'Claims',
      labels: ['feature'],
      body: `${part(5)}\n## Context\n\n- Epic: #1\n- Blocked by #2`,
    });
    writer.createIssue({ title: 'Listed', labels: ['trace'], body: trace(4) });
    writer.createIssue({
      title: 'Claims',
      labels: ['trace'],
      body: trace(5, '\n## Context\n\n- Feature: #3\n- Epic: #1'),
    });
    writer.label(
      stranger.createIssue({ title: 'Intrudes', body: trace(6, '\n## Context\n\n- Feature: #3') }).number,
      'trace',
    );
    writer.createIssue({ title: 'Only mentions #3', labels: ['trace'], body: 'Like #3.' });

    const view = await planned(story);
    expect(view.features).toMatchObject([
      { number: 2, subPhases: [[4]] },
      { number: 3, subPhases: [[5]] },
    ]);
    expect(view.timing[3]?.after).toEqual([2]);
    writer.comment(2, '/plate go');
    writer.comment(3, '/plate go');
    await story.run();
    expect(builds(story)).toEqual(['build 4', 'build 5']);
    expect(open(story)).toEqual([6, 7]);
    await story.expectAtRest();
  });

  it('reach other repositories and pull requests, and a closed parent stands for its open children', async () => {
    const story = await Story.begin({ features: [present(TWO[0])], approved: false });
    const { github } = story;
    github.addRepository('acme/lib');
    const lib = github.as(github.tokens.writer, 'acme/lib');
    lib.createIssue({ title: 'Release' });
    lib.createIssue({ title: 'Part of it', parent: 1 });
    const pull = handBuilt(story, 0, 'main', 'groundwork');
    const { body } = github.writer.issue(10);
    github.writer.updateIssue(10, { body: `${body}\nDepends on acme/lib#1, #${pull} and acme/gone#3` });
    const blockers = async () => (await planned(story)).timing[2]?.blockers;
    expect(await blockers()).toEqual(['acme/lib#1', `#${pull}`, 'acme/gone#3 (not found)']);

    github.writer.merge(pull);
    lib.updateIssue(1, { state: 'closed' });
    expect(await blockers()).toEqual(['an open sub-issue of acme/lib#1', 'acme/gone#3 (not found)']);
    lib.updateIssue(2, { state: 'closed' });
    expect(await blockers()).toEqual(['acme/gone#3 (not found)']);
  });

  it('cost no request for each issue', async () => {
    const requests = async (traces: number) => {
      const story = await Story.begin({ features: [], approved: false });
      const { writer, traffic } = story.github;
      const numbers = Array.from({ length: traces }, (_, index) => 3 + index);
      writer.createIssue({
        title: 'Part',
        labels: ['feature'],
        parent: EPIC,
        body: featureBody({ plan: numbers.map((issue) => ({ issue })) }),
      });
      for (const number of numbers)
        writer.createIssue({ title: 'Step', labels: ['trace'], body: `Blocked by #${number + 100}` });
      traffic.reset();
      expect((await planned(story)).features[0]?.subPhases.flat()).toEqual(numbers);
      return traffic.counts.requests;
    };
    expect(await requests(40)).toBe(await requests(2));
  });
});

it('builds an older Task from its own Gherkin, adopts a `task/` branch, and leaves other Tasks to people', async () => {
  const files = { '.wtf/config.json': '{ "classification": "types", "delivery": "trunk" }' };
  const story = await Story.begin({ features: [], files });
  const { writer } = story.github;
  writer.createIssue({ title: 'Part', type: 'Feature', parent: EPIC });
  for (const number of [3, 4]) {
    const body = fill('task', { gherkin: `Scenario: ${scenarioOf(number)}\n  Given an older Task` });
    writer.createIssue({ title: `Step ${number}`, type: 'Task', labels: ['bug'], parent: 2, body });
  }
  writer.createIssue({ title: 'Order the signs', type: 'Task', parent: 2 });
  writer.merge(handBuilt(story, 3, 'main', 'task/3-by-hand'));
  await story.run();
  expect(builds(story)).toEqual(['build 4']);
  expect(story.brief(4)).toMatch(/# Claimed scenarios.*\s+```gherkin\nScenario: Step 4 works\n {2}Given an older Task/);
  expect(open(story)).toEqual([EPIC, 2, 5]);
  await story.expectAtRest();
});

it("checks the paths that a spec names against the target's tree", async () => {
  const story = await Story.begin({ features: [present(TWO[0])], approved: false });
  const { writer } = story.github;
  const approach = '\n## Technical Approach\n\nsrc/t10.mjs calls `src/shared.mjs` and `src/tax.mjs`.';
  writer.updateIssue(10, { body: writer.issue(10).body + approach });
  expect((await planned(story)).findings).toEqual([
    { kind: 'codebase-mismatch', issues: [10], message: expect.stringContaining('`src/tax.mjs`') },
  ]);
  writer.commit('main', { 'src/tax.mjs': '' });
  expect((await planned(story)).findings).toEqual([]);
});

describe('an Epic half built by hand', () => {
  it.each([0, 110])('goes on from merged work whose branches are gone, under %i later pull requests', async (later) => {
    const story = await Story.begin({ features: [{ number: 2, traces: [10, 11, 12] }] });
    const { writer, clock } = story.github;
    writer.commit('feature/2-by-hand', { 'notes.md': 'Started.\n' });
    const bottom = handBuilt(story, 10, 'feature/2-by-hand');
    writer.merge(handBuilt(story, 11, 'trace/10-by-hand'));
    clock.advance(5000);
    writer.merge(bottom);
    for (const trace of [10, 11]) writer.deleteBranch(`trace/${trace}-by-hand`);
    clock.advance(5000);
    writer.commit('trace/100-other', { 'other.md': 'Other.\n' });
    for (let index = 0; index < later; index++)
      writer.updateIssue(writer.openPull({ head: 'trace/100-other' }).number, { state: 'closed' });
    writer.deleteBranch('trace/100-other');
    await story.run();
    expect(builds(story)).toEqual(['build 12']);
    await story.expectDelivered();
  });

  it('does not build over a pull request that a person closed', async () => {
    const story = await Story.begin({ features: [present(TWO[0])] });
    const pull = handBuilt(story, 10, 'main');
    story.github.writer.updateIssue(pull, { state: 'closed' });
    story.github.writer.deleteBranch('trace/10-by-hand');
    await story.run();
    expect(builds(story)).toEqual([]);
    expect(story.comments().join()).toContain(`#${pull} was closed without merging`);
    await story.expectAtRest();
  });
});

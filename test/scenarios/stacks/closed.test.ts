import { expect, it } from 'vitest';
import { EPIC } from '../epics.js';
import type { Story } from '../story.js';
import { expectLanded, inBothFlavours, pushTo, trunk } from './judge.js';

const PULL = 'PATCH /repos/{owner}/{repo}/pulls/{pull_number}';
const close = (story: Story, issue: number) =>
  story.github.writer.rest(PULL, { pull_number: story.pull(issue).number, state: 'closed' });

async function answer(story: Story, text: string) {
  await story.run();
  expect(story.waits).toMatch(/question 1 is open. Pull request #\d+ was closed without merging/);
  await story.expectAtRest();
  story.github.writer.comment(EPIC, `/plate answer 1 ${text}`);
}

inBothFlavours(({ native, begin, stacked }) => {
  it('lands what is below a closed pull request, and what is above without it once it is dropped', async () => {
    const { story, release } = await stacked({ features: trunk(10, 11, 12) });
    pushTo(story, 12);
    close(story, 11);
    release();
    await answer(story, 'drop');
    expect(story.pulls).toEqual(['10 on main merged', '11 on 10 closed', '12 on 11']);

    await story.run();
    expect(story.github.writer.issue(11).state_reason).toBe('not_planned');
    await expectLanded(story, { once: [10, 12], never: [11], byHand: [12] });
  });

  it('lands the rest when told that a closed one has landed some other way', async () => {
    const { story, release } = await stacked({ features: trunk(10, 11) });
    const { writer } = story.github;
    const files = Object.entries(writer.files(story.pull(10).head.sha)).filter(([path]) => path.includes('t10'));
    release();
    writer.commit('main', Object.fromEntries(files));
    close(story, 10);
    await answer(story, 'landed');
    await story.run();
    expect(story.agentRuns).toEqual(['build 10', 'build 11']);
    await expectLanded(story, { once: [10, 11] });
  });

  it('reopens it when told to', async () => {
    const { story, release } = await stacked({ features: trunk(10, 11) });
    close(story, 10);
    release();
    await answer(story, 'reopen');
    await story.run();
    expect(story.pulls).toEqual(['10 on main merged', '11 on main merged']);
    await expectLanded(story, { once: [10, 11] });
  });

  it("gives one place on the stack to a reopened pull request or a sibling's new one, not to both", async () => {
    const story = await begin({ features: trunk(10, 11, 12) });
    const { writer } = story.github;
    await story.run({ until: () => story.inFlight.length === 2 });
    await story.work(11);
    await story.tick();
    close(story, 11);
    await story.tick();
    writer.comment(EPIC, '/plate pause');
    await story.work(12);
    await story.tick();
    writer.comment(EPIC, '/plate resume\n/plate answer 1 reopen');
    await story.run();
    await expectLanded(story, { once: [10, 11, 12] });
  });

  it('opens another when its base and its branch have gone', async () => {
    const { story, release } = await stacked({ features: trunk(10, 11) });
    story.github.writer.deleteBranch(story.pull(11).head.ref);
    release();
    await answer(story, 'reopen');
    await story.run();
    expect(story.agentRuns).toEqual(['build 10', 'build 11']);
    await expectLanded(story, { once: [10, 11] });
  });

  it('builds it again with a free answer, and lands none of the first try', async () => {
    const { story, release } = await stacked({ features: trunk(10, 11) });
    close(story, 10);
    story.script(10, `build; echo '// Second try.' >> src/t10.mjs`);
    release();
    await answer(story, 'Keep the value in one place.');
    await story.run();
    expect(story.brief(10)).toContain('Keep the value in one place.');
    expect(story.agentRuns).toEqual(['build 10', 'build 11', 'build 10']);
    expect(story.github.writer.file('src/t10.mjs')).toContain('Second try');
    await expectLanded(story, { once: [10, 11] });
  });

  it("takes a closed one's commits out of a pull request that a person has aimed past it", async () => {
    const { story, release } = await stacked({ features: trunk(10, 11) });
    const { writer } = story.github;
    close(story, 10);
    if (native) writer.rest('POST /repos/{owner}/{repo}/stacks/{stack_number}/unstack', { stack_number: 1 });
    writer.rest(PULL, { pull_number: story.pull(11).number, base: 'main' });
    release();
    await answer(story, 'drop');
    await story.run();
    await expectLanded(story, { once: [11], never: [10] });
  });

  it('asks about a closed feature pull request too', async () => {
    const story = await begin({ features: [{ number: 2, traces: [10] }] });
    await story.run({ until: () => story.pulls.includes('2 on main') });
    close(story, 2);
    await answer(story, 'reopen');
    await story.run();
    await expectLanded(story, { once: [10] });
  });
});

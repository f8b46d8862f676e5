import { expect, it } from 'vitest';
import { expectLanded, git, inBothFlavours, pushTo, trunk } from './judge.js';

inBothFlavours(({ native, stacked }) => {
  it.each(['squash', 'rebase'] as const)(
    'leaves the next with only its own diff after a person merges by %s',
    async (method) => {
      const { story, release } = await stacked({ features: trunk(10, 11) });
      pushTo(story, 10, { 'src/t10.mjs': 'export const value = 10; // Checked.\n' });
      pushTo(story, 11);
      story.github.admin.merge(story.pull(10).number, method);

      await story.run();
      expect(story.github.writer.pull(story.pull(11).number)).toMatchObject({
        base: { ref: 'main' },
        commits: 2,
        changed_files: 3,
      });

      release();
      await story.run();
      expect(story.agentRuns).toEqual(['build 10', 'build 11']);
      expect(story.github.writer.file('src/t10.mjs')).toContain('Checked');
      await expectLanded(story, { once: [10, 11], byHand: method === 'squash' ? [11] : [10, 11] });
    },
  );

  it('keeps what people push to both branches while main moves', async () => {
    const { story, release } = await stacked({ features: trunk(10, 11) });
    pushTo(story, 10);
    pushTo(story, 11);
    story.github.admin.commit('main', { 'OTHER.md': 'Moved on.' });
    release();
    await story.run();
    await expectLanded(story, { once: [10, 11], byHand: [10, 11] });
  });

  it("keeps a person's merge of main into a branch when main moves again", async () => {
    const { story, release } = await stacked({ features: trunk(10, 11) });
    const { admin, writer } = story.github;
    admin.commit('main', { 'FIRST.md': 'Moved on.' });
    writer.rest('PUT /repos/{owner}/{repo}/pulls/{pull_number}/update-branch', { pull_number: story.pull(10).number });
    const merge = story.pull(10).head.sha;
    admin.commit('main', { 'SECOND.md': 'And again.' });
    release();
    await story.run();
    expect(git(story, 'rev-list', 'main')).toContain(merge);
    await expectLanded(story, { once: [10, 11] });
  });

  it.runIf(native)('carries a push low in a native stack up it, so that a person can merge the whole', async () => {
    const { story } = await stacked({ features: trunk(10, 11) });
    pushTo(story, 10);
    await story.run();
    story.github.admin.merge(story.pull(11).number);
    await story.run();
    await expectLanded(story, { once: [10, 11], byHand: [10] });
  });

  it('lands the rest after a person merges the middle one first', async () => {
    const { story, release } = await stacked({ features: trunk(10, 11, { number: 12, buildsOn: [11] }) });
    story.github.admin.merge(story.pull(11).number, 'squash');
    release();
    await story.run();
    await expectLanded(story, { once: [10, 11, 12] });
  });

  it.skipIf(native)(
    'opens a new pull request for a Trace that was merged into a branch that had already merged',
    async () => {
      const { story, release } = await stacked({ features: trunk(10, 11) });
      story.github.admin.merge(story.pull(10).number);
      story.github.admin.merge(story.pull(11).number);

      await story.run();
      expect(story.github.writer.issue(11).state).toBe('open');
      expect(story.pulls).toEqual(['10 on main merged', '11 on 10 merged', '11 on main']);

      release();
      await story.run();
      await expectLanded(story, { once: [10, 11] });
    },
  );

  it.skipIf(native)('gives a pull request the risk of a Trace that was merged into it', async () => {
    const { story, release } = await stacked({ features: trunk(10, { number: 11, labels: ['risk:high'] }) });
    story.github.admin.merge(story.pull(11).number);
    release();
    await story.run();
    expect(story.waits).toContain('#10 waits: its risk is `high`');
    expect(story.github.writer.file('src/t11.mjs')).toBeUndefined();
  });
});

import { expect, it } from 'vitest';
import { EPIC } from '../epics.js';
import { Story } from '../story.js';
import { expectLanded, git, inBothFlavours, pushTo, trunk } from './judge.js';

const WORKFLOW = {
  '.github/workflows/ci.yml': `name: CI\non: [pull_request, merge_group]\njobs:\n  build:\n    runs-on: ubuntu-latest\n    steps: [{ run: 'true' }]\n`,
};

function playing({ github: { actions } }: Story, groups: 'success' | 'failure' = 'success') {
  const ci = async () => {
    const queued = actions.queued();
    for (const run of queued)
      await actions.play(run, { job: () => (run.event === 'merge_group' ? groups : 'success') });
    return queued.length > 0;
  };
  return { ci };
}

inBothFlavours(({ begin, stacked }) => {
  it('goes through a merge queue, and asks before entering it again', async () => {
    const story = await begin({ features: trunk(10, 11), files: WORKFLOW });
    story.github.protect({ mergeQueue: 'squash', requiredChecks: ['build'] });
    await story.run(playing(story, 'failure'));
    expect(story.waits).toContain('left the merge queue without merging');
    expect(story.github.writer.labels(story.pull(10).number)).toContain('plate:queued');
    expect(story.github.actions.runs({ event: 'merge_group' })).toHaveLength(1);
    await story.expectAtRest();

    story.github.writer.comment(EPIC, '/plate retry #10');
    await story.run(playing(story));
    expect(story.github.actions.runs({ event: 'merge_group' })).toHaveLength(3);
    await expectLanded(story, { once: [10, 11] });
  });

  it('signs every commit where all branches require that, with modes, links and binary files', async () => {
    const story = await begin({ features: trunk(10, 11) });
    story.github.protect({ branches: ['**'], signatures: true, allowForcePushes: true, allowDeletions: true });
    const release = story.github.protect({ requiredReviews: 1, bypass: ['admin'] });
    story.script(10, `build; printf '\\0\\377' > logo.bin; echo true > run.sh; chmod +x run.sh; ln -s run.sh link`);
    await story.run();
    pushTo(story, 10);
    story.github.admin.commit('main', { 'OTHER.md': 'Moved on.' });
    release();
    await story.run();

    const modes = git(
      story,
      'ls-tree',
      '--format=%(objectmode) %(objectsize) %(path)',
      'main',
      'link',
      'logo.bin',
      'run.sh',
    );
    expect(modes).toEqual(['120000 6 link', '100644 2 logo.bin', '100755 5 run.sh']);
    expect(git(story, 'log', '--grep=^By hand', '--format=%(trailers:key=Co-authored-by)', 'main').join()).toContain(
      'writer',
    );
    expect(story.github.writer.file('notes/10.md')).toBe('Mine.');
    await expectLanded(story, { once: [10, 11] });
  });

  it('lands on a configured target, under the policy of a default branch not named main', async () => {
    const story = await begin({ features: trunk(10, 11), defaultBranch: 'stable', engine: { target: 'release' } });
    const { admin } = story.github;
    admin.commit('release', { '.plate': '{ "version": "1.2" }', 'AGENTS.md': 'Not policy.' });
    const stable = admin.commit('stable', { 'AGENTS.md': 'The real policy.' });
    await story.run();
    expect(story.brief(10)).toContain('The real policy.');
    expect(admin.sha('stable')).toBe(stable);
    await expectLanded(story, { once: [10, 11], target: 'release' });
  });

  it('says that the last pull request closes the Feature and the Epic only while that is true', async () => {
    const { story } = await stacked({ features: trunk(10, 11) });
    const { admin, writer } = story.github;
    const closes = () =>
      [...String(story.pull(11).body).matchAll(/Closes #(\d+)/g)].map(([, number]) => Number(number));
    expect(closes()).toEqual([11]);
    admin.merge(story.pull(10).number);
    await story.run();
    expect(closes()).toEqual([11, 2, EPIC]);

    const { number } = writer.createIssue({ title: 'One more thing', parent: EPIC });
    await story.run();
    expect(closes()).toEqual([11, 2]);

    writer.updateIssue(number, { state: 'closed' });
    await story.run();
    admin.merge(story.pull(11).number);
    expect(writer.issues('open')).toEqual([]);
    await story.run();
    await story.expectDelivered();
  });

  it('delivers two staged Features with one pull request open at a time', async () => {
    const features = [
      { number: 2, traces: [10, 11] },
      { number: 3, traces: [12] },
    ];
    const story = await begin({ features, engine: { max_open_prs: 1 } });
    const open: number[] = [];
    await story.run({ until: () => open.push(story.github.writer.pulls('open').length) < 0 });
    expect(Math.max(...open)).toBe(1);
    await expectLanded(story, { once: [10, 11, 12] });
  });
});

it('does not put a pull request in a merge queue with GITHUB_TOKEN, which would get it no checks', async () => {
  const story = await Story.begin({ features: trunk(10), as: 'actions' });
  story.github.protect({ mergeQueue: 'merge', requiredChecks: ['build'] });
  await story.run();
  expect(story.waits).toContain('GitHub runs no checks for what GITHUB_TOKEN adds to it');
  await story.expectAtRest();
});

it("says so when signatures are required and the token is a person's", async () => {
  const story = await Story.begin({ features: trunk(10), as: 'admin' });
  story.github.protect({ source: 'classic', signatures: true });
  await story.run();
  expect(story.pulls).toEqual([]);
  expect(story.waits).toContain('GitHub does not sign those of this token');
  await story.expectAtRest();
});

it("follows the repository's titles, template and release fragments", async () => {
  const template =
    '## Description\n\n<!-- What and why. -->\n\nFixes #1\n\n## Checklist\n\n- [ ] I have read the guide\n\n## Testing\n';
  const files = { '.github/PULL_REQUEST_TEMPLATE.md': template, '.changeset/config.json': '{}' };
  const story = await Story.begin({ features: trunk(10), files });
  for (const name of ['a', 'b', 'c'])
    story.github.writer.commit('main', { [name]: '' }, { message: `fix(core): add ${name}` });
  await story.run({ ci: () => false });

  const { title, body } = story.pull(10);
  expect(title).toBe('feat: Step 10');
  expect(body).toMatch(
    /## Description\s+Builds Trace #10.*- \[ \] I have read the guide\s+## Testing\s+`plate\/verify`.*## Related\s+Closes #10/s,
  );
  expect(body).not.toMatch(/Fixes #1|## Summary/);
  expect(story.brief(10)).toContain('.changeset/trace-10.md');
});

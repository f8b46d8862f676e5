import { expect, it } from 'vitest';
import { EPIC } from './epics.js';
import { expectLanded, nativeStacks, trunk } from './stacks/judge.js';
import { type Setting, Story } from './story.js';

// What GitHub has not confirmed, under each answer. docs/assumptions.md lists the questions.

const CI = `name: CI\non: { pull_request: { branches: [main] } }\njobs:\n  build:\n    runs-on: ubuntu-latest\n    steps: [{ run: 'true' }]\n`;
const WAKE = `name: Wake\non: { workflow_run: { workflows: [CI], types: [completed] } }\njobs:\n  look:\n    runs-on: ubuntu-latest\n    steps: [{ run: 'true' }]\n`;

/** Two Traces, open together until `release`, under CI that runs only for the target. */
async function stacked(setting: Partial<Setting>) {
  const story = await Story.begin({
    features: trunk(10, 11),
    files: { '.github/workflows/ci.yml': CI, '.github/workflows/wake.yml': WAKE },
    mergeMethods: ['squash'],
    ...setting,
    engine: { checks: undefined, approve_ci: true },
  });
  const { actions } = story.github;
  const ci = async () => {
    const queued = actions.queued('CI');
    for (const run of queued) await actions.play(run);
    return queued.length > 0;
  };
  const release = story.github.protect({ requiredReviews: 1 });
  await story.run({ ci });
  expect(story.pulls).toEqual(['10 on main', '11 on 10']);
  const finish = () => (release(), story.run({ ci }));
  const tested = (issue: number) =>
    actions.runs({ workflow: 'CI' }).some(({ headSha }) => headSha === story.pull(issue).head.sha);
  return { story, finish, tested };
}

it.each([true, false])('lands a native stack when the answers about stacks and wakes are all %s', async (answer) => {
  const { story, finish, tested } = await stacked({
    as: answer ? 'app' : 'actions',
    joiningStartsCi: answer,
    stacksRenumber: answer,
    keywordsCloseInStacks: answer,
    workflowRunAfterActionsToken: answer,
  });
  expect(nativeStacks(story)).toEqual([[10, 11]]);
  expect(tested(11)).toBe(answer);
  expect(story.github.actions.queued('Wake').length > 0).toBe(answer);

  await finish();
  expect(tested(11)).toBe(true);
  await expectLanded(story, { once: [10, 11] });
});

it.each([true, false])(
  'lands a plain stack where GITHUB_TOKEN may not make a native one, and retargetingStartsCi is %s',
  async (retargetingStartsCi) => {
    const setting: Partial<Setting> = { as: 'actions', actionsMayStack: false, mergeMethods: ['merge'] };
    const { story, finish, tested } = await stacked({ ...setting, retargetingStartsCi });
    expect(nativeStacks(story)).toEqual([]);
    expect(story.github.actions.queued('Wake')).not.toEqual([]);

    await finish();
    expect(tested(11)).toBe(true);
    await expectLanded(story, { once: [10, 11] });
  },
);

it("merges nothing untested when the server's rebase starts no CI, and says what would start it", async () => {
  const { story, finish, tested } = await stacked({ as: 'actions', ciAfterActionsRebase: false });
  await finish();
  expect(story.pulls).toEqual(['10 on main merged', '11 on main']);
  expect(tested(11)).toBe(false);
  expect(story.waits).toMatch(/has not reported.*push to the branch to start CI/);

  story.github.writer.commit(story.pull(11).head.ref, { 'notes.md': 'Again.' });
  await finish();
  await expectLanded(story, { once: [10, 11] });
});

it('keeps one ledger, with its spend, where GraphQL does not resolve its ref', async () => {
  const story = await Story.begin({ features: trunk(10), discussions: false, graphqlResolvesAnyRef: false });
  await story.tick();
  const { holds } = story.ledger;
  expect(Object.keys(holds)).toHaveLength(1);

  expect((await story.tick()).before.holds).toEqual(holds);
  await story.run();
  expect([story.pulls, story.agentRuns, story.ledger.paused]).toEqual([['10 on main merged'], ['build 10'], undefined]);
  await story.expectAtRest();
});

it.each([true, false])(
  "sees at once that an author has lost write access, if bots' seeing collaborators is %s",
  async (answer) => {
    const story = await Story.begin({ features: trunk(10), botsSeeCollaborators: answer });
    const { traffic, world } = story.github;
    const look = async () => {
      traffic.reset();
      const { snapshot } = await story.tick();
      return [snapshot.roles.get('writer'), traffic.log.filter(({ url }) => url.endsWith('/writer/permission')).length];
    };
    await story.tick();
    expect(await look()).toEqual(['writer', answer ? 0 : 1]);
    for (const [role, seen] of [
      ['maintain', 'maintainer'],
      ['triage', 'outsider'],
      [undefined, 'outsider'],
    ] as const) {
      world.accounts.find('writer')!.role = role;
      expect((await look())[0]).toBe(seen);
    }
  },
);

it('waits for a review that classic protection requires, though bots cannot read the rule', async () => {
  const story = await Story.begin({ features: trunk(10), botsSeeRefUpdateRule: false });
  story.github.protect({ source: 'classic', requiredReviews: 1 });
  await story.run();
  expect(story.pulls).toEqual(['10 on main']);
  expect(story.waits).toMatch(/review/);

  story.github.writer.review(story.pull(10).number);
  await story.run();
  await story.expectDelivered();
});

it.each([true, false])('works on under a locked dashboard when botsWriteWhenLocked is %s', async (answer) => {
  const story = await Story.begin({ features: trunk(10), botsWriteWhenLocked: answer });
  const { admin } = story.github;
  await story.tick();
  const { id, body } = admin.discussions()[0]!;
  admin.graphql('mutation($id: ID!) { lockLockable(input: { lockableId: $id }) { clientMutationId } }', { id });

  await story.run();
  expect(admin.issue(EPIC).state).toBe('closed');
  expect(admin.discussions().map((one) => one.body !== body)).toEqual([answer]);
  expect(story.waits).toMatch(answer ? /^$/ : /The dashboard.*not locked/);
});

it.each([
  ['built', true],
  ['open', true],
  ['open', false],
])(
  'pays once for work that is %s when a workflow changes, and refuseSpannedWorkflowChanges is %s',
  async (stage, refuse) => {
    const path = '.github/workflows/wake.yml';
    const story = await Story.begin({
      features: trunk(10),
      files: { [path]: WAKE },
      refuseSpannedWorkflowChanges: refuse,
    });
    await story.tick();
    await story.work();
    if (stage === 'open') await story.tick();
    story.github.admin.commit('main', { [path]: `${WAKE}# Changed\n` });

    await story.run();
    if (refuse) {
      expect(story.pulls).toEqual(stage === 'open' ? ['10 on main'] : []);
      expect(story.waits).toContain('Use a GitHub App with `workflows: write`');
      story.github.settings.appPermissions.workflows = 'write';
      story.github.writer.comment(EPIC, '/plate go');
      await story.run();
    }
    expect(story.agentRuns).toEqual(['build 10']);
    await story.expectDelivered();
  },
);

it('waits out a secondary rate limit, but not for ever', async () => {
  const story = await Story.begin({ features: trunk(10) });
  const { faults, clock } = story.github;
  const began = clock.now();
  faults.add({ match: /^POST .*comments$/, effect: 'secondary-rate-limit', times: 2 });
  await story.tick();
  expect(clock.now() - began).toBeGreaterThanOrEqual(120_000);
  expect(story.inFlight).toEqual(['build 10']);

  faults.add({ match: 'query', effect: 'secondary-rate-limit', times: Infinity });
  await expect(story.tick()).rejects.toMatchObject({
    kind: 'unavailable',
    fix: expect.stringContaining('in 60 seconds'),
  });
});

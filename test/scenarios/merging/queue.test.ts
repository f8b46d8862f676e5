import { expect, it } from 'vitest';
import { EPIC } from '../epics.js';
import { Story } from '../story.js';
import { begin, MARKER, merged, offer } from './offers.js';

function queued({ github }: Story): number[] {
  const { repository } = github.writer.graphql<{
    repository: { pullRequests: { nodes: { number: number; isInMergeQueue: boolean }[] } };
  }>('{ repository(owner: "acme", name: "shop") { pullRequests(first: 20) { nodes { number isInMergeQueue } } } }');
  return repository.pullRequests.nodes.flatMap(({ number, isInMergeQueue }) => (isInMergeQueue ? number : []));
}

function finishGroup({ github: { writer } }: Story, state: 'success' | 'failure'): void {
  const group = writer.branches().find((name) => name.startsWith('gh-readonly-queue/')) ?? '';
  writer.setStatus(writer.sha(group) ?? '', 'build', state);
}

it("takes a Trace's pull request out of the queue at a pause, a lower tolerance or a label, and leaves a person's entry", async () => {
  const story = await Story.begin({
    features: [{ number: 2, traces: [{ number: 10, labels: ['risk:medium'] }], delivery: 'trunk' }],
  });
  const { writer } = story.github;
  story.github.protect({ mergeQueue: 'squash', requiredChecks: ['build'], bypass: ['admin'] });
  await story.run();
  const { number, node_id: id } = story.pull(10);
  const after = async (change: () => unknown): Promise<number[]> => {
    change();
    await story.tick();
    return queued(story);
  };
  expect(queued(story)).toEqual([number]);
  expect(await after(() => writer.comment(EPIC, '/plate pause'))).toEqual([]);
  expect(await after(() => writer.comment(EPIC, '/plate resume'))).toEqual([number]);
  expect(await after(() => story.configure({ autonomy: { risk_tolerance: 'low' } }))).toEqual([]);
  story.configure({});
  await story.run();
  expect(queued(story)).toEqual([number]);
  expect(await after(() => writer.label(10, 'risk:high'))).toEqual([]);
  expect(story.comments(number).at(-1)).toContain('its risk is `high`, above the tolerance of `medium`');

  const enqueue = 'mutation($id: ID!) { enqueuePullRequest(input: { pullRequestId: $id }) { clientMutationId } }';
  expect(await after(() => writer.graphql(enqueue, { id }))).toEqual([number]);
  await story.expectAtRest();
});

it('takes a labelled pull request out when the label goes, and does not put back one that the queue turned out', async () => {
  const story = await begin();
  const { writer } = story.github;
  story.github.protect({ mergeQueue: 'squash', requiredChecks: ['build'] });
  const pull = offer(story, 'fix');
  await story.tick();
  expect(queued(story)).toEqual([pull]);
  writer.unlabel(pull, 'auto-merge');
  await story.tick();
  expect(queued(story)).toEqual([]);

  writer.label(pull, 'auto-merge');
  await story.tick();
  finishGroup(story, 'failure');
  await story.tick();
  expect(story.comments(pull)).toEqual([expect.stringContaining('left the merge queue without merging')]);
  await story.expectAtRest();

  writer.setStatus(writer.commit('fix', { 'src/mend.mjs': '' }), 'build');
  await story.tick();
  finishGroup(story, 'success');
  await story.tick();
  expect(merged(story)).toEqual(['fix']);
});

it('queues a head once with only the marker file, which leaves it no ledger to remember by', async () => {
  const story = await begin({ autonomy: null, files: MARKER });
  story.github.protect({ mergeQueue: 'squash', requiredChecks: ['build'] });
  const pull = offer(story, 'fix');
  await story.tick();
  expect(queued(story)).toEqual([pull]);
  finishGroup(story, 'failure');
  await story.expectAtRest();
});

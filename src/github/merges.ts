import { Failure } from '../core/failure.js';
import type { Merging } from '../core/merging/candidate.js';
import type { Rules } from '../core/stack/pull.js';
import { quote } from '../core/text.js';
import { SECOND } from '../core/time.js';
import { absentOn, type GitHub } from './client.js';
import { readEach } from './connections.js';

const ASYNC = '/repos/{owner}/{repo}/pulls/{pull_number}/merge-async';
/** The pauses between looks at a merge that GitHub has accepted, in seconds. */
const POLLS = [0.5, 1, 2, 4, 8, 15];

interface Outcome {
  status: 'pending' | 'merged' | 'enqueued' | 'failed';
  details: { message: string; uuid?: string };
}

/** Merges a pull request if `head` is still its head. Being accepted proves nothing, so it waits for the outcome. */
export async function mergePull(
  github: GitHub,
  { pull, head, method }: { pull: number; head: string; method?: Rules['mergeMethod'] },
  sleep: (milliseconds: number) => Promise<void>,
): Promise<'merged' | 'enqueued'> {
  const where = { ...github.here, pull_number: pull };
  const request = { ...where, sha: head, merge_method: method };
  const reply = await github.request(`PUT ${ASYNC}`, request).catch(absentOn(404));
  if (!reply) {
    await (method ? github.rest.pulls.merge(request) : enqueue(github, pull, head));
    return method ? 'merged' : 'enqueued';
  }
  let outcome: Outcome = reply.data;
  const { uuid = '' } = outcome.details;
  for (const pause of POLLS) {
    if (outcome.status !== 'pending') break;
    await sleep(pause * SECOND);
    outcome = (await github.request(`GET ${ASYNC}/{uuid}`, { ...where, uuid })).data;
  }
  if (outcome.status === 'merged' || outcome.status === 'enqueued') return outcome.status;
  if (outcome.status === 'pending') throw new Failure('changed', `GitHub is still merging pull request #${pull}.`);
  const said = quote(outcome.details.message, 300);
  throw new Failure(
    'changed',
    `GitHub did not merge pull request #${pull}: ${said}.`,
    'Meet the rule that its merge box names.',
  );
}

/** The way into a merge queue where there is no asynchronous merge. */
async function enqueue(github: GitHub, pull: number, head: string): Promise<void> {
  const { data } = await github.rest.pulls.get({ ...github.here, pull_number: pull });
  await github.graphql(
    `mutation($id: ID!, $head: GitObjectID!) {
      enqueuePullRequest(input: { pullRequestId: $id, expectedHeadOid: $head }) { clientMutationId } }`,
    { id: data.node_id, head },
  );
}

export async function dequeue(github: GitHub, pull: number): Promise<void> {
  const { data } = await github.rest.pulls.get({ ...github.here, pull_number: pull });
  await github.graphql('mutation($id: ID!) { dequeuePullRequest(input: { id: $id }) { clientMutationId } }', {
    id: data.node_id,
  });
}

interface RawEnded {
  number: number;
  merged: boolean;
  headRefName: string;
  headRefOid: string;
  headRef: { target: { oid: string } } | null;
}

/** The branches of those pull requests that merged, where nothing has been pushed since. */
export async function readSpentBranches(github: GitHub, pulls: readonly number[]): Promise<Merging['spent']> {
  const fields = 'number merged headRefName headRefOid headRef { target { oid } }';
  const raws = await readEach<number, RawEnded | null>(
    github,
    pulls,
    50,
    (pull) => `pullRequest(number: ${pull}) { ${fields} }`,
  );
  return raws.flatMap((raw) =>
    raw?.merged && raw.headRef?.target.oid === raw.headRefOid
      ? { pull: raw.number, branch: raw.headRefName, head: raw.headRefOid }
      : [],
  );
}

import { setTimeout } from 'node:timers/promises';
import { Failure, type FailureKind } from '../../src/core/failure.js';
import { heldRuns } from '../../src/core/stack/green.js';
import { commitFile } from '../../src/git/commits.js';
import { LIST_LAG } from '../../src/github/client.js';
import { latestComments, writeDiscussion } from '../../src/github/discussions.js';
import { mergePull } from '../../src/github/merges.js';
import { isBot } from '../../src/github/people.js';
import { readActionsMayOpenPulls } from '../../src/github/settings.js';
import { linkStack, retarget } from '../../src/github/stacks.js';
import { MARK, type Pull, type Scratch } from './scratch.js';

/** By the name of the local GitHub's setting, where it has one. Text says why there is no answer, or gives a figure. */
export type Answers = Record<string, boolean | string>;

const NEEDS_ACTIONS = 'not asked: it needs GITHUB_TOKEN';
const NEEDS_CI = 'not asked: it needs the probe workflow';

const isActions = ({ repository }: Scratch) => repository.viewer === 'github-actions[bot]';

function isAllowed(request: Promise<unknown>, refusal: FailureKind = 'refused'): Promise<boolean> {
  return request.then(
    () => true,
    (error: unknown) => {
      if (error instanceof Failure && error.kind === refusal) return false;
      throw error;
    },
  );
}

async function hasCi(scratch: Scratch, pull: Pull): Promise<boolean> {
  await setTimeout(scratch.pace.patience);
  return (await scratch.settled(pull)).ci?.runs.some(({ event }) => event === 'pull_request') ?? false;
}

async function ofRepository(scratch: Scratch): Promise<Answers> {
  const { github, mirror } = scratch.world;
  const [ref, commit] = [`refs/plate/probe-${scratch.id}`, await commitFile(mirror, 'probe', scratch.id, 'Probe')];
  await mirror.push({ ref, commit, expected: null });
  await setTimeout(scratch.pace.write);
  const { object } = await github.query<{ object: object | null }>('object(expression: $ref) { oid }', { ref });
  const { classic, policy, viewer } = scratch.repository;
  const { data } = await github.rest.repos.getBranch({ ...github.here, branch: policy.name });
  const required = data.protection.required_status_checks?.contexts ?? [];
  return {
    graphqlResolvesAnyRef: object !== null,
    botsSeeCollaborators: isBot(viewer)
      ? await isAllowed(github.query('collaborators(first: 1) { totalCount }'), 'unavailable')
      : 'not asked: it needs a bot',
    botsSeeRefUpdateRule:
      isBot(viewer) && required.length > 0
        ? classic.checks.length > 0
        : 'not asked: it needs a bot, and a check that classic protection requires on the default branch',
    actionsMayOpenPulls: (await readActionsMayOpenPulls(github)) ?? 'this token may not read it',
  };
}

async function ofLists(scratch: Scratch): Promise<Answers> {
  const { rest, here } = scratch.world.github;
  const { number } = await scratch.issue('listed');
  const made = Date.now();
  let asked = made;
  await scratch.eventually(async () => {
    asked = Date.now();
    if (!(await rest.issues.listForRepo(here)).data.some((one) => one.number === number))
      throw new Error('Not listed.');
  });
  return { listLag: `at most ${asked - made} ms this once; the engine allows ${LIST_LAG}` };
}

async function ofDiscussions(scratch: Scratch): Promise<Answers> {
  if (!scratch.repository.discussionsOn) return { botsWriteWhenLocked: 'not asked: Discussions are off' };
  const { github } = scratch.world;
  const discussion = await scratch.discussion(MARK);
  const input = { discussionId: discussion.id, body: 'Twice', clientMutationId: scratch.id };
  const add = 'mutation($input: AddDiscussionCommentInput!) { addDiscussionComment(input: $input) { comment { id } } }';
  for (let time = 0; time < 2; time++) await github.graphql(add, { input });
  const clientMutationIdDeduplicates = (await latestComments(github, discussion)).length === 1;
  const lock = 'mutation($id: ID!) { lockLockable(input: { lockableId: $id }) { clientMutationId } }';
  const locked = isBot(scratch.repository.viewer) && (await isAllowed(github.graphql(lock, { id: discussion.id })));
  const botsWriteWhenLocked = locked
    ? await isAllowed(writeDiscussion(github, discussion, { comment: 'Locked' }))
    : 'not asked: it needs a bot that may lock';
  return { clientMutationIdDeduplicates, botsWriteWhenLocked };
}

/** Two pull requests, and whether CI ran for the lower and passed over the upper, as the probe workflow does. */
async function twoPulls(scratch: Scratch, name: string) {
  const trunk = await scratch.trunk(name);
  const lower = await scratch.pull(`${name}-lower`, trunk);
  const upper = await scratch.pull(`${name}-upper`, lower);
  const filtered = (await hasCi(scratch, lower)) && !(await hasCi(scratch, upper));
  return { lower, upper, filtered, retargeted: { ...upper, base: trunk.branch } };
}

async function ofPlainStacks(scratch: Scratch): Promise<Answers> {
  const { github } = scratch.world;
  const { lower, filtered, retargeted } = await twoPulls(scratch, 'plain');
  await retarget(github, retargeted.number, retargeted.base);
  const [held] = heldRuns(await scratch.settled(lower));
  return {
    retargetingStartsCi: filtered ? await hasCi(scratch, retargeted) : NEEDS_CI,
    actionsMayApproveRuns:
      held && isActions(scratch)
        ? await isAllowed(github.rest.actions.approveWorkflowRun({ ...github.here, run_id: held.run }))
        : `${NEEDS_ACTIONS} and the probe workflow`,
  };
}

async function ofNativeStacks(scratch: Scratch): Promise<Answers> {
  const { github, sleep } = scratch.world;
  const { lower, upper, filtered, retargeted } = await twoPulls(scratch, 'native');
  const chain = [lower.number, upper.number];
  const linked = await linkStack(github, chain, [], chain);
  const actionsMayStack = isActions(scratch) ? linked : NEEDS_ACTIONS;
  if (!linked) return { actionsMayStack, stacksRenumber: 'not asked: this token made no native stack' };
  const joiningStartsCi = filtered ? await hasCi(scratch, upper) : NEEDS_CI;
  // The last of the methods rewrites commits, if any does, and the server must then rebase.
  await mergePull(
    github,
    { pull: lower.number, head: lower.head, method: scratch.repository.mergeMethods.at(-1) },
    sleep,
  );
  const ci = await hasCi(scratch, retargeted);
  const rebased = (await scratch.settled(retargeted)).head.oid !== upper.head;
  const { pullRequest } = await github.query<{ pullRequest: { stackEntry: { position: number } | null } }>(
    `pullRequest(number: ${upper.number}) { stackEntry { position } }`,
  );
  return {
    actionsMayStack,
    joiningStartsCi,
    stacksRenumber: pullRequest.stackEntry?.position === 1,
    ciAfterActionsRebase:
      isActions(scratch) && filtered && rebased
        ? ci
        : `${NEEDS_ACTIONS}, the probe workflow, and squash or rebase merges`,
  };
}

/** Asks GitHub what its docs leave open. The engine works under either answer, so none is a failure. */
export async function probe(scratch: Scratch): Promise<Answers> {
  const answers: Answers = {};
  for (const ask of [ofRepository, ofLists, ofDiscussions, ofPlainStacks, ofNativeStacks])
    Object.assign(answers, await ask(scratch));
  return answers;
}

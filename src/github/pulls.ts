import { markerKey } from '../core/markers.js';
import { type Commit, tracesIn } from '../core/stack/branches.js';
import { completedIn } from '../core/stack/closing.js';
import type { EndedPull, OpenPull } from '../core/stack/pull.js';
import { after } from '../core/time.js';
import { CHECKS, ciOf, type RawChecks } from './checks.js';
import type { GitHub } from './client.js';
import { ACTOR, type Actor, type Labelled, LABELS, labelsOf, loginOf, readEach } from './connections.js';
import type { PullSummary, Repository } from './repository.js';

interface RawCommit {
  oid: string;
  tree: { oid: string };
}

interface RawPull extends Labelled {
  number: number;
  state: string;
  author: Actor | null;
  isCrossRepository: boolean;
  headRefName: string;
  headRefOid: string;
  baseRefName: string;
  mergedAt: string | null;
  closedAt: string | null;
  stack?: { number: number; baseRefName: string } | null;
}

interface RawOpenPull extends RawPull {
  body: string;
  isDraft: boolean;
  isMergeQueueEnabled: boolean;
  isInMergeQueue: boolean;
  commits: { nodes: { commit: { oid: string; message: string } }[] };
  mergeStateStatus: string;
  reviewDecision: string | null;
  changedFiles: number;
  files: { nodes: { path: string; changeType: string }[] } | null;
  latestOpinionatedReviews: { nodes: { id: string; state: string; commit: { oid: string } | null }[] };
  oldest: { nodes: { commit: { parents: { nodes: RawCommit[] } } }[] };
  headRef: { compare: { aheadBy: number } | null; target: RawCommit & RawChecks } | null;
}

type Schema = Pick<Repository, 'knowsStacks'>;

const COMMIT = 'oid tree { oid }';

function fields({ knowsStacks }: Schema): string {
  return `number state author ${ACTOR} isCrossRepository headRefName headRefOid baseRefName mergedAt closedAt ${LABELS}
    ${knowsStacks ? 'stack { number baseRefName }' : ''}`;
}

function openFields(base: string): string {
  return `body isDraft isMergeQueueEnabled isInMergeQueue mergeStateStatus reviewDecision changedFiles
    commits(first: 100) { nodes { commit { oid message } } }
    files(first: 100) { nodes { path changeType } }
    latestOpinionatedReviews(first: 100, writersOnly: true) { nodes { id state commit { oid } } }
    oldest: commits(first: 1) { nodes { commit { parents(first: 1) { nodes { ${COMMIT} } } } } }
    headRef { compare(headRef: ${base}) { aheadBy } target { ... on Commit { ${COMMIT} ${CHECKS} } } }`;
}

const MERGE_STATES: Record<string, OpenPull['mergeState']> = {
  CLEAN: 'ready',
  HAS_HOOKS: 'ready',
  UNSTABLE: 'ready',
  BEHIND: 'behind',
  DIRTY: 'conflicting',
  BLOCKED: 'blocked',
};

function commitOf({ oid, tree }: RawCommit): Commit {
  return { oid, tree: tree.oid };
}

function basics(raw: RawPull): Omit<EndedPull, 'head'> {
  return {
    number: raw.number,
    author: loginOf(raw.author),
    branch: raw.headRefName,
    base: raw.baseRefName,
    labels: labelsOf(raw),
  };
}

async function pathsOf(github: GitHub, { number, files, changedFiles }: RawOpenPull): Promise<string[] | undefined> {
  const listed = files?.nodes ?? [];
  if (listed.length === changedFiles && listed.every(({ changeType }) => changeType !== 'RENAMED'))
    return listed.map(({ path }) => path);
  // Only REST gives a rename's old name. It stops at 3,000 files.
  const all = await github.paginate(github.rest.pulls.listFiles, {
    ...github.here,
    pull_number: number,
    per_page: 100,
  });
  return all.length === changedFiles
    ? all.flatMap((file) => [file.filename, ...(file.previous_filename ? [file.previous_filename] : [])])
    : undefined;
}

export async function readOpenPulls(
  github: GitHub,
  listed: readonly PullSummary[],
  schema: Schema,
): Promise<OpenPull[]> {
  const raws = await readEach<PullSummary, RawOpenPull | null>(
    github,
    listed,
    20,
    ({ number, base }, variable) =>
      `pullRequest(number: ${number}) { ${fields(schema)} ${openFields(variable(base))} }`,
  );
  const pulls: OpenPull[] = [];
  for (const [index, raw] of raws.entries()) {
    if (raw?.state !== 'OPEN' || !raw.headRef) continue;
    const fork = raw.oldest.nodes[0]?.commit.parents.nodes[0];
    // For a moment after a push, a pull request still describes its old head. And its base may have changed since it was listed.
    const settled = raw.headRefOid === raw.headRef.target.oid && raw.baseRefName === listed[index]?.base;
    pulls.push({
      ...basics(raw),
      head: commitOf(raw.headRef.target),
      draft: raw.isDraft,
      fork: fork && commitOf(fork),
      lacksBase: raw.headRef.compare?.aheadBy !== 0,
      commits: raw.commits.nodes.map(({ commit }) => ({ oid: commit.oid, traces: tracesIn(commit.message) })),
      native: raw.stack ? { number: raw.stack.number, trunk: raw.stack.baseRefName } : undefined,
      queue: raw.isInMergeQueue ? 'entered' : raw.isMergeQueueEnabled ? 'required' : undefined,
      completes: markerKey(raw.body) === 'pull' ? completedIn(raw.body) : undefined,
      paths: await pathsOf(github, raw),
      ci: ciOf(raw.headRef.target),
      reviews: raw.latestOpinionatedReviews.nodes
        .filter(({ state }) => state === 'APPROVED' || state === 'CHANGES_REQUESTED')
        .map(({ id, state, commit }) => ({ id, approved: state === 'APPROVED', commit: commit?.oid })),
      reviewRequired: raw.reviewDecision === 'REVIEW_REQUIRED',
      mergeState: (settled && MERGE_STATES[raw.mergeStateStatus]) || 'unknown',
    });
  }
  return pulls;
}

/** The merged and closed pull requests of some of our branches, oldest first. */
export async function readEndedPulls(
  github: GitHub,
  branches: readonly string[],
  schema: Schema,
): Promise<EndedPull[]> {
  const found = await readEach<string, { nodes: RawPull[] }>(
    github,
    branches,
    50,
    (branch, variable) =>
      `pullRequests(headRefName: ${variable(branch)}, states: [MERGED, CLOSED], last: 10) { nodes { ${fields(schema)} } }`,
  );
  return found
    .flatMap(({ nodes }) => nodes)
    .filter((raw) => !raw.isCrossRepository)
    .sort((a, b) => a.number - b.number)
    .map((raw) => ({
      ...basics(raw),
      // A member of a native stack merges into its trunk, whatever its base says.
      base: (raw.mergedAt && raw.stack?.baseRefName) ?? raw.baseRefName,
      head: raw.headRefOid,
      mergedAt: raw.mergedAt ? after(raw.mergedAt) : undefined,
      closedAt: raw.closedAt ? after(raw.closedAt) : undefined,
    }));
}

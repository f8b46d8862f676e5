import { markerKey } from '../core/markers.js';
import { readManaged } from '../core/procedures/managed.js';
import { type Commit, tracesIn } from '../core/stack/branches.js';
import { completedIn } from '../core/stack/closing.js';
import type { EndedPull, OpenPull } from '../core/stack/pull.js';
import { after } from '../core/time.js';
import { CHECKS, ciOf, type RawChecks } from './checks.js';
import type { GitHub } from './client.js';
import { ACTOR, type Actor, type Labelled, LABELS, labelsOf, loginOf } from './connections.js';
import type { PullSummary, Repository } from './repository.js';
import { type Ask, Sweep } from './sweep.js';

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
  additions: number;
  deletions: number;
  changedFiles: number;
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
  files: { nodes: { path: string; changeType: string; additions: number; deletions: number }[] } | null;
  latestOpinionatedReviews: { nodes: { id: string; state: string; commit: { oid: string } | null }[] };
  oldest: { nodes: { commit: { parents: { nodes: RawCommit[] } } }[] };
  headRef?: { compare: { aheadBy: number } | null; target: RawCommit & RawChecks } | null;
  newest?: { nodes: { commit: RawCommit & RawChecks }[] };
}

interface RawEnded {
  pageInfo: { hasPreviousPage: boolean };
  nodes: RawPull[];
}

type Schema = Pick<Repository, 'knowsStacks'>;

const COMMIT = 'oid tree { oid }';

function fields({ knowsStacks }: Schema): string {
  return `number state author ${ACTOR} isCrossRepository headRefName headRefOid baseRefName mergedAt closedAt ${LABELS}
    additions deletions changedFiles ${knowsStacks ? 'stack { number baseRefName }' : ''}`;
}

/** A fork's checks are in this repository, so they are reached through the pull request and not through its branch. */
function headFields({ branch, base }: PullSummary, variable: (text: string) => string): string {
  return branch === undefined
    ? `newest: commits(last: 1) { nodes { commit { ${COMMIT} ${CHECKS} } } }`
    : `headRef { compare(headRef: ${variable(base)}) { aheadBy } target { ... on Commit { ${COMMIT} ${CHECKS} } } }`;
}

function openFields(head: string): string {
  return `body isDraft isMergeQueueEnabled isInMergeQueue mergeStateStatus reviewDecision
    commits(first: 100) { nodes { commit { oid message } } }
    files(first: 100) { nodes { path changeType additions deletions } }
    latestOpinionatedReviews(first: 100, writersOnly: true) { nodes { id state commit { oid } } }
    oldest: commits(first: 1) { nodes { commit { parents(first: 1) { nodes { ${COMMIT} } } } } }
    ${head}`;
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

async function diffOf(
  github: GitHub,
  { number, files, changedFiles }: RawOpenPull,
): Promise<Pick<OpenPull, 'paths' | 'files'>> {
  const listed = files?.nodes ?? [];
  if (listed.length === changedFiles && listed.every(({ changeType }) => changeType !== 'RENAMED'))
    return {
      paths: listed.map(({ path }) => path),
      files: listed.map(({ path, additions, deletions }) => ({ path, lines: additions + deletions })),
    };
  // Only REST gives a rename's old name. It stops at 3,000 files.
  const all = await github.paginate(github.rest.pulls.listFiles, {
    ...github.here,
    pull_number: number,
    per_page: 100,
  });
  if (all.length !== changedFiles) return {};
  return {
    paths: all.flatMap((file) => [file.filename, ...(file.previous_filename ? [file.previous_filename] : [])]),
    files: all.map(({ filename, changes }) => ({ path: filename, lines: changes })),
  };
}

export function openPullAsk(pull: PullSummary, schema: Schema): Ask {
  return {
    field: (variable) =>
      `pullRequest(number: ${pull.number}) { ${fields(schema)} ${openFields(headFields(pull, variable))} }`,
    share: 1 / 20,
  };
}

export async function readOpenPulls(
  github: GitHub,
  listed: readonly PullSummary[],
  schema: Schema,
  sweep: Sweep = new Sweep(github),
): Promise<OpenPull[]> {
  const raws = await sweep.read<RawOpenPull | null>(listed.map((pull) => openPullAsk(pull, schema)));
  const pulls: OpenPull[] = [];
  for (const [index, raw] of raws.entries()) {
    const head = raw?.headRef?.target ?? raw?.newest?.nodes[0]?.commit;
    if (raw?.state !== 'OPEN' || !head) continue;
    const fork = raw.oldest.nodes[0]?.commit.parents.nodes[0];
    // For a moment after a push, a pull request still describes its old head. And its base may have changed since it was listed.
    const settled = raw.headRefOid === head.oid && raw.baseRefName === listed[index]?.base;
    pulls.push({
      ...basics(raw),
      head: commitOf(head),
      draft: raw.isDraft,
      fork: fork && commitOf(fork),
      lacksBase: raw.headRef?.compare?.aheadBy !== 0,
      commits: raw.commits.nodes.map(({ commit }) => ({ oid: commit.oid, traces: tracesIn(commit.message) })),
      native: raw.stack ? { number: raw.stack.number, trunk: raw.stack.baseRefName } : undefined,
      queue: raw.isInMergeQueue ? 'entered' : raw.isMergeQueueEnabled ? 'required' : undefined,
      completes: markerKey(raw.body) === 'pull' ? completedIn(raw.body) : undefined,
      proposed: readManaged(raw.body, 'proposal')?.notes,
      ...(await diffOf(github, raw)),
      ci: ciOf(head),
      reviews: raw.latestOpinionatedReviews.nodes
        .filter(({ state }) => state === 'APPROVED' || state === 'CHANGES_REQUESTED')
        .map(({ id, state, commit }) => ({ id, approved: state === 'APPROVED', commit: commit?.oid })),
      reviewRequired: raw.reviewDecision === 'REVIEW_REQUIRED',
      mergeState: (settled && MERGE_STATES[raw.mergeStateStatus]) || 'unknown',
    });
  }
  return pulls;
}

/** A branch seldom has more than one, and GitHub charges for a full page. */
export function endedPullsAsk(branch: string, schema: Schema, last: number = 1): Ask {
  return {
    field: (variable) =>
      `pullRequests(headRefName: ${variable(branch)}, states: [MERGED, CLOSED], last: ${last}) {
        pageInfo { hasPreviousPage } nodes { ${fields(schema)} } }`,
    share: 1 / 100,
  };
}

/** The merged and closed pull requests of some of our branches, oldest first. */
export async function readEndedPulls(sweep: Sweep, branches: readonly string[], schema: Schema): Promise<EndedPull[]> {
  const read = (names: readonly string[], last?: number): Promise<RawEnded[]> =>
    sweep.read(names.map((branch) => endedPullsAsk(branch, schema, last)));
  const latest = await read(branches);
  const reused = branches.filter((_, index) => latest[index]?.pageInfo.hasPreviousPage);
  return [...latest.filter(({ pageInfo }) => !pageInfo.hasPreviousPage), ...(await read(reused, 10))]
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
      size: { lines: raw.additions + raw.deletions, files: raw.changedFiles },
    }));
}

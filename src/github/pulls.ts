import type { Commit } from '../core/stack/branches.js';
import type { EndedPull, OpenPull } from '../core/stack/pull.js';
import { after } from '../core/time.js';
import { CHECKS, ciOf, type RawChecks } from './checks.js';
import type { GitHub } from './client.js';
import { ACTOR, type Actor, type Labelled, LABELS, labelsOf, loginOf, readEach } from './connections.js';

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
}

interface RawOpenPull extends RawPull {
  isDraft: boolean;
  mergeStateStatus: string;
  reviewDecision: string | null;
  changedFiles: number;
  files: { nodes: { path: string; changeType: string }[] } | null;
  latestOpinionatedReviews: { nodes: { state: string; commit: { oid: string } | null }[] };
  oldest: { nodes: { commit: { parents: { nodes: RawCommit[] } } }[] };
  headRef: { compare: { aheadBy: number } | null; target: RawCommit & RawChecks } | null;
}

const COMMIT = 'oid tree { oid }';
const PULL = `number state author ${ACTOR} isCrossRepository headRefName headRefOid baseRefName mergedAt ${LABELS}`;

function openFields(target: string): string {
  return `${PULL} isDraft mergeStateStatus reviewDecision changedFiles
    files(first: 100) { nodes { path changeType } }
    latestOpinionatedReviews(first: 100, writersOnly: true) { nodes { state commit { oid } } }
    oldest: commits(first: 1) { nodes { commit { parents(first: 1) { nodes { ${COMMIT} } } } } }
    headRef { compare(headRef: ${target}) { aheadBy } target { ... on Commit { ${COMMIT} ${CHECKS} } } }`;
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

export async function readOpenPulls(github: GitHub, numbers: readonly number[], target: string): Promise<OpenPull[]> {
  const raws = await readEach<number, RawOpenPull | null>(
    github,
    numbers,
    20,
    (number, variable) => `pullRequest(number: ${number}) { ${openFields(variable(target))} }`,
  );
  const pulls: OpenPull[] = [];
  for (const raw of raws) {
    if (raw?.state !== 'OPEN' || !raw.headRef) continue;
    const fork = raw.oldest.nodes[0]?.commit.parents.nodes[0];
    pulls.push({
      ...basics(raw),
      head: commitOf(raw.headRef.target),
      draft: raw.isDraft,
      fork: fork && commitOf(fork),
      lacksTarget: raw.headRef.compare?.aheadBy !== 0,
      paths: await pathsOf(github, raw),
      ci: ciOf(raw.headRef.target),
      reviews: raw.latestOpinionatedReviews.nodes
        .filter(({ state }) => state === 'APPROVED' || state === 'CHANGES_REQUESTED')
        .map(({ state, commit }) => ({ approved: state === 'APPROVED', commit: commit?.oid })),
      reviewRequired: raw.reviewDecision === 'REVIEW_REQUIRED',
      // For a moment after a push, a pull request still describes its old head.
      mergeState: (raw.headRefOid === raw.headRef.target.oid && MERGE_STATES[raw.mergeStateStatus]) || 'unknown',
    });
  }
  return pulls;
}

/** The merged and closed pull requests of some of our branches, oldest first. */
export async function readEndedPulls(github: GitHub, branches: readonly string[]): Promise<EndedPull[]> {
  const found = await readEach<string, { nodes: RawPull[] }>(
    github,
    branches,
    50,
    (branch, variable) =>
      `pullRequests(headRefName: ${variable(branch)}, states: [MERGED, CLOSED], last: 10) { nodes { ${PULL} } }`,
  );
  return found
    .flatMap(({ nodes }) => nodes)
    .filter((raw) => !raw.isCrossRepository)
    .sort((a, b) => a.number - b.number)
    .map((raw) => ({ ...basics(raw), head: raw.headRefOid, mergedAt: raw.mergedAt ? after(raw.mergedAt) : undefined }));
}

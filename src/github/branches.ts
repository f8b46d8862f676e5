import { after } from '../core/time.js';
import type { ListedBranch, PastBranch } from '../core/upkeep/stale.js';
import type { GitHub } from './client.js';
import { readEach } from './connections.js';

export const BRANCHES_READ = 3000;

/** Branches in order of name. Only REST says in one flag whether a ruleset or classic protection covers each. */
export async function readBranches(github: GitHub): Promise<ListedBranch[]> {
  let read = 0;
  return github.paginate(github.rest.repos.listBranches, { ...github.here, per_page: 100 }, ({ data }, done) => {
    read += data.length;
    if (read >= BRANCHES_READ) done();
    return data.map(({ name, commit, protected: covered }) => ({ name, oid: commit.sha, protected: covered }));
  });
}

interface RawMerges {
  nodes: { number: number; headRefOid: string; mergeCommit: { oid: string } | null }[];
}

export async function readPasts(github: GitHub, branches: readonly ListedBranch[]): Promise<PastBranch[]> {
  const dates = await readEach<ListedBranch, { committedDate: string } | null>(
    github,
    branches,
    100,
    ({ oid }, variable) => `object(expression: ${variable(oid)}) { ... on Commit { committedDate } }`,
  );
  const pulls = await readEach<ListedBranch, RawMerges>(
    github,
    branches,
    50,
    ({ name }, variable) =>
      `pullRequests(headRefName: ${variable(name)}, states: MERGED, last: 10) { nodes { number headRefOid mergeCommit { oid } } }`,
  );
  return branches.flatMap((branch, index) => {
    const date = dates[index]?.committedDate;
    const merges = (pulls[index]?.nodes ?? []).map(({ number, headRefOid, mergeCommit }) => ({
      pull: number,
      head: headRefOid,
      commit: mergeCommit?.oid,
    }));
    return date ? { ...branch, committedAt: after(date), merges } : [];
  });
}

/** An open pull request that has a branch as its head or its base. Deleting the branch would close it. */
export async function pullNeeding(github: GitHub, branch: string): Promise<number | undefined> {
  const { from, into } = await github.query<
    Record<'from' | 'into', { nodes: { number: number; isCrossRepository?: boolean }[] }>
  >(
    `from: pullRequests(headRefName: $branch, states: OPEN, first: 100) { nodes { number isCrossRepository } }
    into: pullRequests(baseRefName: $branch, states: OPEN, first: 1) { nodes { number } }`,
    { branch },
  );
  return [...into.nodes, ...from.nodes].find(({ isCrossRepository }) => !isCrossRepository)?.number;
}

import type { Check } from '../core/stack/pull.js';
import { CHECKS, ciOf, type RawChecks } from './checks.js';
import type { GitHub } from './client.js';
import { readEach } from './connections.js';

/** The checks that test a commit, less those of runs that merely began there. Undefined if GitHub cannot list them all. */
export async function readCommitChecks(github: GitHub, oid: string): Promise<Check[] | undefined> {
  const { commit } = await github.query<{ commit: RawChecks | null }>(
    `commit: object(expression: $oid) { ... on Commit { ${CHECKS} } }`,
    { oid },
  );
  if (!commit) return undefined;
  const contexts = commit.statusCheckRollup?.contexts;
  const nodes = (contexts?.nodes ?? []).filter((raw) => {
    const event = 'checkSuite' in raw ? raw.checkSuite.workflowRun?.event : undefined;
    return [undefined, 'push', 'merge_group', 'pull_request'].includes(event);
  });
  return ciOf({
    statusCheckRollup: contexts ? { contexts: { ...contexts, nodes } } : null,
    // Each scheduled run leaves a suite on the branch's head, so there are soon too many to list.
    checkSuites: { nodes: [], pageInfo: { hasNextPage: false, endCursor: null } },
  })?.checks;
}

/** The open issues and pull requests with any of some labels: how many, and the first numbers. */
export async function readLabelled(
  github: GitHub,
  labels: readonly string[],
): Promise<{ total: number; numbers: number[] }> {
  if (labels.length === 0) return { total: 0, numbers: [] };
  const found = await readEach<string, { totalCount: number; nodes: { number: number }[] }>(
    github,
    ['issues', 'pullRequests'],
    2,
    (kind, variable) =>
      `${kind}(states: OPEN, labels: [${labels.map((label) => variable(label)).join(', ')}], first: 20) { totalCount nodes { number } }`,
  );
  return {
    total: found.reduce((sum, { totalCount }) => sum + totalCount, 0),
    numbers: found.flatMap(({ nodes }) => nodes.map(({ number }) => number)),
  };
}

import type { Past } from '../core/ledger/outline.js';
import type { Issue } from '../core/spec/issue.js';
import { issueOfBranch } from '../core/stack/branches.js';
import { after, type Instant, MINUTE } from '../core/time.js';
import type { GitHub } from './client.js';
import type { Ask, Sweep } from './sweep.js';

interface Nodes {
  nodes: ({ headRefName?: string; updatedAt: string } | null)[];
}

/** An issue, and what the names of its branches begin with, such as `trace/10-`. */
export interface Sought {
  issue: Issue;
  prefixes: string[];
}

const PAGE = 100;
const SEARCHES_PER_REQUEST = 25;
/** More than a list's lag and the difference between two clocks. */
const MARGIN = 5 * MINUTE;

export const LATEST_ENDED: Ask = {
  field:
    () => `pullRequests(states: [MERGED, CLOSED], first: ${PAGE}, orderBy: { field: UPDATED_AT, direction: DESC }) {
    nodes { headRefName updatedAt } }`,
  share: 1 / 50,
};

/** `head:` matches the beginning of a branch's name. */
async function search(github: GitHub, prefixes: readonly string[]): Promise<string[]> {
  const { owner, repo } = github.here;
  const names: string[] = [];
  for (let start = 0; start < prefixes.length; start += SEARCHES_PER_REQUEST) {
    const queries = prefixes
      .slice(start, start + SEARCHES_PER_REQUEST)
      .map((prefix, index) => [`q${index}`, `repo:${owner}/${repo} is:pr is:closed head:${prefix}`] as const);
    const fields = queries.map(
      ([name]) =>
        `${name}: search(type: ISSUE, query: $${name}, first: 20) { nodes { ... on PullRequest { headRefName } } }`,
    );
    const found = await github.query<Record<string, Nodes>>('name', Object.fromEntries(queries), fields.join('\n'));
    names.push(...queries.flatMap(([name]) => namesIn(found[name])));
  }
  return names;
}

/**
 * Finds the branches of merged and closed pull requests by their issues' numbers. The latest are listed, since search
 * lags. An issue that is older than all of those is searched for, unless the list reaches back to a `known` answer.
 * `now` is when the tick began, so that one tick searches once.
 */
export async function readPast(
  sweep: Sweep,
  sought: readonly Sought[],
  known: Past | undefined,
  now: Instant,
): Promise<Past | undefined> {
  if (sought.length === 0) return undefined;
  const [latest] = await sweep.read<Nodes>([LATEST_ENDED]);
  const oldest = latest?.nodes[PAGE - 1]?.updatedAt;
  const edge = oldest && after(oldest);
  const kept = known && (known.at === now || !edge || after(edge, MARGIN) < known.at) ? known : undefined;
  const older = sought.filter(
    ({ issue }) => edge && (issue.createdAt ?? '') <= edge && !kept?.issues.includes(issue.number),
  );
  const searched = await search(
    sweep.github,
    older.flatMap(({ prefixes }) => prefixes),
  );
  const issues = sought.map(({ issue }) => issue.number);
  const names = new Set([...namesIn(latest), ...(kept?.branches ?? []), ...searched]);
  return { at: now, issues, branches: [...names].filter((name) => issues.includes(issueOfBranch(name) ?? 0)) };
}

function namesIn(page: Nodes | undefined): string[] {
  return page?.nodes.flatMap((node) => node?.headRefName ?? []) ?? [];
}

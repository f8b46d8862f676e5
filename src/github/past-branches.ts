import type { Issue } from '../core/spec/issue.js';
import { issueOfBranch } from '../core/stack/branches.js';
import { after } from '../core/time.js';
import type { GitHub } from './client.js';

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

/**
 * Finds the branches of merged and closed pull requests by their issues' numbers. The latest are listed, since search
 * lags. Only an issue that is older than all of those is searched for, and only once, since the past does not change.
 */
export class PastBranches {
  private readonly searched = new Map<string, string[]>();

  constructor(private readonly github: GitHub) {}

  async of(sought: readonly Sought[]): Promise<string[]> {
    if (sought.length === 0) return [];
    const { latest } = await this.github.query<{ latest: Nodes }>(
      `latest: pullRequests(states: [MERGED, CLOSED], first: ${PAGE}, orderBy: { field: UPDATED_AT, direction: DESC }) {
        nodes { headRefName updatedAt } }`,
    );
    const edge = latest.nodes[PAGE - 1]?.updatedAt;
    const older = sought.filter(({ issue }) => edge && (issue.createdAt ?? '') <= after(edge));
    const prefixes = older.flatMap((one) => one.prefixes);
    await this.search(prefixes.filter((prefix) => !this.searched.has(prefix)));
    const numbers = new Set(sought.map(({ issue }) => issue.number));
    const names = [...namesIn(latest), ...prefixes.flatMap((prefix) => this.searched.get(prefix) ?? [])];
    return [...new Set(names)].filter((name) => numbers.has(issueOfBranch(name) ?? 0));
  }

  /** `head:` matches the beginning of a branch's name. */
  private async search(prefixes: readonly string[]): Promise<void> {
    const { owner, repo } = this.github.here;
    for (let start = 0; start < prefixes.length; start += SEARCHES_PER_REQUEST) {
      const batch = prefixes.slice(start, start + SEARCHES_PER_REQUEST);
      const queries = batch.map(
        (prefix, index) => [`q${index}`, `repo:${owner}/${repo} is:pr is:closed head:${prefix}`] as const,
      );
      const fields = queries.map(
        ([name]) =>
          `${name}: search(type: ISSUE, query: $${name}, first: 20) { nodes { ... on PullRequest { headRefName } } }`,
      );
      const found = await this.github.query<Record<string, Nodes>>(
        'name',
        Object.fromEntries(queries),
        fields.join('\n'),
      );
      batch.forEach((prefix, index) => this.searched.set(prefix, namesIn(found[`q${index}`])));
    }
  }
}

function namesIn(page: Nodes | undefined): string[] {
  return page?.nodes.flatMap((node) => node?.headRefName ?? []) ?? [];
}

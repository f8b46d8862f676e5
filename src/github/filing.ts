import type { Classification } from '../core/config/config.js';
import type { Kind } from '../core/spec/issue.js';
import { after, type Instant } from '../core/time.js';
import type { GitHub } from './client.js';

type Filed = Awaited<ReturnType<GitHub['rest']['issues']['get']>>['data'];

/** The issues opened since a time and after a number, newest first. */
export function readNewIssues(github: GitHub, since: Instant, last: number): Promise<Filed[]> {
  const query = { ...github.here, state: 'all', sort: 'created', direction: 'desc', per_page: 100 } as const;
  return github.paginate(github.rest.issues.listForRepo, query, ({ data }, done) => {
    const newer = data.filter(({ number, created_at: at }) => number > last && after(at) >= since);
    if (newer.length < data.length) done();
    return newer;
  });
}

/** The most recently updated issues and pull requests, open or closed, with a label or by an author. */
export async function readLatestIssues(
  github: GitHub,
  filter: { labels: string } | { creator: string },
  most: number,
): Promise<Filed[]> {
  const query = { ...github.here, ...filter, state: 'all', sort: 'updated', direction: 'desc', per_page: 100 } as const;
  let read = 0;
  return github.paginate(github.rest.issues.listForRepo, query, ({ data }, done) => {
    read += data.length;
    if (read >= most) done();
    return data;
  });
}

/** How to mark a new issue's kind: by type where the repository says so and has that type, and otherwise by label. */
export async function markFor(
  github: GitHub,
  classification: Classification | undefined,
  kind: Kind,
): Promise<{ type?: string; labels: string[] }> {
  if (classification !== 'types') return { labels: [kind] };
  const { issueTypes } = await github.query<{ issueTypes: { nodes: { name: string }[] } | null }>(
    'issueTypes(first: 50) { nodes { name } }',
  );
  const type = issueTypes?.nodes.find(({ name }) => name.toLowerCase() === kind)?.name;
  return { type, labels: type ? [] : [kind] };
}

/** Adds those of the blocked-by links that are missing. */
export async function ensureBlockers(github: GitHub, issue: number, blockers: readonly number[]): Promise<void> {
  if (blockers.length === 0) return;
  const { here, rest } = github;
  const { data: linked } = await rest.issues.listDependenciesBlockedBy({ ...here, issue_number: issue, per_page: 100 });
  for (const blocker of blockers) {
    const { id } = (await rest.issues.get({ ...here, issue_number: blocker })).data;
    if (!linked.some((one) => one.id === id))
      await rest.issues.addBlockedByDependency({ ...here, issue_number: issue, issue_id: Number(id) });
  }
}

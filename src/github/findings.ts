import { type FiledFinding, FINDING_LABEL, readFinding } from '../core/procedures/findings.js';
import type { ProposedPull } from '../core/procedures/proposals.js';
import { absentOn, type GitHub } from './client.js';
import type { IsOurs } from './comments.js';
import { readLatestIssues } from './filing.js';

const READ = { labelled: 3000, byAuthor: 300 };

/**
 * The issues that findings have become, oldest first. The label finds those that the CLI opened in a person's name, and
 * the authors find those whose label was taken off. Search would lag behind our own writes.
 */
export async function readFindings(
  github: GitHub,
  isOurs: IsOurs,
  authors: readonly string[],
): Promise<FiledFinding[]> {
  const found = new Map<number, FiledFinding>();
  for (const filter of [{ labels: FINDING_LABEL }, ...[...new Set(authors)].map((creator) => ({ creator }))]) {
    const most = 'labels' in filter ? READ.labelled : READ.byAuthor;
    // GitHub answers 422 for an author that no longer exists.
    const issues = await readLatestIssues(github, filter, most).catch(absentOn(422));
    for (const { number, title, body, state, user, pull_request: pull } of issues ?? []) {
      const finding = pull ? undefined : readFinding(number, title, body ?? '', state === 'open');
      if (finding && (await isOurs(user?.login ?? 'ghost'))) found.set(number, finding);
    }
  }
  return [...found.values()].sort((a, b) => a.issue - b.issue);
}

/** The latest pull requests from one of this repository's branches. */
export async function readProposedPulls(github: GitHub, isOurs: IsOurs, branch: string): Promise<ProposedPull[]> {
  const { data } = await github.rest.pulls.list({
    ...github.here,
    head: `${github.here.owner}:${branch}`,
    state: 'all',
    per_page: 100,
  });
  const pulls: ProposedPull[] = [];
  for (const { number, state, merged_at: merged, head, title, body, labels, user } of data)
    pulls.push({
      number,
      state: merged ? 'merged' : state === 'open' ? 'open' : 'closed',
      head: head.sha,
      title,
      body: body ?? '',
      labels: labels.map(({ name }) => name.toLowerCase()),
      ours: await isOurs(user?.login ?? 'ghost'),
    });
  return pulls;
}

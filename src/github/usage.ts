import type { Lineages, Relative } from '../core/costs/rollup.js';
import { dayOf } from '../core/time.js';
import type { GitHub } from './client.js';
import { type Labelled, labelsOf, readEach } from './connections.js';

export const COMMENTS_READ = 2000;

export interface IssueComment {
  issue: number;
  author: string;
  day: string;
  url: string;
  body: string;
}

/** The repository's latest comments, oldest first, and whether they are all that it has. */
export async function readLatestComments(github: GitHub): Promise<{ comments: IssueComment[]; whole: boolean }> {
  const comments: IssueComment[] = [];
  const pages = github.paginate.iterator(github.rest.issues.listCommentsForRepo, {
    ...github.here,
    sort: 'created',
    direction: 'desc',
    per_page: 100,
  });
  for await (const { data, headers } of pages) {
    for (const { issue_url: issue, user, created_at: at, html_url: url, body = '' } of data)
      comments.push({
        issue: Number(issue.split('/').at(-1)),
        author: user?.login ?? 'ghost',
        day: dayOf(at),
        url,
        body,
      });
    if (comments.length >= COMMENTS_READ && headers.link?.includes('rel="next"'))
      return { comments: comments.reverse(), whole: false };
  }
  return { comments: comments.reverse(), whole: true };
}

interface RawRelative extends Labelled {
  number?: number;
  title: string;
  closed: boolean;
  issueType: { name: string } | null;
  repository: { id: string };
  parent?: RawRelative | null;
}

const RELATIVE = 'number title closed issueType { name } repository { id } labels(first: 30) { nodes { name } }';

/** A parent in another repository ends the line, since its number means nothing here. */
function lineOf(raw: RawRelative | null | undefined, home: string | undefined): Relative[] {
  if (!raw?.number || raw.repository.id !== home) return [];
  const { number, title, closed, issueType, parent } = raw;
  return [{ number, title, closed, type: issueType?.name, labels: labelsOf(raw) }, ...lineOf(parent, home)];
}

/** Pull requests, and issues that have gone, have an empty line. */
export async function readLineages(github: GitHub, issues: readonly number[]): Promise<Lineages> {
  const raws = await readEach<number, RawRelative | null>(
    github,
    issues,
    100,
    (number) =>
      `issueOrPullRequest(number: ${number}) { ... on Issue { ${RELATIVE} parent { ${RELATIVE} parent { ${RELATIVE} } } } }`,
  );
  return new Map(raws.map((raw, index) => [issues[index] ?? 0, raw?.number ? lineOf(raw, raw.repository.id) : []]));
}

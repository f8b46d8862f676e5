import type { Lineages, Relative } from '../core/costs/rollup.js';
import { dayOf, type Instant } from '../core/time.js';
import type { GitHub } from './client.js';
import { ACTOR, type Actor, type Labelled, labelsOf, loginOf, type Page, PAGE_INFO, readEach } from './connections.js';

export const COMMENTS_READ = 2000;

export interface IssueComment {
  issue: number;
  author: string;
  day: string;
  url: string;
  body: string;
}

interface RestComment {
  issue_url: string;
  user: { login: string } | null;
  created_at: string;
  html_url: string;
  body?: string;
}

function commentOf({ issue_url: issue, user, created_at: at, html_url: url, body = '' }: RestComment): IssueComment {
  return { issue: Number(issue.split('/').at(-1)), author: user?.login ?? 'ghost', day: dayOf(at), url, body };
}

/** The latest of the repository's comments, or of those changed `since`, oldest first, and whether they are all. */
export async function readLatestComments(
  github: GitHub,
  since?: Instant,
): Promise<{ comments: IssueComment[]; whole: boolean }> {
  const comments: IssueComment[] = [];
  const pages = github.paginate.iterator(github.rest.issues.listCommentsForRepo, {
    ...github.here,
    ...(since && { since: since.replace(/\.\d+/, '') }),
    sort: 'created',
    direction: 'desc',
    per_page: 100,
  });
  for await (const { data, headers } of pages) {
    comments.push(...data.map(commentOf));
    if (comments.length >= COMMENTS_READ && headers.link?.includes('rel="next"'))
      return { comments: comments.reverse(), whole: false };
  }
  return { comments: comments.reverse(), whole: true };
}

interface RawThread {
  comments?: Page<{ author: Actor | null; createdAt: string; url: string; body: string }>;
}

/** All comments on some issues, each one's oldest first. Pull requests, and issues that have gone, have none. */
export async function readIssueComments(github: GitHub, issues: readonly number[]): Promise<IssueComment[]> {
  const raws = await readEach<number, RawThread | null>(
    github,
    issues,
    25,
    (number) => `issueOrPullRequest(number: ${number}) {
      ... on Issue { comments(first: 100) { ${PAGE_INFO} nodes { author ${ACTOR} createdAt url body } } } }`,
  );
  const comments: IssueComment[] = [];
  for (const [index, issue] of issues.entries()) {
    const page = raws[index]?.comments;
    if (page?.pageInfo.hasNextPage) {
      const where = { ...github.here, issue_number: issue, per_page: 100 };
      comments.push(...(await github.paginate(github.rest.issues.listComments, where)).map(commentOf));
    } else
      for (const { author, createdAt, url, body } of page?.nodes ?? [])
        comments.push({ issue, author: loginOf(author), day: dayOf(createdAt), url, body });
  }
  return comments;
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

import type { Remark } from '../core/audits/answers.js';
import { after } from '../core/time.js';
import type { GitHub } from './client.js';
import { ACTOR, type Actor, loginOf, type Page, PAGE_INFO } from './connections.js';

/** An issue labelled Question, with everybody's text. */
export interface FiledQuestion {
  number: number;
  title: string;
  body: string;
  author: string;
  open: boolean;
  reopened: boolean;
  comments: (Remark & { author: string })[];
}

interface RawPost {
  body: string;
  author: Actor | null;
}

interface Raw extends RawPost {
  number: number;
  title: string;
  state: string;
  stateReason: string | null;
  comments?: { nodes: (RawPost & { fullDatabaseId: string; createdAt: string })[] };
}

const COMMENTS = `comments(last: 100) { nodes { fullDatabaseId createdAt body author ${ACTOR} } }`;

/** `threads` are the open ones with their comments, and `titles` the closed ones too, without. */
const READINGS = {
  threads: { states: '[OPEN]', perPage: 25, pages: 8, more: COMMENTS },
  titles: { states: '[OPEN, CLOSED]', perPage: 100, pages: 3, more: '' },
};

/** The most recently updated Questions, and how many there are in all. */
export async function readQuestions(
  github: GitHub,
  reading: keyof typeof READINGS,
): Promise<{ questions: FiledQuestion[]; total: number }> {
  const { states, perPage, pages, more } = READINGS[reading];
  const field = `page: issues(labels: ["Question"], states: ${states}, first: ${perPage}, after: $after,
    orderBy: { field: UPDATED_AT, direction: DESC }) {
    totalCount ${PAGE_INFO} nodes { number title body state stateReason author ${ACTOR} ${more} } }`;
  const next = async (cursor: string | null): Promise<Page<Raw> & { totalCount: number }> =>
    (await github.query<{ page: Page<Raw> & { totalCount: number } }>(field, { after: cursor })).page;
  let page = await next(null);
  const raws = [...page.nodes];
  for (let read = 1; read < pages && page.pageInfo.hasNextPage; read++) {
    page = await next(page.pageInfo.endCursor);
    raws.push(...page.nodes);
  }
  const questions = raws.map(({ number, title, body, author, state, stateReason, comments }) => ({
    number,
    title,
    body,
    author: loginOf(author),
    open: state === 'OPEN',
    reopened: stateReason === 'REOPENED',
    comments: (comments?.nodes ?? []).map((comment) => ({
      id: Number(comment.fullDatabaseId),
      at: after(comment.createdAt),
      body: comment.body,
      author: loginOf(comment.author),
    })),
  }));
  return { questions, total: page.totalCount };
}

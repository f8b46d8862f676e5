import type { ReviewedPull } from '../core/babysit/consent.js';
import type { Lines, Said, Thread } from '../core/babysit/feedback.js';
import type { GitHub } from './client.js';
import { ACTOR, type Actor, type Labelled, LABELS, labelsOf, loginOf, readEach } from './connections.js';
import type { PullSummary } from './repository.js';

interface RawSaid {
  author: Actor | null;
  body: string;
}

interface RawPull extends Labelled {
  state: string;
  title: string;
  headRefOid: string;
  isDraft: boolean;
  isInMergeQueue: boolean;
  commits: { nodes: { commit: { oid: string; message: string } }[] };
  threads: { nodes: { isResolved: boolean }[] };
  reviews: { nodes: { state: string }[] };
}

interface RawThread extends Record<'line' | 'startLine' | 'originalLine' | 'originalStartLine', number | null> {
  id: string;
  path: string;
  isResolved: boolean;
  isOutdated: boolean;
  diffSide: string;
  startDiffSide: string | null;
  comments: {
    totalCount: number;
    nodes: (RawSaid & { state: string; originalCommit: { oid: string } | null; review: { id: string } | null })[];
  };
}

interface RawFeedback {
  threads: { nodes: RawThread[] };
  reviews: { nodes: (RawSaid & { id: string; state: string; commit: { oid: string } | null })[] };
  comments: { totalCount: number; nodes: RawSaid[] };
}

const THREADS = 'threads: reviewThreads(last: 100)';
const REVIEWS = 'reviews: latestOpinionatedReviews(first: 100, writersOnly: true)';

/** Enough of each open pull request to tell whether it needs a closer look. */
export async function readReviewedPulls(github: GitHub, listed: readonly PullSummary[]): Promise<ReviewedPull[]> {
  const raws = await readEach<PullSummary, RawPull | null>(
    github,
    listed,
    25,
    ({ number }) => `pullRequest(number: ${number}) { state title headRefOid isDraft isInMergeQueue ${LABELS}
      commits(last: 10) { nodes { commit { oid message } } } ${THREADS} { nodes { isResolved } } ${REVIEWS} { nodes { state } } }`,
  );
  return listed.flatMap(({ number, author, branch }, index) => {
    const raw = raws[index];
    if (raw?.state !== 'OPEN') return [];
    return {
      number,
      author,
      branch,
      title: raw.title,
      head: raw.headRefOid,
      labels: labelsOf(raw),
      draft: raw.isDraft,
      queued: raw.isInMergeQueue,
      commits: raw.commits.nodes.map(({ commit }) => commit),
      hasFeedback:
        raw.threads.nodes.some(({ isResolved }) => !isResolved) ||
        raw.reviews.nodes.some(({ state }) => state === 'CHANGES_REQUESTED'),
    };
  });
}

function saidOf({ author, body }: RawSaid): Said {
  return { author: loginOf(author), body };
}

function threadOf(raw: RawThread): Thread | [] {
  // The owner of a personal token also sees the comments that they have not yet submitted.
  const comments = raw.comments.nodes.filter(({ state }) => state === 'SUBMITTED');
  const [first] = comments;
  if (raw.isResolved || !first || raw.comments.totalCount > raw.comments.nodes.length) return [];
  // Lines on the left are numbered as in the base.
  const onHead = raw.diffSide === 'RIGHT' && raw.startDiffSide !== 'LEFT';
  const range = (start: number | null, end: number | null): Lines | undefined =>
    onHead && end !== null ? [start ?? end, end] : undefined;
  return {
    id: raw.id,
    review: first.review?.id,
    path: raw.path,
    outdated: raw.isOutdated,
    lines: range(raw.startLine, raw.line),
    origin: first.originalCommit
      ? { commit: first.originalCommit.oid, lines: range(raw.originalStartLine, raw.originalLine) }
      : undefined,
    comments: comments.map(saidOf),
  };
}

export interface Feedback {
  threads: Thread[];
  /** The conversation. Absent where it is longer than a page. */
  comments?: Said[];
}

/** Everyone's open threads of up to 20 comments, among each pull request's latest hundred, and writers' requests for changes. */
export async function readFeedback(github: GitHub, pulls: readonly number[]): Promise<Feedback[]> {
  const raws = await readEach<number, RawFeedback | null>(
    github,
    pulls,
    5,
    (number) => `pullRequest(number: ${number}) {
      ${THREADS} { nodes { id path isResolved isOutdated diffSide startDiffSide line startLine originalLine originalStartLine
        comments(first: 20) { totalCount nodes { author ${ACTOR} body state originalCommit { oid } review: pullRequestReview { id } } } } }
      ${REVIEWS} { nodes { id state author ${ACTOR} body commit { oid } } }
      comments(first: 100) { totalCount nodes { author ${ACTOR} body } } }`,
  );
  return raws.map((raw) => {
    if (!raw) return { threads: [], comments: [] };
    const requests = raw.reviews.nodes
      .filter(({ state, body }) => state === 'CHANGES_REQUESTED' && body.trim())
      .map(({ id, commit, ...said }) => ({
        id,
        review: id,
        outdated: false,
        origin: commit ? { commit: commit.oid } : undefined,
        comments: [saidOf(said)],
      }));
    const { totalCount, nodes } = raw.comments;
    return {
      threads: [...requests, ...raw.threads.nodes.flatMap(threadOf)],
      comments: totalCount > nodes.length ? undefined : nodes.map(saidOf),
    };
  });
}

/** GitHub asks for `contents: write` as well as `pull-requests: write`. Resolving a resolved thread does nothing. */
export async function resolveThreads(github: GitHub, threads: readonly string[]): Promise<void> {
  for (const id of threads)
    await github.graphql('mutation($id: ID!) { resolveReviewThread(input: { threadId: $id }) { clientMutationId } }', {
      id,
    });
}

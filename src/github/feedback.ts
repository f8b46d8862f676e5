import { stripVTControlCharacters } from 'node:util';
import { absentOn, type GitHub } from './client.js';
import { ACTOR, type Actor, loginOf } from './connections.js';

export interface Review {
  author: string;
  body: string;
  comments: { path: string; line: number | null; body: string }[];
}

export interface CheckOutput {
  name: string;
  said: string;
}

interface RawReview extends Omit<Review, 'author' | 'comments'> {
  id: string;
  author: Actor | null;
  comments: { nodes: Review['comments'] };
}

interface RawCheck extends Partial<
  Record<'name' | 'title' | 'summary' | 'text' | 'context' | 'description', string | null>
> {
  databaseId?: number;
  conclusion?: string | null;
  checkSuite?: { workflowRun: object | null };
}

const LOG_TAIL = 5000;
/** A matrix tends to fail in the same way many times. */
const CHECKS_READ = 4;

/** Some of a pull request's reviews. Replies to their comments belong to other reviews, and so are not among them. */
export async function readReviews(github: GitHub, pull: number, ids: readonly string[]): Promise<Review[]> {
  const { pullRequest } = await github.query<{ pullRequest: { reviews: { nodes: RawReview[] } } | null }>(
    `pullRequest(number: ${pull}) { reviews: latestOpinionatedReviews(first: 100, writersOnly: true) { nodes {
      id author ${ACTOR} body comments(first: 100) { nodes { path line: originalLine body } } } } }`,
  );
  return (pullRequest?.reviews.nodes ?? [])
    .filter(({ id }) => ids.includes(id))
    .map(({ author, body, comments }) => ({ author: loginOf(author), body, comments: comments.nodes }));
}

/** The end of an Actions job's log, up to its last error. What follows that is only the runner cleaning up. */
async function readLogTail(github: GitHub, job: number): Promise<string> {
  const reply = await github.rest.actions
    .downloadJobLogsForWorkflowRun({ ...github.here, job_id: job })
    .catch(absentOn(403, 404, 410));
  const log = typeof reply?.data === 'string' ? reply.data : '';
  const error = log.lastIndexOf('##[error]');
  const end = error < 0 ? log.length : `${log}\n`.indexOf('\n', error);
  const tail = log.slice(Math.max(0, end - 4 * LOG_TAIL), end).replace(/^\d{4}-\S+Z /gm, '');
  return stripVTControlCharacters(tail).slice(-LOG_TAIL);
}

/** What some of a commit's checks and statuses say of themselves. An Actions job says little but in its log. */
export async function readCheckOutput(
  github: GitHub,
  commit: string,
  names: readonly string[],
): Promise<CheckOutput[]> {
  const { object } = await github.query<{
    object: { statusCheckRollup: { contexts: { nodes: RawCheck[] } } | null } | null;
  }>(
    `object(expression: $commit) { ... on Commit { statusCheckRollup { contexts(first: 100) { nodes {
      ... on StatusContext { context description }
      ... on CheckRun { name title summary text databaseId conclusion checkSuite { workflowRun { databaseId } } } } } } } }`,
    { commit },
  );
  const checks = (object?.statusCheckRollup?.contexts.nodes ?? []).filter(
    ({ name, context, conclusion }) => names.includes(name ?? context ?? '') && conclusion !== 'SUCCESS',
  );
  const outputs: CheckOutput[] = [];
  for (const { name, context, title, summary, text, description, databaseId, checkSuite } of checks.slice(
    0,
    CHECKS_READ,
  )) {
    const log = checkSuite?.workflowRun && databaseId ? await readLogTail(github, databaseId) : '';
    outputs.push({
      name: name ?? context ?? '',
      said: [log, title, summary, text, description].filter(Boolean).join('\n\n'),
    });
  }
  return outputs;
}

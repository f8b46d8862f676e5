import { associationOf } from '../../model/access.js';
import { optionalTimestamp, timestamp } from '../../model/clock.js';
import { urlOf } from '../../model/issues.js';
import { testMerge, type MergeState } from '../../model/mergeability.js';
import { pullCommits, pullFiles, type Pull } from '../../model/pulls.js';
import type { Repository } from '../../model/repository.js';
import type { Review } from '../../model/reviews.js';
import type { Schemas } from '../route.js';
import { userShape } from './accounts.js';
import { issueApiUrl, threadShape } from './issues.js';
import { repositoryShape } from './repository.js';

const pullApiUrl = (pull: Pull) => `${pull.repo.apiUrl}/pulls/${pull.number}`;

function sideShape(repo: Repository, ref: string, sha: string) {
  return {
    label: `${repo.owner.login}:${ref}`,
    ref,
    sha,
    repo: repositoryShape(repo),
    user: userShape(repo.world, repo.owner),
  };
}

export function listedPullShape(pull: Pull) {
  const [url, html, issue] = [pullApiUrl(pull), urlOf(pull), issueApiUrl(pull)];
  const thread = threadShape(pull);
  const links = {
    self: { href: url },
    html: { href: html },
    issue: { href: issue },
    comments: { href: `${issue}/comments` },
    commits: { href: `${url}/commits` },
    statuses: { href: `${pull.repo.apiUrl}/statuses/${pull.headSha}` },
    review_comments: { href: `${url}/comments` },
    review_comment: { href: `${pull.repo.apiUrl}/pulls/comments{/number}` },
  };
  return {
    ...thread,
    // The description does not allow null here, though GitHub sends it.
    labels: thread.labels.map((label) => ({ ...label, description: label.description ?? '' })),
    draft: pull.draft,
    base: sideShape(pull.repo, pull.baseRef, pull.baseSha),
    head: sideShape(pull.headRepo, pull.headRef, pull.headSha),
    merged_at: optionalTimestamp(pull.merge?.at),
    merge_commit_sha: pull.merge?.sha ?? pull.repo.git.refs.get(`refs/pull/${pull.number}/merge`) ?? null,
    auto_merge: null,
    url,
    diff_url: `${html}.diff`,
    patch_url: `${html}.patch`,
    issue_url: issue,
    comments_url: links.comments.href,
    commits_url: links.commits.href,
    statuses_url: links.statuses.href,
    review_comments_url: links.review_comments.href,
    review_comment_url: links.review_comment.href,
    _links: links,
  } satisfies Schemas['pull-request-simple'];
}

export function pullShape(pull: Pull, state: MergeState = 'unknown'): Schemas['pull-request'] {
  const files = pullFiles(pull);
  return {
    ...listedPullShape(pull),
    mergeable: state === 'unknown' ? null : testMerge(pull) !== undefined,
    mergeable_state: state,
    merged: pull.merge !== undefined,
    merged_by: pull.merge ? userShape(pull.repo.world, pull.merge.by) : null,
    maintainer_can_modify: false,
    comments: pull.comments.length,
    review_comments: 0,
    commits: pullCommits(pull).length,
    changed_files: files.length,
    additions: files.reduce((sum, file) => sum + file.additions, 0),
    deletions: files.reduce((sum, file) => sum + file.deletions, 0),
  };
}

/** The open pull requests that match a commit or a branch, as they are now. Those from forks are never listed. */
export function pullsAtShape(repo: Repository, sha: string, branch?: string | null): Schemas['pull-request-minimal'][] {
  const where = { id: repo.id, url: repo.apiUrl, name: repo.name };
  const pulls = repo
    .openPulls()
    .filter((pull) => (pull.headSha === sha || pull.headRef === branch) && pull.headRepo === repo);
  return pulls.map((pull) => ({
    id: pull.id,
    number: pull.number,
    url: pullApiUrl(pull),
    head: { ref: pull.headRef, sha: pull.headSha, repo: where },
    base: { ref: pull.baseRef, sha: pull.baseSha, repo: where },
  }));
}

export function reviewShape(review: Review): Schemas['pull-request-review'] {
  const [html, pull] = [`${urlOf(review.pull)}#pullrequestreview-${review.id}`, pullApiUrl(review.pull)];
  return {
    id: review.id,
    node_id: review.nodeId,
    user: userShape(review.repo.world, review.author),
    author_association: associationOf(review.repo, review.author),
    body: review.body,
    state: review.state,
    commit_id: review.sha,
    submitted_at: timestamp(review.createdAt),
    html_url: html,
    pull_request_url: pull,
    _links: { html: { href: html }, pull_request: { href: pull } },
  };
}

import { latestChecks, suiteState, type CheckRun, type CheckSuite, type Status } from '../../model/checks.js';
import { optionalTimestamp, timestamp } from '../../model/clock.js';
import type { Schemas } from '../route.js';
import { appShape, userShape } from './accounts.js';
import { simpleCommitShape } from './git.js';
import { pullsAtShape } from './pulls.js';
import { minimalRepositoryShape } from './repository.js';

export function statusShape(status: Status): Schemas['status'] {
  return {
    id: status.id,
    node_id: status.nodeId,
    url: `${status.repo.apiUrl}/statuses/${status.sha}`,
    state: status.state,
    context: status.context,
    description: status.description,
    target_url: status.targetUrl,
    avatar_url: null,
    creator: userShape(status.repo.world, status.creator),
    created_at: timestamp(status.createdAt),
    updated_at: timestamp(status.createdAt),
  };
}

export function checkUrl({ id, suite: { repo, run } }: CheckRun): string {
  return run ? `${repo.htmlUrl}/actions/runs/${run.id}/job/${id}` : `${repo.htmlUrl}/runs/${id}`;
}

export function checkRunShape(check: CheckRun): Schemas['check-run'] {
  const { repo, app, sha } = check.suite;
  const url = `${repo.apiUrl}/check-runs/${check.id}`;
  const { title = null, summary = null, text = null } = check.output ?? {};
  return {
    id: check.id,
    node_id: check.nodeId,
    name: check.name,
    head_sha: sha,
    status: check.status,
    conclusion: check.conclusion,
    started_at: timestamp(check.startedAt),
    completed_at: optionalTimestamp(check.completedAt),
    url,
    html_url: checkUrl(check),
    details_url: check.detailsUrl ?? checkUrl(check),
    external_id: check.externalId ?? '',
    output: { title, summary, text, annotations_count: 0, annotations_url: `${url}/annotations` },
    check_suite: { id: check.suite.id },
    app: appShape(repo.world, app),
    pull_requests: pullsAtShape(repo, sha),
  };
}

export function suiteShape(suite: CheckSuite): Schemas['check-suite'] {
  const { repo, sha } = suite;
  const url = `${repo.apiUrl}/check-suites/${suite.id}`;
  return {
    id: suite.id,
    node_id: suite.nodeId,
    ...suiteState(suite),
    head_branch: suite.branch,
    head_sha: sha,
    head_commit: simpleCommitShape(repo.git.commit(sha)),
    before: null,
    after: sha,
    url,
    check_runs_url: `${url}/check-runs`,
    latest_check_runs_count: latestChecks(suite).length,
    app: appShape(repo.world, suite.app),
    repository: minimalRepositoryShape(repo),
    pull_requests: pullsAtShape(repo, sha),
    created_at: timestamp(suite.createdAt),
    updated_at: timestamp(
      Math.max(suite.createdAt, ...suite.checks.map((check) => check.completedAt ?? check.startedAt)),
    ),
  };
}

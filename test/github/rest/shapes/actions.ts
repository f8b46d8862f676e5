import { isExpired, type Artifact } from '../../actions/artifacts.js';
import type { Attempt, JobRecord, Run } from '../../actions/runs.js';
import { nodeId } from '../../model/accounts.js';
import { optionalTimestamp, timestamp } from '../../model/clock.js';
import type { Repository } from '../../model/repository.js';
import type { Schemas } from '../route.js';
import { urlsUnder, userShape } from './accounts.js';
import { checkUrl } from './checks.js';
import { simpleCommitShape } from './git.js';
import { pullsAtShape } from './pulls.js';
import { minimalRepositoryShape } from './repository.js';

export const runApiUrl = (run: Run) => `${run.repo.apiUrl}/actions/runs/${run.id}`;

export const runUrl = (run: Run) => `${run.repo.htmlUrl}/actions/runs/${run.id}`;

export function workflowShape(
  repo: Repository,
  { id, name, path }: { id: number; name: string; path: string },
): Schemas['workflow'] {
  const [html, created] = [`${repo.htmlUrl}/blob/${repo.defaultBranch}/${path}`, timestamp(repo.createdAt)];
  return {
    ...{ id, node_id: nodeId('W', id), name, path, state: 'active', created_at: created, updated_at: created },
    ...{ url: `${repo.apiUrl}/actions/workflows/${id}`, html_url: html, badge_url: `${html}/badge.svg` },
  };
}

export function runShape(run: Run, attempt: Attempt = run): Schemas['workflow-run'] {
  const { repo } = run;
  return {
    id: run.id,
    node_id: nodeId('WFR', run.id),
    name: run.name,
    display_title: run.name,
    path: run.path,
    workflow_id: run.workflowId,
    run_number: run.number,
    run_attempt: attempt.attempt,
    event: run.event,
    status: attempt.status,
    conclusion: attempt.conclusion,
    head_branch: run.headBranch,
    head_sha: run.headSha,
    head_commit: simpleCommitShape(repo.git.commit(run.headSha)),
    actor: userShape(repo.world, run.account),
    triggering_actor: userShape(repo.world, attempt.attempt > 1 ? attempt.startedBy.account : run.account),
    repository: minimalRepositoryShape(repo),
    head_repository: minimalRepositoryShape(run.headRepo),
    pull_requests: pullsAtShape(repo, run.headSha, run.headRepo === repo ? run.headBranch : undefined),
    check_suite_id: run.suite.id,
    created_at: timestamp(run.createdAt),
    run_started_at: timestamp(attempt.startedAt),
    updated_at: timestamp(attempt.updatedAt),
    url: runApiUrl(run),
    html_url: runUrl(run),
    check_suite_url: `${repo.apiUrl}/check-suites/${run.suite.id}`,
    workflow_url: `${repo.apiUrl}/actions/workflows/${run.workflowId}`,
    ...urlsUnder(runApiUrl(run), ['jobs', 'logs', 'cancel', 'rerun', 'artifacts']),
  };
}

export function jobShape(run: Run, attempt: Attempt, { check, started, createdAt }: JobRecord): Schemas['job'] {
  const { id, name, status, conclusion } = check;
  // A job that never started still has a `started_at`. Only its steps and its runner tell.
  const progress = {
    status,
    conclusion,
    started_at: timestamp(check.startedAt),
    completed_at: optionalTimestamp(check.completedAt),
  };
  return {
    ...{ id, node_id: check.nodeId, name, ...progress },
    steps: started ? [{ number: 1, name: 'Set up job', ...progress }] : [],
    run_id: run.id,
    run_attempt: attempt.attempt,
    workflow_name: run.name,
    head_branch: run.headBranch,
    head_sha: run.headSha,
    created_at: timestamp(createdAt),
    labels: ['ubuntu-latest'],
    runner_id: started ? 1 : null,
    runner_name: started ? 'GitHub Actions 1' : null,
    runner_group_id: started ? 0 : null,
    runner_group_name: started ? 'GitHub Actions' : null,
    url: `${run.repo.apiUrl}/actions/jobs/${id}`,
    html_url: checkUrl(check),
    run_url: runApiUrl(run),
    check_run_url: `${run.repo.apiUrl}/check-runs/${id}`,
  };
}

export function artifactShape(artifact: Artifact): Schemas['artifact'] {
  const { id, run } = artifact;
  const url = `${run.repo.apiUrl}/actions/artifacts/${id}`;
  return {
    id,
    node_id: nodeId('ART', id),
    name: artifact.name,
    size_in_bytes: artifact.content.length,
    digest: artifact.digest,
    url,
    archive_download_url: `${url}/zip`,
    expired: isExpired(artifact),
    created_at: timestamp(artifact.createdAt),
    updated_at: timestamp(artifact.createdAt),
    expires_at: timestamp(artifact.expiresAt),
    workflow_run: {
      id: run.id,
      repository_id: run.repo.id,
      head_repository_id: run.headRepo.id,
      head_branch: run.headBranch,
      head_sha: run.headSha,
    },
  };
}

import { NO_SHA } from '../git/bare.js';
import { commitsBetween, isAncestor } from '../git/history.js';
import type { Credential } from '../model/accounts.js';
import type { GitHubEvent } from '../model/events.js';
import type { Repository } from '../model/repository.js';
import { userShape } from '../rest/shapes/accounts.js';
import { runShape, workflowShape } from '../rest/shapes/actions.js';
import { statusShape, suiteShape } from '../rest/shapes/checks.js';
import { commitShape, simpleCommitShape } from '../rest/shapes/git.js';
import { commentShape, issueShape, labelShape } from '../rest/shapes/issues.js';
import { listedPullShape, pullShape, reviewShape } from '../rest/shapes/pulls.js';
import { repositoryShape } from '../rest/shapes/repository.js';

export function commonPayload(repo: Repository, by: Credential) {
  return { repository: repositoryShape(repo), sender: userShape(repo.world, by.account) };
}

export function payloadOf(event: GitHubEvent): Record<string, unknown> {
  const label = 'label' in event && event.label ? labelShape(event.label) : undefined;
  const payload = {
    action: event.action,
    ...subjectOf(event),
    label,
    ...event.extra,
    ...commonPayload(event.repo, event.by),
  };
  return JSON.parse(JSON.stringify(payload)) as Record<string, unknown>;
}

function subjectOf(event: GitHubEvent): object {
  const { repo } = event;
  switch (event.name) {
    case 'push':
      return pushSubject(event);
    case 'issues':
      return { issue: issueShape(event.issue) };
    case 'issue_comment':
      return { issue: issueShape(event.comment.item), comment: commentShape(event.comment) };
    case 'pull_request':
      return { number: event.pull.number, pull_request: pullShape(event.pull) };
    case 'pull_request_review':
      // The state is in lower case here, unlike in REST.
      return {
        pull_request: listedPullShape(event.pull),
        review: { ...reviewShape(event.review), state: event.review.state.toLowerCase() },
      };
    case 'merge_group': {
      const { pull, ref, sha } = event;
      const base = { base_ref: `refs/heads/${pull.baseRef}`, base_sha: pull.baseSha };
      return {
        merge_group: { ...base, head_ref: ref, head_sha: sha, head_commit: simpleCommitShape(repo.git.commit(sha)) },
      };
    }
    case 'status': {
      const { sha } = event.status;
      const containing = repo.branches().filter(([, tip]) => isAncestor(repo.git, sha, tip));
      const branches = containing.slice(0, 10).map(([name, tip]) => ({ name, commit: { sha: tip } }));
      return {
        ...statusShape(event.status),
        sha,
        name: repo.fullName,
        commit: commitShape(repo, repo.git.commit(sha)),
        branches,
      };
    }
    case 'check_suite':
      return { check_suite: suiteShape(event.suite) };
    case 'workflow_run':
      return {
        workflow_run: runShape(event.run),
        workflow: workflowShape(repo, { ...event.run, id: event.run.workflowId }),
      };
    case 'repository_dispatch':
      return {};
  }
}

function pushSubject({ repo, by, update: { ref, before, after = NO_SHA } }: GitHubEvent & { name: 'push' }) {
  const [from, to] = [repo.git.peel(before ?? repo.commit('HEAD').sha), repo.git.peel(after)];
  return {
    ...{ ref, before: before ?? NO_SHA, after, created: !before, deleted: false },
    forced: before !== undefined && !isAncestor(repo.git, from, to),
    commits: commitsBetween(repo.git, from, to).map(simpleCommitShape),
    head_commit: simpleCommitShape(repo.git.commit(to)),
    pusher: { name: by.account.login },
  };
}

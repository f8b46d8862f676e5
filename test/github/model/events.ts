import type { Run } from '../actions/runs.js';
import type { Credential } from './accounts.js';
import type { CheckSuite, Status } from './checks.js';
import type { Comment } from './comments.js';
import type { Issue } from './issues.js';
import type { Label } from './labels.js';
import type { Pull } from './pulls.js';
import type { RefUpdate } from './pushes.js';
import type { Repository } from './repository.js';
import type { Review } from './reviews.js';

/** `extra` goes into the payload as it is. */
export type GitHubEvent = { repo: Repository; by: Credential; action?: string; extra?: object } & (
  | { name: 'push'; update: RefUpdate }
  | { name: 'issues'; issue: Issue; label?: Label }
  | { name: 'issue_comment'; comment: Comment }
  | { name: 'pull_request'; pull: Pull; label?: Label }
  | { name: 'pull_request_review'; pull: Pull; review: Review }
  | { name: 'merge_group'; pull: Pull; ref: string; sha: string }
  | { name: 'status'; status: Status }
  | { name: 'check_suite'; suite: CheckSuite }
  | { name: 'workflow_run'; run: Run }
  | { name: 'repository_dispatch' }
);

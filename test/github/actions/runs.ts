import type { Account, Credential, Permissions } from '../model/accounts.js';
import { addCheckRun, addSuite, overallConclusion } from '../model/checks.js';
import type { CheckRun, CheckSuite, Conclusion } from '../model/checks.js';
import { forbidden, notFound, Refusal } from '../model/refusal.js';
import type { Repository } from '../model/repository.js';
import { deleteArtifactsOf } from './artifacts.js';
import type { Workflow } from './workflows.js';

export interface Attempt {
  attempt: number;
  status: 'queued' | 'in_progress' | 'completed';
  conclusion: Conclusion | null;
  /** Who caused, approved or repeated this attempt. */
  startedBy: Credential;
  startedAt: number;
  updatedAt: number;
  jobs: JobRecord[];
}

/** A workflow run, in its latest attempt. Change it only through the driver. */
export interface Run extends Attempt {
  readonly kind: 'WorkflowRun';
  readonly id: number;
  readonly number: number;
  /** The workflow's name, and its path such as `.github/workflows/ci.yml`. */
  readonly name: string;
  readonly path: string;
  readonly workflowId: number;
  readonly jobNames: string[];
  readonly event: string;
  /** The contents of the file at GITHUB_EVENT_PATH. */
  readonly payload: Record<string, unknown>;
  /** GITHUB_REF and GITHUB_SHA, where the workflow file comes from: for a pull request, its test merge. */
  readonly ref: string;
  readonly sha: string;
  /** Where its checks appear: for a pull request, its head. */
  readonly headBranch: string;
  readonly headSha: string;
  /** A pull request's base branch. */
  readonly baseBranch?: string;
  /** A login. */
  readonly actor: string;
  readonly repo: Repository;
  readonly headRepo: Repository;
  readonly account: Account;
  readonly suite: CheckSuite;
  readonly createdAt: number;
  /** How many `workflow_run` events led to it. */
  readonly depth: number;
  readonly earlierAttempts: Attempt[];
}

export interface JobRecord {
  check: CheckRun;
  token: string;
  createdAt: number;
  started: boolean;
}

export type Cause = Pick<Run, 'event' | 'payload' | 'ref' | 'sha' | 'headBranch' | 'headSha' | 'baseBranch'> & {
  by: Credential;
  headRepo?: Repository;
  held?: boolean;
  depth?: number;
};

export function createRun(repo: Repository, workflow: Workflow, cause: Cause): Run {
  const { by, held, headRepo = repo, depth = 0, ...origin } = cause;
  const now = repo.world.clock.now();
  const run: Run = {
    kind: 'WorkflowRun',
    id: repo.world.nextId(),
    number: (repo.runs.findLast((other) => other.path === workflow.path)?.number ?? 0) + 1,
    name: workflow.name,
    path: workflow.path,
    workflowId: workflow.id,
    jobNames: workflow.jobNames,
    ...origin,
    actor: by.account.login,
    account: by.account,
    repo,
    headRepo,
    suite: addSuite(repo, repo.world.accounts.actionsBot, cause.headSha, cause.headBranch),
    createdAt: now,
    depth,
    earlierAttempts: [],
    attempt: 1,
    status: 'completed',
    conclusion: 'action_required',
    startedBy: by,
    startedAt: now,
    updatedAt: now,
    jobs: [],
  };
  // Keeps the whole world out of a failed assertion's diff.
  for (const key of ['repo', 'headRepo', 'suite']) Object.defineProperty(run, key, { enumerable: false });
  run.suite.run = run;
  repo.runs.push(run);
  if (!held) enqueue(run, by);
  return run;
}

export function findRun(repo: Repository, id: number): Run {
  return repo.runs.find((run) => run.id === id) ?? notFound();
}

function enqueue(run: Run, by: Credential): void {
  const now = run.repo.world.clock.now();
  Object.assign(run, { status: 'queued', conclusion: null, startedBy: by, startedAt: now, updatedAt: now, jobs: [] });
  for (const listener of run.repo.runListeners) {
    setImmediate(() => run.status === 'queued' && run.repo.runListeners.has(listener) && listener(run));
  }
}

export function releaseRun(run: Run, by: Credential): void {
  if (by.kind === 'actions' && !run.repo.world.settings.actionsMayApproveRuns) forbidden(by);
  if (run.conclusion !== 'action_required') throw new Refusal(403, 'This run is not waiting for approval');
  enqueue(run, by);
}

/** Re-running all jobs discards the earlier attempt's artifacts. */
export function rerun(run: Run, by: Credential): void {
  if (run.status !== 'completed') throw new Refusal(403, 'This workflow is already running');
  const { attempt, status, conclusion, startedBy, startedAt, updatedAt, jobs } = run;
  run.earlierAttempts.push({ attempt, status, conclusion, startedBy, startedAt, updatedAt, jobs });
  run.attempt++;
  deleteArtifactsOf(run);
  enqueue(run, by);
}

export function addJob(run: Run, name: string, permissions: Permissions): JobRecord {
  if (run.status === 'completed') throw new Error(`Run ${run.id} is ${run.conclusion}, so it can have no new job.`);
  const { world, fullName } = run.repo;
  const fromFork = run.headRepo !== run.repo;
  const readOnly = Object.entries(permissions).map(([scope, level]) => [scope, level === 'write' ? 'read' : level]);
  const { token } = world.accounts.jobToken(
    fullName,
    fromFork ? (Object.fromEntries(readOnly) as Permissions) : permissions,
  );
  const job = { check: addCheckRun(run.suite, name), token, createdAt: world.clock.now(), started: false };
  run.jobs.push(job);
  run.status = 'in_progress';
  return job;
}

export function startJob(run: Run, job: JobRecord): void {
  if (job.check.status !== 'queued') return;
  job.started = true;
  job.check.status = 'in_progress';
  job.check.startedAt = run.updatedAt = run.repo.world.clock.now();
}

/** Does nothing to a job that has ended, since a run can be cancelled under its runner. */
export function completeJob(run: Run, job: JobRecord, conclusion: Conclusion): void {
  if (job.check.status === 'completed') return;
  run.updatedAt = run.repo.world.clock.now();
  Object.assign(job.check, { status: 'completed', conclusion, completedAt: run.updatedAt });
  run.repo.world.accounts.revoke(job.token);
}

export function completeRun(run: Run, conclusion?: Conclusion): void {
  if (run.status === 'completed') return;
  for (const job of run.jobs) completeJob(run, job, 'cancelled');
  run.status = 'completed';
  run.conclusion = conclusion ?? overallConclusion(run.jobs.map((job) => job.check));
  run.updatedAt = run.repo.world.clock.now();
  run.repo.world.raise({ name: 'workflow_run', action: 'completed', repo: run.repo, by: run.startedBy, run });
}

export function cancelRun(run: Run): void {
  if (run.status === 'completed') throw new Refusal(409, 'Cannot cancel a workflow run that is completed.');
  completeRun(run, 'cancelled');
}

import type { Run } from '../actions/runs.js';
import type { Account, Credential } from './accounts.js';
import { invalid } from './refusal.js';
import type { Repository } from './repository.js';
import type { Node } from './world.js';

export type Conclusion = 'success' | 'failure' | 'neutral' | 'cancelled' | 'skipped' | 'timed_out' | 'action_required';
export type Progress = 'queued' | 'in_progress' | 'completed';
export type Verdict = 'success' | 'pending' | 'failure';

export interface Status extends Node {
  kind: 'StatusContext';
  repo: Repository;
  sha: string;
  context: string;
  state: Verdict | 'error';
  description: string | null;
  targetUrl: string | null;
  creator: Account;
  createdAt: number;
}

export interface CheckSuite extends Node {
  kind: 'CheckSuite';
  repo: Repository;
  /** The App's bot. */
  app: Account;
  sha: string;
  branch: string | null;
  createdAt: number;
  checks: CheckRun[];
  run?: Run;
}

export interface CheckRun extends Node {
  kind: 'CheckRun';
  suite: CheckSuite;
  name: string;
  status: Progress;
  conclusion: Conclusion | null;
  startedAt: number;
  completedAt?: number;
  detailsUrl?: string;
  externalId?: string;
  /** An Actions job's. */
  log?: string;
  output?: { title?: string; summary?: string; text?: string };
}

export function addStatus(
  repo: Repository,
  by: Credential,
  fields: Pick<Status, 'sha' | 'context' | 'state' | 'description' | 'targetUrl'>,
): Status {
  if ((fields.description?.length ?? 0) > 140) {
    invalid('Status', { field: 'description', message: 'description is too long (maximum is 140 characters)' });
  }
  const createdAt = repo.world.clock.now();
  const status = repo.world.register<Status>('SC', {
    kind: 'StatusContext',
    repo,
    creator: by.account,
    createdAt,
    ...fields,
  });
  repo.statuses.push(status);
  repo.world.raise({ name: 'status', repo, by, status });
  return status;
}

export function latestStatuses(repo: Repository, sha: string): Status[] {
  const statuses = repo.statuses.filter((status) => status.sha === sha);
  return [...new Map(statuses.map((status) => [status.context.toLowerCase(), status])).values()];
}

export function addSuite(repo: Repository, app: Account, sha: string, branch: string | null): CheckSuite {
  const createdAt = repo.world.clock.now();
  const suite = repo.world.register<CheckSuite>('CS', {
    kind: 'CheckSuite',
    repo,
    app,
    sha,
    branch,
    createdAt,
    checks: [],
  });
  repo.suites.push(suite);
  return suite;
}

export const suitesOn = (repo: Repository, sha: string) => repo.suites.filter((suite) => suite.sha === sha);

export function addCheckRun(suite: CheckSuite, name: string): CheckRun {
  const { world } = suite.repo;
  const check = world.register<CheckRun>('CR', {
    kind: 'CheckRun',
    suite,
    name,
    status: 'queued',
    conclusion: null,
    startedAt: world.clock.now(),
  });
  suite.checks.push(check);
  return check;
}

/** A workflow's jobs in its latest attempt, or an App's latest check of each name. */
export function latestChecks(suite: CheckSuite): CheckRun[] {
  return (
    suite.run?.jobs.map((job) => job.check) ?? [...new Map(suite.checks.map((check) => [check.name, check])).values()]
  );
}

export function overallConclusion(checks: CheckRun[]): Conclusion {
  const worstFirst: Conclusion[] = [
    'action_required',
    'failure',
    'timed_out',
    'cancelled',
    'success',
    'neutral',
    'skipped',
  ];
  return worstFirst.find((conclusion) => checks.some((check) => check.conclusion === conclusion)) ?? 'success';
}

export function suiteState(suite: CheckSuite): { status: Progress; conclusion: Conclusion | null } {
  if (suite.run) return { status: suite.run.status, conclusion: suite.run.conclusion };
  const checks = latestChecks(suite);
  if (checks.every((check) => check.status === 'queued')) return { status: 'queued', conclusion: null };
  if (checks.some((check) => check.status !== 'completed')) return { status: 'in_progress', conclusion: null };
  return { status: 'completed', conclusion: overallConclusion(checks) };
}

/** What a pull request shows and its rules count. Jobs of a dispatched or scheduled run are on the commit, but not here. */
export function rollup(repo: Repository, sha: string): (CheckRun | Status)[] {
  const suites = suitesOn(repo, sha).filter(({ run }) => !run || /^(push|pull_request|merge_group)/.test(run.event));
  return [...suites.flatMap(latestChecks), ...latestStatuses(repo, sha)];
}

export const nameOf = (entry: CheckRun | Status) => (entry.kind === 'CheckRun' ? entry.name : entry.context);

export function verdictOf(entries: (CheckRun | Status)[]): Verdict {
  const states = entries.map((entry) => (entry.kind === 'CheckRun' ? (entry.conclusion ?? 'pending') : entry.state));
  if (states.some((state) => !['success', 'neutral', 'skipped', 'pending'].includes(state))) return 'failure';
  return states.includes('pending') ? 'pending' : 'success';
}

/** Why a required check is not met, in GitHub's words. A check run and a status that share its name must both pass. */
export function unmetCheck(repo: Repository, sha: string, name: string): string | undefined {
  const sourceOf = (entry: CheckRun | Status) =>
    entry.kind === 'CheckRun' ? `${entry.suite.app.id} ${entry.suite.run?.path} ${entry.suite.run?.event}` : 'status';
  const named = rollup(repo, sha).filter((entry) => nameOf(entry) === name);
  const latest = [...new Map(named.map((entry) => [sourceOf(entry), entry])).values()];
  const state =
    latest.length === 0 ? 'expected' : { success: '', pending: 'in progress', failure: 'failing' }[verdictOf(latest)];
  return state ? `Required status check "${name}" is ${state}.` : undefined;
}

import type { Credential } from '../../model/accounts.js';
import {
  addCheckRun,
  addStatus,
  addSuite,
  latestChecks,
  latestStatuses,
  suitesOn,
  suiteState,
  verdictOf,
} from '../../model/checks.js';
import type { CheckRun, Conclusion, Progress } from '../../model/checks.js';
import { forbidden, invalid, notFound, Refusal } from '../../model/refusal.js';
import type { Repository } from '../../model/repository.js';
import { REPO, route } from '../route.js';
import { checkRunShape, statusShape, suiteShape } from '../shapes/checks.js';
import { minimalRepositoryShape } from '../shapes/repository.js';

interface CheckFields {
  name?: string;
  status?: string;
  conclusion?: string;
  started_at?: string;
  completed_at?: string;
  details_url?: string;
  external_id?: string;
  output?: CheckRun['output'];
}

function existingCommit(repo: Repository, sha: string): string {
  if (repo.git.typeOf(sha) !== 'commit') throw new Refusal(422, `No commit found for SHA: ${sha}`);
  return sha;
}

function checkFields(by: Credential, { status = 'queued', conclusion }: CheckFields): void {
  if (by.kind === 'user') throw new Refusal(403, 'You must authenticate via a GitHub App.');
  if (status === 'completed' && !conclusion) invalid('CheckRun', { field: 'conclusion', code: 'missing_field' });
  if (conclusion === 'stale' || !['queued', 'in_progress', 'completed'].includes(status)) {
    invalid('CheckRun', { message: 'Only GitHub may set this status or conclusion' });
  }
}

function updateCheck(check: CheckRun, by: Credential, fields: CheckFields): CheckRun {
  const { suite } = check;
  const wasComplete = suiteState(suite).status === 'completed';
  check.name = fields.name ?? check.name;
  check.status = fields.conclusion ? 'completed' : ((fields.status as Progress | undefined) ?? check.status);
  check.conclusion =
    check.status === 'completed' ? ((fields.conclusion as Conclusion | undefined) ?? check.conclusion) : null;
  if (fields.started_at) check.startedAt = Date.parse(fields.started_at);
  if (fields.conclusion)
    check.completedAt = fields.completed_at ? Date.parse(fields.completed_at) : suite.repo.world.clock.now();
  check.detailsUrl = fields.details_url ?? check.detailsUrl;
  check.externalId = fields.external_id ?? check.externalId;
  check.output = fields.output ?? check.output;
  if (!wasComplete && suiteState(suite).status === 'completed') {
    suite.repo.world.raise({ name: 'check_suite', action: 'completed', repo: suite.repo, by, suite });
  }
  return check;
}

const checkWithId = (repo: Repository, id: number) =>
  repo.suites.flatMap((suite) => suite.checks).find((check) => check.id === id) ?? notFound();

export const checkRoutes = [
  route(`POST ${REPO}/statuses/{sha}`, 'statuses:write', ({ repo, by, path, body }) => {
    const { state, context = 'default', description = null, target_url: targetUrl = null } = body;
    return statusShape(
      addStatus(repo, by, { sha: existingCommit(repo, path.sha), state, context, description, targetUrl }),
    );
  }),

  route(`GET ${REPO}/commits/{ref}/statuses`, 'statuses:read', ({ repo, path, page }) => {
    const { sha } = repo.commit(path.ref);
    return page(repo.statuses.filter((status) => status.sha === sha).reverse()).map(statusShape);
  }),

  route(`GET ${REPO}/commits/{ref}/status`, 'statuses:read', ({ repo, path, page }) => {
    const { sha } = repo.commit(path.ref);
    const statuses = latestStatuses(repo, sha);
    return {
      sha,
      state: statuses.length === 0 ? 'pending' : verdictOf(statuses),
      total_count: statuses.length,
      statuses: page(statuses).map(statusShape),
      repository: minimalRepositoryShape(repo),
      commit_url: `${repo.apiUrl}/commits/${sha}`,
      url: `${repo.apiUrl}/commits/${sha}/status`,
    };
  }),

  route(`POST ${REPO}/check-runs`, 'checks:write', ({ repo, by, body }) => {
    checkFields(by, body);
    const sha = existingCommit(repo, body.head_sha);
    const branch = repo.branches().find(([, tip]) => tip === sha)?.[0] ?? null;
    const suite =
      suitesOn(repo, sha).find(({ app, run }) => app === by.account && !run) ?? addSuite(repo, by.account, sha, branch);
    return checkRunShape(updateCheck(addCheckRun(suite, body.name), by, body));
  }),

  route(`PATCH ${REPO}/check-runs/{check_run_id}`, 'checks:write', ({ repo, by, path, body }) => {
    checkFields(by, body);
    const check = checkWithId(repo, path.check_run_id);
    if (check.suite.app !== by.account || check.suite.run) forbidden(by);
    return checkRunShape(updateCheck(check, by, body));
  }),

  route(`GET ${REPO}/check-runs/{check_run_id}`, 'checks:read', ({ repo, path }) =>
    checkRunShape(checkWithId(repo, path.check_run_id)),
  ),

  route(
    `GET ${REPO}/commits/{ref}/check-runs`,
    'checks:read',
    ({ repo, path, query: { check_name: name, status, filter }, page }) => {
      const checks = suitesOn(repo, repo.commit(path.ref).sha)
        .flatMap((suite) => (filter === 'all' ? suite.checks : latestChecks(suite)))
        .filter((check) => (!name || check.name === name) && (!status || check.status === status))
        .sort((a, b) => b.id - a.id);
      return { total_count: checks.length, check_runs: page(checks).map(checkRunShape) };
    },
  ),

  route(`GET ${REPO}/commits/{ref}/check-suites`, 'checks:read', ({ repo, path, page }) => {
    const suites = suitesOn(repo, repo.commit(path.ref).sha);
    return { total_count: suites.length, check_suites: page(suites).map(suiteShape) };
  }),
];

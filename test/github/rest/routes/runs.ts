import { dispatchWorkflow } from '../../actions/dispatch.js';
import { cancelRun, findRun, releaseRun, rerun, type Attempt, type Run } from '../../actions/runs.js';
import { findWorkflow, workflowsAt } from '../../actions/workflows.js';
import { notFound, Refusal } from '../../model/refusal.js';
import { REPO, route, type Call } from '../route.js';
import { jobShape, runApiUrl, runShape, runUrl, workflowShape } from '../shapes/actions.js';

const RUN = `${REPO}/actions/runs/{run_id}` as const;
const WORKFLOW = `${REPO}/actions/workflows/{workflow_id}` as const;

type Listing = Call<`GET ${typeof REPO}/actions/runs`>;

function listRuns(
  runs: Run[],
  { actor, branch, event, status, head_sha: sha, check_suite_id: suite }: Listing['query'],
  page: Listing['page'],
) {
  const found = runs.filter(
    (run) =>
      (!actor || run.actor === actor) &&
      (!branch || run.headBranch === branch) &&
      (!event || run.event === event) &&
      (!status || run.status === status || run.conclusion === status) &&
      (!sha || run.headSha === sha) &&
      (!suite || run.suite.id === suite),
  );
  return { total_count: found.length, workflow_runs: page(found.reverse()).map((run) => runShape(run)) };
}

const attemptOf = (run: Run, number: number): Attempt => [...run.earlierAttempts, run][number - 1] ?? notFound();

function listJobs(run: Run, attempts: Attempt[], page: Listing['page']) {
  const jobs = attempts.flatMap((attempt) => attempt.jobs.map((job) => jobShape(run, attempt, job)));
  return { total_count: jobs.length, jobs: page(jobs) };
}

export const runRoutes = [
  route(`GET ${REPO}/actions/workflows`, 'actions:read', ({ repo, page }) => {
    const workflows = workflowsAt(repo, repo.commit('HEAD').sha);
    return {
      total_count: workflows.length,
      workflows: page(workflows).map((workflow) => workflowShape(repo, workflow)),
    };
  }),

  route(`GET ${WORKFLOW}`, 'actions:read', ({ repo, path }) =>
    workflowShape(repo, findWorkflow(repo, path.workflow_id)),
  ),

  route(`GET ${WORKFLOW}/runs`, 'actions:read', ({ repo, path, query, page }) => {
    const { id } = findWorkflow(repo, path.workflow_id);
    return listRuns(
      repo.runs.filter((run) => run.workflowId === id),
      query,
      page,
    );
  }),

  route(`POST ${WORKFLOW}/dispatches`, 'actions:write', ({ repo, by, path, body }) => {
    const run = dispatchWorkflow(repo, by, findWorkflow(repo, path.workflow_id), body.ref, body.inputs ?? {});
    return body.return_run_details
      ? { workflow_run_id: run.id, run_url: runApiUrl(run), html_url: runUrl(run) }
      : undefined;
  }),

  route(`POST ${REPO}/dispatches`, 'contents:write', ({ world, repo, by, body }) => {
    const extra = { branch: repo.defaultBranch, client_payload: body.client_payload ?? null };
    world.raise({ name: 'repository_dispatch', action: body.event_type, repo, by, extra });
  }),

  route(`GET ${REPO}/actions/runs`, 'actions:read', ({ repo, query, page }) => listRuns(repo.runs, query, page)),

  route(`GET ${RUN}`, 'actions:read', ({ repo, path }) => runShape(findRun(repo, path.run_id))),

  route(`GET ${RUN}/attempts/{attempt_number}`, 'actions:read', ({ repo, path }) => {
    const run = findRun(repo, path.run_id);
    return runShape(run, attemptOf(run, path.attempt_number));
  }),

  route(`GET ${RUN}/jobs`, 'actions:read', ({ repo, path, query, page }) => {
    const run = findRun(repo, path.run_id);
    return listJobs(run, query.filter === 'all' ? [...run.earlierAttempts, run] : [run], page);
  }),

  route(`GET ${RUN}/attempts/{attempt_number}/jobs`, 'actions:read', ({ repo, path, page }) => {
    const run = findRun(repo, path.run_id);
    return listJobs(run, [attemptOf(run, path.attempt_number)], page);
  }),

  route(`POST ${RUN}/approve`, 'actions:write', ({ repo, by, path }) => {
    releaseRun(findRun(repo, path.run_id), by);
    return {};
  }),

  route(`POST ${RUN}/cancel`, 'actions:write', ({ repo, path }) => {
    cancelRun(findRun(repo, path.run_id));
    return {};
  }),

  route(`GET ${REPO}/actions/jobs/{job_id}/logs`, 'actions:read', ({ repo, world, path, reply }) => {
    const jobs = repo.runs.flatMap((run) => [...run.earlierAttempts, run]).flatMap((attempt) => attempt.jobs);
    const { log = '' } = jobs.find(({ check }) => check.id === path.job_id)?.check ?? notFound();
    reply.status = 302;
    reply.headers.location = world.storage.signedUrl('GET', { content: Buffer.from(log), contentType: 'text/plain' });
  }),

  route(`POST ${RUN}/rerun-failed-jobs`, 'actions:write', ({ repo, by, path }) => {
    const run = findRun(repo, path.run_id);
    if (run.conclusion === 'success') throw new Refusal(403, 'This workflow run cannot be retried');
    rerun(run, by);
    return {};
  }),

  route(`POST ${RUN}/rerun`, 'actions:write', ({ repo, by, path }) => {
    rerun(findRun(repo, path.run_id), by);
    return {};
  }),
];

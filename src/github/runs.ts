import { Failure } from '../core/failure.js';
import type { Owner } from '../core/ledger/ledger.js';
import { absentOn, ApiFailure, type GitHub } from './client.js';

export interface Job {
  name: string;
  over: boolean;
  started: boolean;
  from: string;
  /** Null while it runs. */
  to: string | null;
}

export interface Artifact {
  id: number;
  name: string;
  bytes: number;
}

/** A run that has been deleted is over too. */
export async function isRunOver(github: GitHub, { run, attempt }: Owner): Promise<boolean> {
  const reply = await github.rest.actions
    .getWorkflowRunAttempt({ ...github.here, run_id: run, attempt_number: attempt })
    .catch(absentOn(404));
  return (reply?.data.status ?? 'completed') === 'completed';
}

export async function readJobs(github: GitHub, { run, attempt }: Owner): Promise<Job[]> {
  const parameters = { ...github.here, run_id: run, attempt_number: attempt, per_page: 100 };
  const jobs = await github
    .paginate(github.rest.actions.listJobsForWorkflowRunAttempt, parameters)
    .catch(absentOn(404));
  return (jobs ?? []).map(({ name, status, steps, runner_id: runner, started_at: from, completed_at: to }) => ({
    name,
    from,
    to,
    over: status === 'completed',
    started: Boolean(runner) || (steps ?? []).length > 0,
  }));
}

/** Only the run's own artifacts, so that no other run can supply a result. */
export async function readArtifacts(github: GitHub, { run }: Owner): Promise<Artifact[]> {
  const all = await github
    .paginate(github.rest.actions.listWorkflowRunArtifacts, { ...github.here, run_id: run, per_page: 100 })
    .catch(absentOn(404));
  return (all ?? [])
    .filter(({ expired }) => !expired)
    .map(({ id, name, size_in_bytes: bytes }) => ({ id, name, bytes }));
}

export async function downloadArtifact(github: GitHub, { id }: Artifact): Promise<Uint8Array> {
  const { data } = await github.rest.actions.downloadArtifact({
    ...github.here,
    artifact_id: id,
    archive_format: 'zip',
  });
  return new Uint8Array(data as ArrayBuffer);
}

/** One that has gone already, or that this token may not delete, is left to its retention period. */
export async function deleteArtifact(github: GitHub, id: number): Promise<void> {
  await github.rest.actions.deleteArtifact({ ...github.here, artifact_id: id }).catch((error: unknown) => {
    if (!(error instanceof ApiFailure) || error.kind !== 'refused') throw error;
  });
}

/** A workflow, by id or file name, and the default branch. */
export interface Workflow {
  id: number | string;
  ref: string;
}

async function readWorkflow({ rest, here }: GitHub, run: number): Promise<Workflow> {
  const [current, repository] = await Promise.all([
    rest.actions.getWorkflowRun({ ...here, run_id: run }),
    rest.repos.get(here),
  ]);
  return { id: current.data.workflow_id, ref: repository.data.default_branch };
}

/** Starts a run's workflow again, on the default branch and with no inputs. */
export async function dispatchAgain(github: GitHub, run: number, known?: Workflow): Promise<void> {
  try {
    const { id, ref } = known ?? (await readWorkflow(github, run));
    await github.rest.actions.createWorkflowDispatch({ ...github.here, workflow_id: id, ref });
  } catch (error) {
    if (!(error instanceof ApiFailure) || error.kind !== 'refused') throw error;
    throw new Failure(
      'refused',
      `The next run could not be started. ${error.message}`,
      'Give the workflow a `workflow_dispatch` trigger, and its token `actions: write`.',
    );
  }
}
